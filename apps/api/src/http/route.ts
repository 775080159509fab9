import type { Request, Response, Router } from 'express';
import { z } from 'zod';
import { checkAnnouncedSize, jsonBody } from './body.ts';
import { HttpError } from './problem.ts';
import { typedValues, validate } from './validate.ts';

export interface Exchange<Query = unknown, Body = unknown> {
  id: string;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
  /** Aborted when the client leaves. */
  readonly signal: AbortSignal;
}

/** One description of a route validates its requests and writes its part of /openapi.json. */
export interface Route<Query extends z.ZodObject = z.ZodObject, Body extends z.ZodObject = z.ZodObject> {
  name: string;
  method: 'get' | 'post' | 'put' | 'delete';
  path: string;
  summary: string;
  description?: string;
  /** Needs no key. */
  open?: true;
  query?: Query;
  body?: Body;
  /** A body that works, for the reference page. */
  example?: z.input<Body>;
  /** Takes a batch's rows, as JSON or as a file, and reads them itself. */
  takesRows?: true;
  /** Default: 200, or 204 when it `returns` nothing. */
  status?: number;
  /** The JSON that `handle` resolves to, or the media types that it writes itself. */
  returns?: z.ZodType | string[];
  handle(exchange: Exchange<z.output<Query>, z.output<Body>>): Promise<unknown>;
}

const NOTHING = z.strictObject({});

export function route<Query extends z.ZodObject, Body extends z.ZodObject>(definition: Route<Query, Body>): Route {
  return definition;
}

export function statusOf({ status, returns }: Route): number {
  return status ?? (returns ? 200 : 204);
}

async function serve(definition: Route, request: Request, response: Response): Promise<void> {
  const { query = NOTHING, body, takesRows } = definition;
  checkAnnouncedSize(request);
  const result = await definition.handle({
    id: String(request.params.id),
    query: takesRows ? {} : validate(query, typedValues(query, request.query)),
    body: body ? validate(body, await jsonBody(request, response, 'small')) : {},
    request,
    response,
    get signal() {
      const controller = new AbortController();
      response.once('close', () => controller.abort());
      return controller.signal;
    },
  });
  if (response.headersSent) return;
  if (definition.returns) response.status(statusOf(definition)).json(result);
  else response.status(204).end();
}

export function mount(router: Router, routes: Route[]): void {
  for (const path of new Set(routes.map((definition) => definition.path))) {
    const onPath = routes.filter((definition) => definition.path === path);
    const allow = onPath.map(({ method }) => method.toUpperCase()).join(', ');
    const handlers = router.route(path);
    for (const definition of onPath)
      handlers[definition.method]((request, response) => serve(definition, request, response));
    handlers.all(() => {
      throw new HttpError(405, `This path takes ${allow}.`, { allow });
    });
  }
}
