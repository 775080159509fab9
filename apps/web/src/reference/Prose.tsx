/** A description, with what stands in backticks as code. */
export function Prose({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <p class="prose">{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>
  );
}
