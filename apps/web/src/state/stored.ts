import { useLayoutEffect, useState } from 'preact/hooks';

const PREFIX = 'footnote:';
/** Storage may be full or forbidden. What is held here then still lasts until a reload. */
const held = new Map<string, unknown>();
const listeners = new Set<() => void>();

/** What this tab keeps under a name, through reloads and visits to other pages. */
export function readStored<T>(name: string): T | undefined {
  try {
    if (!held.has(name)) held.set(name, JSON.parse(sessionStorage.getItem(PREFIX + name) ?? 'null') ?? undefined);
  } catch {}
  return held.get(name) as T | undefined;
}

/** Undefined forgets it. */
export function writeStored(name: string, value: unknown): void {
  held.set(name, value);
  try {
    sessionStorage.removeItem(PREFIX + name);
    if (value !== undefined) sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {}
  for (const listener of listeners) listener();
}

export function forgetStored(): void {
  held.clear();
  sessionStorage.clear();
}

/** A form's draft. `update` works after the page was left too, so a slow reply is not lost. */
export function useStored<T extends object>(name: string, blank: T) {
  const stored = readStored<Partial<T>>(name);
  const [, redraw] = useState(stored);
  useLayoutEffect(() => {
    const listener = () => redraw(readStored<Partial<T>>(name));
    listeners.add(listener);
    listener();
    return () => void listeners.delete(listener);
  }, [name]);

  return {
    draft: { ...blank, ...stored } as T,
    update: (change: Partial<T>) => writeStored(name, { ...readStored<Partial<T>>(name), ...change }),
    clear: () => writeStored(name, undefined),
  };
}
