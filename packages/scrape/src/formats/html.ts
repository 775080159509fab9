import type { Document } from '@footnote/research/ports';
import { type Block, collapseSpace, joinBlocks, toBlocks } from '../html/blocks.ts';
import { mainBlocks } from '../html/mainContent.ts';
import { findObstacle, mayGrow } from '../html/obstacles.ts';
import { parseHtml } from '../html/tree.ts';
import type { Parsed } from '../parsed.ts';

const promptRefresh = /^\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i;
/** A page with more text than this is worth reading, wherever it points next. */
const maxSignpostChars = 400;

/** The main text of a web page, without its menus, adverts and other furniture. */
export function readHtml(html: string): Parsed {
  const tree = parseHtml(html);
  const blocks = toBlocks(tree.root);
  const title = collapseSpace(tree.title) || collapseSpace(tree.meta.get('og:title') ?? '') || firstHeading(blocks);
  const text = joinBlocks(mainBlocks(blocks));
  const refreshTo = promptRefresh.exec(tree.meta.get('refresh') ?? '')?.[1]?.trim();
  return {
    document: { title, text, pageStarts: null },
    obstacle: findObstacle(tree, text, () => joinBlocks(blocks)),
    mayGrow: mayGrow(tree, text),
    refreshTo: text.length < maxSignpostChars ? refreshTo : null,
  };
}

/** All the text of HTML that was made from another format, and so has no furniture. */
export function readConvertedHtml(html: string): Document {
  const blocks = toBlocks(parseHtml(html).root);
  return { title: firstHeading(blocks), text: joinBlocks(blocks), pageStarts: null };
}

function firstHeading(blocks: Block[]): string {
  return (blocks.find((block) => block.marker === '# ') ?? blocks.find((block) => block.marker[0] === '#'))?.text ?? '';
}
