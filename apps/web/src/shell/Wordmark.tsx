export function Wordmark() {
  return (
    <span class="wordmark">
      Footnote<sup aria-hidden="true">1</sup>
    </span>
  );
}
