import { useLayoutEffect, useState } from 'preact/hooks';

/** Browsers refuse a page that rewrites its address more often, as a held arrow key would. */
const WRITE_MS = 120;

export type Params = Record<string, string | undefined>;
type Change = Record<string, string | number | null | undefined>;

/** `#/history?q=kiln` has the path `/history` and the parameter `q`. */
export interface Address {
  path: string;
  params: Params;
}

function read(): Address {
  const [path = '', ...query] = location.hash.slice(1).split('?');
  return { path: path || '/', params: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

let current = read();
let resting: ReturnType<typeof setTimeout> | undefined;
let unwritten = false;
const listeners = new Set<(address: Address) => void>();

function announce(address: Address) {
  current = address;
  for (const listener of listeners) listener(address);
}

/** A link to `href` with these parameters, less the blank ones. */
export function withParams(href: string, params: Change): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value || value === 0 ? [[name, `${value}`]] : []));
  return given.length > 0 ? `${href}?${new URLSearchParams(given)}` : href;
}

function flush() {
  // The address changes a moment before `hashchange` says so.
  if (unwritten && read().path === current.path)
    history.replaceState(history.state, '', withParams(`#${current.path}`, current.params));
  unwritten = false;
}

function writeSoon() {
  if (resting !== undefined || !unwritten) return;
  flush();
  resting = setTimeout(() => {
    resting = undefined;
    writeSoon();
  }, WRITE_MS);
}

/** Changes some parameters; a blank one is removed. With `push`, Back undoes the change. */
export function setParams(change: Change, { push = false } = {}): void {
  const hash = withParams(`#${current.path}`, { ...current.params, ...change });
  if (push) {
    flush();
    history.pushState(history.state, '', hash);
  } else unwritten = true;
  announce({ path: current.path, params: Object.fromEntries(new URLSearchParams(hash.split('?')[1])) });
  writeSoon();
}

addEventListener('hashchange', () => {
  unwritten = false;
  announce(read());
});
// A click may leave the page.
addEventListener('click', flush, { capture: true });

export function useAddress(): Address {
  const [, redraw] = useState(current);
  useLayoutEffect(() => {
    listeners.add(redraw);
    redraw(current);
    return () => void listeners.delete(redraw);
  }, []);
  return current;
}

export const useParams = (): Params => useAddress().params;
