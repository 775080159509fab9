import { DomUtils, parseDocument } from 'htmlparser2';

/** The text of a snippet that holds entities and highlighting. Other angle brackets, as in `Vec<T>`, are text. */
export function highlightedText(html: string): string {
  if (!/[<&]/.test(html)) return html;
  return DomUtils.textContent(parseDocument(html.replace(/<(?!\/?(?:strong|span|b|em)\b)/g, '&lt;')));
}
