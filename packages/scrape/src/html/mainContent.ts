import { type Block, proseChars } from './blocks.ts';
import { dropFurniture } from './furniture.ts';
import { type Measure, type Region, Selection } from './regions.ts';

const articleBody = /(article|entry|post|story)[-_]*(body|content|text)/i;
const wrapperTags = /^(html|body|main|article|section|div|form|center|span|td|font)$|-/;
const shortArticleChars = 1_000;
const asideHeading = new RegExp(
  `^(${[
    'related( \\w+)?|recommended( for you)?|you (may|might) also \\w+|more (from .*|stories|like this|articles)',
    'read next|up next|keep reading|(most )?popular( \\w+)?|most read|trending( now)?|(latest|recent) (news|posts|articles)',
    'about the author|leave a (reply|comment)|share this( \\w+)?|recently viewed|table of contents|\\d+ (comments|responses)',
  ].join('|')}):?$`,
  'i',
);
const strayLabel = /^(advertisement|sponsored|share( this)?|(read|learn|show) more|skip to (main )?content)\W*$/i;
const pointer = /^(read (more|also|next)|see (more|also)|also read|related( \w+)?|more|tags?):/i;

/** Picks the blocks that are the page's own text. */
export function mainBlocks(blocks: Block[]): Block[] {
  const selection = new Selection(blocks);
  dropFurniture(selection);
  const titleIndex = blocks.findIndex((block, index) => block.marker === '# ' && selection.has(index));
  const cardLists = findCardLists(selection);
  const inCard = new Uint8Array(blocks.length);
  for (const { first, end } of cardLists) inCard.fill(1, first, end);

  // In an article, links and teasers lead away from the text. In a shop, an index or a forum's list, they are the text.
  const listing = isListing(selection, inCard);
  const core = findCore(selection, (block, index) => {
    const { text, linkChars, group, marker } = block;
    if (listing) return inCard[index] ? text.length : text.length - 0.7 * linkChars - 6;
    if (inCard[index]) return -0.2 * text.length;
    return text.length - 3 * linkChars - (group || marker ? 2 : 4);
  });
  if (core) selection.keepOnly(core);
  if (!listing) dropDetours(selection, cardLists);
  return blocks.filter(
    (block, index) => index === titleIndex || (selection.has(index) && !strayLabel.test(block.text)),
  );
}

const isLink = (block: Block) => block.linkChars > 0.7 * block.text.length;
const length = (block: Block) => block.text.length;

/** Runs of teasers or products: each a link with a few words about it. */
function findCardLists(selection: Selection): Region[] {
  const chars = selection.measure(length);
  const count = selection.measure(() => 1);
  const links = selection.measure((block) => Number(isLink(block)));
  const prose = selection.measure(proseChars);
  return selection.regions.filter((region) => {
    const cards = region.children.filter((child) => count(child) > 1 && links(child) > 0 && prose(child) < 350);
    const cardChars = cards.reduce((sum, card) => sum + chars(card), 0);
    return cards.length >= 3 && cardChars > 0.8 * chars(region) && region.element.tag !== 'table';
  });
}

function isListing(selection: Selection, inCard: Uint8Array): boolean {
  const total = (value: (block: Block, index: number) => number) => selection.measure(value)(selection.whole);
  const ownProse = total((block, index) => (inCard[index] ? 0 : proseChars(block)));
  const cardChars = total((block, index) => (inCard[index] ? length(block) : 0));
  const hasLittleToSay = ownProse < 0.15 * total(length) && total(length) > 150;
  return hasLittleToSay || (ownProse < 1000 && cardChars > 0.7 * ownProse);
}

/** The element in which text most outweighs clutter, narrowed to the part of it that holds nearly all that text. */
function findCore(selection: Selection, worthOf: (block: Block, index: number) => number): Region | undefined {
  const worth = selection.measure(worthOf);
  const text = selection.measure((block, index) => Math.max(0, worthOf(block, index)));
  const candidates = selection.regions.filter(
    (region) => isWrapper(region) && text(region) >= 0.6 * text(selection.whole),
  );
  let core = selection.regions[0];
  for (const region of candidates) if (core && worth(region) >= worth(core)) core = region;
  return core && narrow(core, text);
}

function isWrapper({ element }: Region): boolean {
  return wrapperTags.test(element.tag);
}

function narrow(region: Region, text: Measure): Region {
  if (region.element.tag === 'article' && text(region) < shortArticleChars) return region;
  // Paragraphs, lists or tables of its own show that this is the text already, and not something around it.
  const hasOwnText = region.children.some(
    (child) => /^(p|ul|ol|dl|table|pre)$/.test(child.element.tag) && text(child) > 20,
  );
  if (hasOwnText) return region;
  const part = region.children.find(
    (child) => isWrapper(child) && text(child) > (isArticle(child) ? 0.75 : 0.88) * text(region),
  );
  const isOneOfSections =
    part?.element.tag === 'section' &&
    region.children.some((child) => child !== part && child.element.tag === 'section');
  return part && !isOneOfSections ? narrow(part, text) : region;
}

function isArticle({ element: { tag, attributes } }: Region): boolean {
  return tag === 'article' || articleBody.test(`${attributes.class} ${attributes.itemprop}`);
}

/** Inside an article: lists of links, teasers, and boxes such as "Related stories". */
function dropDetours(selection: Selection, cardLists: Region[]): void {
  const { blocks, regions, whole } = selection;
  const chars = selection.measure(length);
  const linkChars = selection.measure((block) => block.linkChars);
  const rows = selection.measure((block) => Number(block.owner.tag === 'tr'));
  const cards = new Set(cardLists);
  for (const region of regions) {
    if (region.end - region.first < 2 || chars(region) > 0.3 * chars(whole) || rows(region) > 0) continue;
    const isLinks = linkChars(region) > (cards.has(region) ? 0.2 : 0.85) * chars(region);
    if (isLinks || asideHeading.test(blocks[region.first]?.text ?? '')) selection.drop(region);
  }
  blocks.forEach((block, first) => {
    if (isSignpost(block)) selection.drop({ first, end: first + 1 });
  });
}

function isSignpost(block: Block): boolean {
  if (block.marker[0] === '#') return asideHeading.test(block.text);
  const isButton = isLink(block) && !block.group && block.owner.tag !== 'p' && !/[.!?]$/.test(block.text);
  return isButton || (block.linkChars > 0 && length(block) < 200 && pointer.test(block.text));
}
