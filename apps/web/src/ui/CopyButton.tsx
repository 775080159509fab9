import { useState } from 'preact/hooks';

const CONFIRMATION_MS = 2_000;

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [result, setResult] = useState<string | null>(null);
  // Browsers offer the clipboard only on HTTPS and localhost.
  if (!navigator.clipboard) return null;

  async function copy() {
    setResult(
      await navigator.clipboard.writeText(text()).then(
        () => 'Copied',
        () => 'Could not copy',
      ),
    );
    setTimeout(() => setResult(null), CONFIRMATION_MS);
  }

  return (
    <button type="button" class="button" aria-live="polite" onClick={copy}>
      {result ?? label}
    </button>
  );
}
