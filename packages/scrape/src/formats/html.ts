import type { Document } from '@footnote/research/ports';
import { writeOutControls, writeOutStyles } from '../html/appearance.ts';
import { type Block, joinBlocks, toBlocks } from '../html/blocks.ts';
import { collapseSpace } from '../html/elements.ts';
import { collectFacts } from '../html/facts/collect.ts';
import { readPageData } from '../html/facts/pageData.ts';
import { mapPage } from '../html/facts/zones.ts';
import { joinLabels } from '../html/labels.ts';
import { readLinks } from '../html/links.ts';
import { mainBlocks } from '../html/mainContent.ts';
import { findObstacle, mayGrow } from '../html/obstacles.ts';
import { Selection } from '../html/regions.ts';
import { parseHtml } from '../html/tree.ts';
import type { Parsed } from '../parsed.ts';

const promptRefresh = /^\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i;
/** A page with more text than this is worth reading, wherever it points next. */
const maxSignpostChars = 400;

/** The main text of a web page, without its menus, adverts and other furniture, and the facts beside it. */
export function readHtml(html: string): Parsed {
  const tree = parseHtml(html);
  // First, since microdata takes a price from the text that shows it.
  writeOutStyles(tree);
  const data = readPageData(tree);
  const links = readLinks(tree);
  writeOutControls(tree);
  const blocks = toBlocks(tree.root);
  const title = collapseSpace(tree.title) || collapseSpace(tree.meta.get('og:title') ?? '') || firstHeading(blocks);
  const selection = new Selection(blocks);
  const layout = mapPage(selection, title, data.product !== null && data.saysEnough);
  const main = mainBlocks(selection, layout.otherProducts);
  const text = joinBlocks(joinLabels(main));
  const about = collectFacts({ tree, data, layout, main: new Set(main), text });
  const obstacle = findObstacle(tree, text, () => joinBlocks(blocks));
  const dataSuffices = data.saysEnough && obstacle === 'needs_scripts';
  const refreshTo = promptRefresh.exec(tree.meta.get('refresh') ?? '')?.[1]?.trim();
  return {
    document: { title, text: dataSuffices ? '' : text, pageStarts: null, ...about, links },
    obstacle: dataSuffices ? null : obstacle,
    mayGrow: !data.saysEnough && mayGrow(tree, text),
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
