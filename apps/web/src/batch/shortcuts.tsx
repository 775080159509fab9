import type { ComponentProps, RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** Keys that may be held down. Any other acts once, so that no cell is accepted unseen. */
const REPEATING = ['j', 'k'];

/** While the focus is in the panel or the table beside it, a key presses the panel's control that names it. */
export function useShortcuts(panel: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const sheet = panel.current?.parentElement;
    function press(event: KeyboardEvent) {
      const { target, repeat } = event;
      // The buttons show capitals, and Caps Lock may be on.
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      if (event.altKey || event.ctrlKey || event.metaKey || (target as Element).matches('input, select')) return;
      // Escape is first for a quote that has popped up.
      if (key === 'Escape' && document.querySelector(':popover-open')) return;
      const selector = key === 'o' ? '.open-source' : `[aria-keyshortcuts="${CSS.escape(key)}"]`;
      const control = [...(panel.current?.querySelectorAll<HTMLElement>(selector) ?? [])].find((one) =>
        one.checkVisibility(),
      );
      if (!control) return;
      event.preventDefault();
      if (control instanceof HTMLInputElement) {
        control.focus();
        control.select();
      } else if (!repeat || REPEATING.includes(key)) control.click();
    }
    sheet?.addEventListener('keydown', press);
    return () => sheet?.removeEventListener('keydown', press);
  }, [panel]);
}

export function Key({ name }: { name: string }) {
  return (
    <span class="key" aria-hidden="true">
      {name.toUpperCase()}
    </span>
  );
}

/** A button of the panel's that a key presses too. */
export function Shortcut({ press, children, ...button }: ComponentProps<'button'> & { press: string }) {
  return (
    <button type="button" aria-keyshortcuts={press} {...button}>
      {children}
      <Key name={press} />
    </button>
  );
}
