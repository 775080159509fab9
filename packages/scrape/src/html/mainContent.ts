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
const price = /\p{Sc} ?\d|\d ?\p{Sc}/u;
const strayLabel = /^(advertisement|sponsored|share( this)?|(read|learn|show) more|skip to (main )?content)\W*$/i;
const pictureCredit = /\((image|photo|picture|credit): [^)]*\)$|^(image|photo)( credits?| source)?( by|:)/i;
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
  const core = findCore(selection, (block, index) =>
    (listing ? worthInListing : worthInArticle)(block, inCard[index] === 1),
  );
  if (core) keepCoreAndLead(selection, core, titleIndex);
  if (!listing) dropDetours(selection, cardLists);
  dropCopies(selection);
  return blocks.filter(
    (block, index) => index === titleIndex || (selection.has(index) && !strayLabel.test(block.text)),
  );
}

const isLink = (block: Block) => block.linkChars > 0.7 * block.text.length;
const length = (block: Block) => block.text.length;

const isSentence = (block: Block) => /\p{Sentence_Terminal}/u.test(block.text.slice(-2));

function worthInListing(block: Block, inCard: boolean): number {
  return inCard ? length(block) : length(block) - 0.7 * block.linkChars - 6;
}

function worthInArticle(block: Block, inCard: boolean): number {
  if (inCard) return -0.2 * length(block);
  // An encyclopedia's sentences are full of links, and are text all the same.
  const linkCost = isSentence(block) && !isLink(block) ? 0.5 : 3;
  return length(block) - linkCost * block.linkChars - (block.group || block.marker ? 2 : 4);
}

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
  const hasLittleToSay = ownProse < 0.1 * total(length) && total(length) > 150;
  const prices = total((block, index) => Number(inCard[index] === 1 && price.test(block.text)));
  const isShop = prices >= 6 && cardChars > 0.75 * ownProse;
  return isShop || hasLittleToSay || (ownProse < 1_000 && cardChars > 0.7 * ownProse);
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

/** A summary, or a thread's question, often stands between the title and the element that holds the rest. */
function keepCoreAndLead(selection: Selection, core: Region, titleIndex: number): void {
  const start = titleIndex < 0 ? core.first : Math.min(titleIndex, core.first);
  selection.keepOnly({ first: start, end: core.end });
  selection.blocks.slice(start, core.first).forEach((block, offset) => {
    if (proseChars(block) < 60) selection.drop({ first: start + offset, end: start + offset + 1 });
  });
}

function isWrapper({ element }: Region): boolean {
  return wrapperTags.test(element.tag);
}

function narrow(region: Region, text: Measure): Region {
  if (/^(article|main)$/.test(region.element.tag) && text(region) < shortArticleChars) return region;
  // Paragraphs, lists or tables of its own show that this is the text already, and not something around it.
  const hasOwnText = region.children.some(
    (child) => /^(p|ul|ol|dl|table|pre)$/.test(child.element.tag) && text(child) > 20,
  );
  if (hasOwnText) return region;
  const part = region.children.find(
    (child) => isWrapper(child) && text(child) > (isArticle(child) ? 0.75 : 0.92) * text(region),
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
    const isAnnounced = selection.has(region.first - 1) && blocks[region.first - 1]?.text.endsWith(':');
    const isLinks = !isAnnounced && linkChars(region) > (cards.has(region) ? 0.3 : 0.85) * chars(region);
    if (isLinks || asideHeading.test(blocks[region.first]?.text ?? '')) selection.drop(region);
  }
  blocks.forEach((block, first) => {
    if (isSignpost(block)) selection.drop({ first, end: first + 1 });
  });
}

function isSignpost(block: Block): boolean {
  if (block.marker[0] === '#') return asideHeading.test(block.text);
  if (length(block) < 250 && pictureCredit.test(block.text)) return true;
  const isButton = isLink(block) && !block.group && block.owner.tag !== 'p' && !isSentence(block);
  return isButton || (block.linkChars > 0 && length(block) < 200 && pointer.test(block.text));
}

/** The same paragraph elsewhere on the page is a copy: for small screens, or quoted in a reply. */
function dropCopies(selection: Selection): void {
  const originals = new Map<string, Block>();
  selection.blocks.forEach((block, first) => {
    if (!selection.has(first) || length(block) < 80 || /^(tr|pre)$/.test(block.owner.tag)) return;
    const original = originals.get(block.text);
    if (!original) originals.set(block.text, block);
    else if (original.owner.parent !== block.owner.parent) selection.drop({ first, end: first + 1 });
  });
}
