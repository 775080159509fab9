import type { Element, HtmlTree } from './tree.ts';

/** Why the text of a page is not what its reader came for. */
export type Obstacle = 'needs_scripts' | 'bot_wall' | 'cookie_wall';

const anyOf = (...phrases: string[]) => new RegExp(phrases.join('|'), 'i');

// Walls speak to the reader. Matching that, and not their topic, lets a short page about CAPTCHAs or cookies through.
const botWallTitle = anyOf(
  '^(just a moment|one more step|access denied|attention required|are you a (robot|human)|robot (check|or human))\\W*($|\\|)',
  '^(pardon our interruption|access to this page has been denied|(human|bot) verification|security check(point)?)\\W*$',
);
const botWallText = anyOf(
  "(verify|verifying|confirm|prove|make sure|making sure|let us know) (that )?you( a|'|’)re (a |not a )?(human|robot|bot)",
  'are you a (robot|human)\\?|checking (your browser|if the site connection)|unusual (traffic|activity) from your',
  'enable javascript and cookies to continue|enable js and disable any ad ?blocker|(think|believe) you (we|a)re a bot',
  'please (complete|solve) the (security check|(re)?captcha|challenge)|you have been blocked|incapsula incident id',
  "you don['’]t have permission to access|press (&|and) hold to confirm|your request (has been|was) blocked",
  'dass sie (ein mensch|kein roboter) sind|que vous (êtes (un )?humain|n.êtes pas un robot)',
  'que (eres|es) (un )?(ser )?humano|(di essere|che sei) un essere umano',
);
const cookieWallText = anyOf(
  '\\b(we|(this|our) (web)?site)( and our [\\w ]{0,20}partners)? (uses?|stores?)[^.]{0,40} cookies',
  '\\b(please|you must|you need to) (accept|enable|allow)[^.]{0,20} cookies|\\baccept (all|our) cookies',
  'we (value|care about) your privacy|your (cookie|privacy) (choices|settings|preferences)|by clicking .?accept',
  '(wir|diese webs(e)?ite) (verwende|nutz|benutz)[^.]{0,40} cookies|(nous utilisons|ce site utilise)[^.]{0,40} cookies',
  '(utilizamos|usamos|utilizziamo|usiamo|questo sito utilizza|(wij|we) gebruiken)[^.]{0,40} cookie',
);
const consentTalk =
  /cookie|consent|privacy|accept|reject|agree|partners|personali[sz]ed|\bads\b|\b(you|your|we|our)\b/i;
const scriptNotice = anyOf(
  '(please|you need to|you must) (enable|turn on|activate) javascript|enable javascript to',
  'javascript (is|must be) (required|disabled|enabled|not available)|(this|the) (web)?(site|page|app\\w*) (requires|needs) javascript',
  'without javascript enabled|^\\W*(loading|please wait)[\\w ]{0,30}\\W*$',
);

const maxWallChars = 1_500;
const maxShellChars = 400;
const sentenceEnd = /\p{Sentence_Terminal}/u;

export function findWall(title: string, text: string): Obstacle | null {
  if (text.length > maxWallChars) return null;
  if (botWallTitle.test(title) || (botWallText.test(text) && charsBeside(botWallText, text) < 500)) return 'bot_wall';
  const isOnlyConsent = charsBeside(consentTalk, text) < 0.2 * text.length;
  return cookieWallText.test(text) && isOnlyConsent ? 'cookie_wall' : null;
}

/** `text` is the main text, and `allText` includes what was dropped as furniture. */
export function findObstacle(tree: HtmlTree, text: string, allText: () => string): Obstacle | null {
  if (text.length > maxWallChars) return null;
  const wall = findWall(tree.title.trim(), text);
  if (wall) return wall;
  const asksForScripts = scriptNotice.test(text) || text.split('\n').some((line) => scriptNotice.test(line));
  if (asksForScripts && charsBeside(scriptNotice, text) < 60) return 'needs_scripts';
  if (prose(text) !== '') return null;
  // An application's empty shell often has a cookie notice too, so scripts get their chance first.
  const hiddenWall = findWall('', allText());
  return hiddenWall === 'bot_wall' || !tree.hasScripts ? hiddenWall : 'needs_scripts';
}

export function mayGrow(tree: HtmlTree, text: string): boolean {
  return tree.hasScripts && text.length < maxShellChars && (!saysSomething(text) || hasEmptySlot(tree.root));
}

/** Enough to be worth having if no browser can show more. */
export function saysSomething(text: string): boolean {
  return sentenceEnd.test(text) || text.length > 100;
}

function prose(text: string): string {
  return text.replace(/^#+ .*/gm, '').trim();
}

/** The length of the sentences that do not match. */
function charsBeside(pattern: RegExp, text: string): number {
  const sentences = prose(text).split(/(?<=[.!?])\s+|\n/);
  return sentences.filter((sentence) => !pattern.test(sentence)).join('').length;
}

/** An element that waits to be filled, such as `<div id="root"></div>`, or a notice that stands in for it. */
function hasEmptySlot({ tag, attributes, children }: Element): boolean {
  const isSlot = attributes.id !== undefined || tag === 'main' || tag.includes('-');
  const isPlaceholder = (child: Element | string) =>
    typeof child === 'string' && (child.trim() === '' || scriptNotice.test(child.slice(0, 200)));
  if (tag === 'noscript') return children.some((child) => typeof child === 'string' && /javascript/i.test(child));
  if (isSlot && /^(div|main|section|article|p|ul|tbody)$|-/.test(tag) && children.every(isPlaceholder)) return true;
  return children.some((child) => typeof child !== 'string' && hasEmptySlot(child));
}
