const CONTROLS = 'button, a[href], summary';

/**
 * A double click, or a held Enter, counts as one press: by the second, Pause has become Resume, or a dialog has closed
 * over another button. A control that is meant to be pressed in quick succession says `data-repeats`.
 */
export function keepPressesSingle(): void {
  function drop(event: Event) {
    if (!(event.target as Element).closest(CONTROLS)?.matches(':not([data-repeats])')) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', (event) => event.detail > 1 && drop(event), { capture: true });
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && drop(event), { capture: true });
}
