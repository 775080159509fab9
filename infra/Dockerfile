# Two images: `footnote` for the API and the search and llm pools, and `footnote-browser` for the scrape pool.
ARG NODE_IMAGE=node:22.22.0-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts --loglevel=warn
RUN node scripts/build.js cli threads web
RUN npm prune --omit=dev --ignore-scripts --loglevel=warn

FROM ${NODE_IMAGE} AS footnote
ENV NODE_ENV=production FOOTNOTE_DATA_DIR=/data
# A named volume takes its owner from the folder that it is first mounted on.
RUN install -d -o node -g node -m 700 /data /keys
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json package.json
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
USER node
ENTRYPOINT ["node", "bin/footnote.js"]
CMD ["serve"]

FROM footnote AS footnote-browser
USER root
RUN apt-get update && apt-get install -y --no-install-recommends chromium && rm -rf /var/lib/apt/lists/*
USER node
