import { join } from 'node:path';
import express, { type Request, type RequestHandler, Router } from 'express';
import type { Access } from './access.ts';

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
  "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** Bull Board styles itself inline and sets a base URL. Its outside font stays blocked. */
export const BULL_BOARD_POLICY = POLICY.replace(
  "style-src 'self'",
  "style-src 'self' 'unsafe-inline'; font-src 'self'",
).replace("base-uri 'none'", "base-uri 'self'");

export const safeHeaders: RequestHandler = (_request, response, next) => {
  response.set({
    'content-security-policy': POLICY,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'cache-control': 'no-store',
  });
  next();
};

const APP_PATHS = ['/', '/docs'];
/** Where a link may lead a person. */
const LINKED_PATHS = [...APP_PATHS, '/admin/queues{/*page}', '/openapi.json', '/metrics', '/v1/*resource'];

function sendApp(webDir: string): RequestHandler {
  return (_request, response) => response.sendFile('index.html', { root: webDir });
}

export const isBrowser = (request: Request) => request.headers.accept?.includes('text/html') ?? false;

/** The browser adds the fragment, which names a page of the app, by itself. */
function signInAddress({ originalUrl }: Request): string {
  return originalUrl === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: originalUrl })}`;
}

/** What a browser may have before it signs in: the app's code, which holds no data, and the way to the form. */
export function openPages(webDir: string, access: Access): Router {
  const setHeaders = (response: express.Response) => response.set('cache-control', 'no-cache');
  return Router()
    .use('/assets', express.static(join(webDir, 'assets'), { setHeaders, index: false, redirect: false }))
    .get('/sign-in', sendApp(webDir))
    .get(LINKED_PATHS, async (request, response, next) => {
      if (!isBrowser(request)) return next();
      // A cookie cannot be checked while the store is down. The app then says so, in place of a problem document.
      const needsSignIn = await access.needsSignIn(request).catch(() => null);
      if (needsSignIn) response.redirect(signInAddress(request));
      else if (needsSignIn === null && APP_PATHS.includes(request.path)) sendApp(webDir)(request, response, next);
      else next();
    });
}

export function appPages(webDir: string): Router {
  return Router().get(APP_PATHS, sendApp(webDir));
}
