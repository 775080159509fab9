import { type Element, wordSet } from './tree.ts';

export const blockTags =
  wordSet(`root html body main article section header footer nav aside div p h1 h2 h3 h4 h5 h6 hgroup
  ul ol li menu dl dt dd table caption thead tbody tfoot tr td th pre blockquote figure figcaption address center hr
  form fieldset legend details summary dialog noscript`);

const hiddenStyle = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const screenReaderOnly = /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text)(?:\s|$)/i;

export function isHidden({ attributes }: Element): boolean {
  if (attributes.hidden !== undefined) return attributes.hidden !== 'until-found';
  return hiddenStyle.test(attributes.style ?? '') || screenReaderOnly.test(attributes.class ?? '');
}

/** 0 for what is not a heading. */
export function headingLevel({ tag }: Element): number {
  return tag.length === 2 && tag[0] === 'h' ? Number(tag[1]) || 0 : 0;
}
