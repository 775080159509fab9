import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from './Icon.tsx';

interface DialogProps {
  kind: 'drawer' | 'prompt';
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal that is open while it is mounted. The browser keeps the focus inside, and hands it back. */
export function Dialog({ kind, title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  /** By the time that a removed dialog reports its closing, another page may be shown. */
  const closeUnlessRemoved = () => dialog.current && onClose();

  /** The second half of the double click that opened it does not count. */
  function closeFromOutside(event: MouseEvent) {
    if (!dialog.current || event.target !== dialog.current) return;
    const { left, right, top, bottom } = dialog.current.getBoundingClientRect();
    if (event.x >= left && event.x <= right && event.y >= top && event.y <= bottom) return;
    event.preventDefault();
    if (event.detail === 1) onClose();
  }

  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-labelledby={titleId}
      onClose={closeUnlessRemoved}
      onMouseDown={closeFromOutside}
    >
      <div class="dialog-head">
        <h2 id={titleId} dir="auto">
          {title}
        </h2>
        <button type="button" class="button quiet square" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      {children}
    </dialog>
  );
}
