import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** In pixels. Every row, the header too, is exactly this tall. */
export const ROW_HEIGHT = 40;

/** Which rows of a scrolling table are in sight. */
export function useViewport(scroller: RefObject<HTMLElement | null>) {
  const [top, setTop] = useState(0);
  const [size, setSize] = useState(0);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => {
      setTop(Math.floor(element.scrollTop / ROW_HEIGHT));
      setSize(Math.ceil(element.clientHeight / ROW_HEIGHT));
    };
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    measure();
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [scroller]);

  return { top, size };
}

/** Scrolls just far enough to show a row below the header. */
export function revealRow(scroller: HTMLElement, position: number) {
  const lowest = (position + 2) * ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), position * ROW_HEIGHT);
}
