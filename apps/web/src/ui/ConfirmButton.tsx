import { useState } from 'preact/hooks';
import { Dialog } from './Dialog.tsx';

interface ConfirmButtonProps {
  label: string;
  question: string;
  consequence: string;
  /** Nothing is lost by it. It only starts work. */
  isHarmless?: boolean;
  onConfirm: () => void;
}

export function ConfirmButton({ label, question, consequence, isHarmless = false, onConfirm }: ConfirmButtonProps) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const confirm = () => {
    close();
    onConfirm();
  };

  return (
    <>
      <button type="button" class="button" onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog kind="prompt" title={question} onClose={close}>
          <p>{consequence}</p>
          <div class="actions end">
            <button type="button" class="button" onClick={close}>
              Go back
            </button>
            <button type="button" class={`button ${isHarmless ? 'primary' : 'danger'}`} onClick={confirm}>
              Yes, {label.toLowerCase()}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
