# Uses the Ollama that runs on the host, and starts none. On Linux, that one must listen on Docker's bridge address.
# docker compose -f docker-compose.yml -f infra/compose.host-ollama.yml up -d
x-host-ollama: &host-ollama
  environment:
    OLLAMA_HOST: http://host.docker.internal:11434
  extra_hosts: ["host.docker.internal:host-gateway"]

services:
  api: *host-ollama
  scrape: *host-ollama
  llm:
    <<: *host-ollama
    depends_on: !override
      redis: { condition: service_healthy }
      mongo: { condition: service_healthy }
  ollama:
    profiles: [own-ollama]
  ollama-pull:
    profiles: [own-ollama]
