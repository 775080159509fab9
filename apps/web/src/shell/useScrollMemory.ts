import { useLayoutEffect } from 'preact/hooks';

const SAVE_MS = 100;

/**
 * Opens a new page at its top, and one that is returned to where it was left. The browser cannot do that itself,
 * since the page is still short while its data loads.
 */
export function useScrollMemory(path: string): void {
  useLayoutEffect(() => {
    history.scrollRestoration = 'manual';
    const controller = new AbortController();
    const wanted: number = history.state?.scrollY ?? 0;
    let restoring = true;
    let timer: ReturnType<typeof setTimeout> | undefined;

    function stopRestoring() {
      restoring = false;
      growth.disconnect();
    }
    function restore() {
      scrollTo(0, wanted);
      if (scrollY >= wanted - 1) stopRestoring();
    }
    function save() {
      if (!restoring && scrollY !== (history.state?.scrollY ?? 0)) history.replaceState({ scrollY }, '');
    }
    function saveSoon() {
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_MS);
    }

    const growth = new ResizeObserver(restore);
    growth.observe(document.body);
    restore();
    for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, stopRestoring, controller);
    addEventListener('scroll', saveSoon, controller);
    addEventListener('click', save, { capture: true, signal: controller.signal });
    return () => {
      stopRestoring();
      controller.abort();
      clearTimeout(timer);
    };
  }, [path]);
}
