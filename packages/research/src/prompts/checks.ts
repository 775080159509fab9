import { type FieldSpec, fieldWords } from '@footnote/contract';
import { withoutMarks } from '@footnote/text';
import type { ModelRequest } from '../ports.ts';
import type { Passage } from '../work.ts';
import { object } from './schema.ts';

const INSTRUCTIONS = 'You check answers against a source. Reply yes or no.';
const TITLE_CHARS = 100;

/** One token is enough, and its probability tells a close call from a clear one. */
export function checkRequest(prompt: string): ModelRequest {
  return { instructions: INSTRUCTIONS, prompt, maxOutputTokens: 1 };
}

/** For a model whose first token is neither word. */
export function checkRequestAsJson(prompt: string): ModelRequest {
  const schema = object({ verdict: { type: 'string', enum: ['yes', 'no'] } });
  return { instructions: `${INSTRUCTIONS} Put that in JSON, as "verdict".`, prompt, schema, maxOutputTokens: 32 };
}

export function supportCheck(statement: string, quotes: Passage[], workings: string[]): string {
  return `${sources(quotes, workings)}\n\nClaim: ${statement}\n\nDoes the source support the claim?`;
}

export function detailCheck(statement: string, quotes: Passage[], workings: string[]): string {
  return `${sources(quotes, workings)}\n\nClaim: ${statement}\n\nIs every detail of the claim stated in the source?`;
}

export function answerCheck(
  question: string,
  answer: string,
  quotes: Passage[],
  workings: string[],
  inPart: boolean,
): string {
  const task = `Is the answer correct according to the source, and does it answer ${inPart ? 'all or part of ' : ''}the question?`;
  return `${sources(quotes, workings)}\n\nQuestion: ${withoutMarks(question)}\nAnswer: ${answer}\n\n${task}`;
}

export function fitCheck(description: string, name: string, quotes: Passage[]): string {
  const task = 'According to the source, is that the name of one such thing?';
  return `${sources(quotes, [])}\n\nQuestion: Name one of: ${withoutMarks(description)}\nAnswer: ${name}\n\n${task}`;
}

export function fieldQuestion(spec: FieldSpec, about: string): string {
  const label = spec.description ?? fieldWords(spec);
  if (spec.type === 'boolean') return `Is this true of ${about}: "${label}"?`;
  return `For ${about}, what is ${spec.list ? 'one of ' : ''}the "${label}"${spec.unit ? ` in ${spec.unit}` : ''}?`;
}

/** The quotes come first, so that a second check of the same ones finds them in the server's cache. */
function sources(quotes: Passage[], workings: string[]): string {
  const pages = new Map<string, string[]>();
  for (const { sourceUrl, sourceTitle, publishedAt, section, excerpt } of quotes) {
    const title = sourceTitle === sourceUrl ? '' : sourceTitle.slice(0, TITLE_CHARS);
    const lines = pages.get(sourceUrl) ?? [
      `Source (${withoutMarks([title, publishedAt].filter(Boolean).join(', '))}):`,
    ];
    const heading = pageLine(section ?? '');
    if (heading && !lines.includes(`${heading}:`) && !excerpt.startsWith(heading)) lines.push(`${heading}:`);
    pages.set(sourceUrl, [...lines, pageLine(excerpt)]);
  }
  return [...[...pages.values()].flat(), ...workings.map((working) => `(${working})`)].join('\n');
}

/** A page's "Answer:" must not pass for ours. */
function pageLine(text: string): string {
  return withoutMarks(text).replace(/^(?=(?:question|answer|claim|source)\b)/i, '> ');
}
