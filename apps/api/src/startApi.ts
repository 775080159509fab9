import { createWatching } from '@footnote/engine/operations';
import type { Runtime } from '@footnote/runtime';
import { type Listening, type ListenOptions, listen } from '@footnote/runtime/serving';
import express from 'express';
import { createAccess } from './http/access.ts';
import { BULL_BOARD_PATH, bullBoard } from './http/bullBoard.ts';
import { openApiDocument } from './http/openapi.ts';
import { createOpenRequests } from './http/openRequests.ts';
import { appPages, openPages, safeHeaders } from './http/pages.ts';
import { HttpError, problems } from './http/problem.ts';
import { mount } from './http/route.ts';
import { batchRoutes } from './routes/batches.ts';
import type { RouteContext } from './routes/context.ts';
import { listRoutes } from './routes/lists.ts';
import { revisionRoutes } from './routes/revisions.ts';
import { serviceRoutes } from './routes/service.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { stageRoutes } from './routes/stages.ts';

function createApp(context: RouteContext): express.Express {
  const { runtime, access } = context;
  const routesByTag = {
    Sessions: sessionRoutes(context),
    Batches: [...batchRoutes(context), ...revisionRoutes(context)],
    Lists: listRoutes(context),
    'Single stages': stageRoutes(context),
    Service: serviceRoutes(context),
  };
  const routes = Object.values(routesByTag).flat();
  const app = express().disable('x-powered-by').disable('etag');

  app.use(safeHeaders, access.keepOutOtherSites, openPages(runtime.webDir, access));
  mount(
    app.router,
    routes.filter((route) => route.open),
  );

  app.use(access.requireKey, appPages(runtime.webDir));
  mount(
    app.router,
    routes.filter((route) => !route.open),
  );
  app.get('/openapi.json', (_request, response) => void response.json(openApiDocument(routesByTag)));
  app.use(BULL_BOARD_PATH, bullBoard(runtime));

  app.use(() => {
    throw new HttpError(404, 'There is no such path. /docs lists them all.');
  });
  return app.use(problems(runtime));
}

export async function startApi(runtime: Runtime, options: ListenOptions): Promise<Listening> {
  const openRequests = createOpenRequests();
  const app = createApp({
    runtime,
    openRequests,
    access: createAccess(options.keys, runtime.store.claims),
    watching: createWatching(runtime.store),
  });
  const server = await listen(app, options, 'PORT');
  return {
    url: server.url,
    close() {
      openRequests.releaseAll();
      return server.close();
    },
  };
}
