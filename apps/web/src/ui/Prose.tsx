/** A message of the server's, whose commands stand between backticks. */
export function Prose({ text }: { text: string }) {
  // A split puts what the pattern captured at the odd places.
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
