import { Refusal } from '@footnote/contract';
import type { Runtime } from '@footnote/runtime';
import type { RequestHandler } from 'express';
import { BULL_BOARD_POLICY, isBrowser } from './pages.ts';
import { HttpError } from './problem.ts';

export const BULL_BOARD_PATH = '/admin/queues';

/** Retry, for one job or for all that failed. */
const RETRY_PATH = /^\/api\/queues\/\w+\/([^/]+\/retry|retry\/failed)$/;

async function loadBoard(runtime: Runtime, queues: NonNullable<Runtime['bullQueues']>): Promise<RequestHandler> {
  const { createBullBoard } = await import('@bull-board/api');
  const { ExpressAdapter } = await import('@bull-board/express');
  const { SessionQueueAdapter } = await import('./sessionQueueAdapter.ts');
  const serverAdapter = new ExpressAdapter().setBasePath(BULL_BOARD_PATH);
  createBullBoard({
    queues: queues.map((queue) => new SessionQueueAdapter(queue, runtime)),
    serverAdapter,
    options: { uiConfig: { boardTitle: 'Footnote queues' } },
  });
  return serverAdapter.getRouter();
}

/** Of its buttons only Retry works: the others would act on jobs, behind the back of their sessions. */
export function bullBoard(runtime: Runtime): RequestHandler {
  const { bullQueues, delivery } = runtime;
  let board: Promise<RequestHandler> | undefined;
  return async (request, response, next) => {
    if (!bullQueues && isBrowser(request)) return response.redirect('/#/status');
    if (!bullQueues)
      throw new Refusal('not_found', "Bull Board is part of a cluster. The web app's status page shows the pools.");
    const isRetry = request.method === 'PUT' && RETRY_PATH.test(request.path);
    if (request.method !== 'GET' && request.method !== 'HEAD' && !isRetry) {
      throw new HttpError(405, 'Bull Board can only retry. Pause, cancel and delete in the web app.', { allow: 'GET' });
    }
    // Its own calls would wait for as long as Redis is down.
    if (request.path.startsWith('/api/')) await delivery.pending();
    board ??= loadBoard(runtime, bullQueues);
    response.set('content-security-policy', BULL_BOARD_POLICY);
    (await board)(request, response, next);
  };
}
