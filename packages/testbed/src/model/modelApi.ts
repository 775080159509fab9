import type { ServerResponse } from 'node:http';
import type { Exchange } from '../http.ts';
import type { StandIn } from './standIn.ts';

export type ModelRoute = (exchange: Exchange, standIn: StandIn, malformed: boolean) => unknown;

/** One model server's wire format. */
export interface ModelApi {
  error(response: ServerResponse, status: number, message?: string): void;
  isAuthorised(exchange: Exchange): boolean;
  /** By path. One that ends in a slash takes whatever follows. */
  routes: Record<string, ModelRoute>;
}

export type Content = string | { text?: string }[];

export function textOf(contents: (Content | undefined)[]): string {
  return contents
    .flatMap((content = []) => (Array.isArray(content) ? content.map(({ text }) => text) : content))
    .join('\n');
}

/** Headers go out with the first event, as they do from a model that is still loading. */
export function sendEvent(response: ServerResponse, data: unknown, name?: string): void {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`);
}
