import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { readStored, writeStored } from '../state/stored.ts';

/** In pixels. Every row, the header too, is exactly this tall. */
export const ROW_HEIGHT = 40;

const SAVE_MS = 100;

interface Scrolled {
  view: string;
  top: number;
  left: number;
}

/**
 * Which rows of a scrolling table are in sight. A view that is returned to opens where it was left, and any other
 * at the row at `start`.
 */
export function useViewport(scroller: RefObject<HTMLElement | null>, id: string, view: string, start: number) {
  const [measured, setMeasured] = useState<{ view: string; top: number; size: number }>();
  const name = `scrolled:${id}`;
  const stored = readStored<Scrolled>(name);
  const opening = stored?.view === view ? stored : { top: Math.max(0, start - 2) * ROW_HEIGHT, left: 0 };

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const save = () => writeStored(name, { view, top: element.scrollTop, left: element.scrollLeft });
    function measure() {
      if (!element) return;
      const [top, size] = [Math.floor(element.scrollTop / ROW_HEIGHT), Math.ceil(element.clientHeight / ROW_HEIGHT)];
      setMeasured((last) =>
        last?.view === view && last.top === top && last.size === size ? last : { view, top, size },
      );
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_MS);
    }
    element.scrollTo(opening.left, opening.top);
    const controller = new AbortController();
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    element.addEventListener('scroll', measure, { passive: true, signal: controller.signal });
    addEventListener('pagehide', save, controller);
    return () => {
      resizes.disconnect();
      controller.abort();
      clearTimeout(timer);
    };
  }, [scroller, name, view]);

  if (measured?.view === view) return measured;
  return { top: Math.floor(opening.top / ROW_HEIGHT), size: measured?.size ?? Math.ceil(innerHeight / ROW_HEIGHT) };
}

/** Scrolls just far enough to show a cell below the header, and beside the columns that stay in place. */
export function revealCell(scroller: HTMLElement, position: number, column: number) {
  const lowest = (position + 2) * ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), position * ROW_HEIGHT);

  const headers = [...scroller.querySelectorAll('th')];
  const widthOf = (some: HTMLElement[]) => some.reduce((sum, { offsetWidth }) => sum + offsetWidth, 0);
  const [before, through] = [headers.slice(0, column), headers.slice(0, column + 1)];
  const moving = before.filter((header) => !(Number.parseFloat(getComputedStyle(header).left) >= 0));
  const leftmost = widthOf(through) - scroller.clientWidth;
  scroller.scrollLeft = Math.min(Math.max(scroller.scrollLeft, leftmost), widthOf(moving));
}
