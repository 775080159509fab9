import { styleText } from 'node:util';
import { oneLine, plain, plainJson } from './plain.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
/** Styles text, where the destination can show it. */
export type Paint = (style: Style, text: string) => string;

const { stdout, stderr } = process;
const ERASE_LINE = '\r\x1b[K';

/** For standard output. Node's `styleText` minds pipes and NO_COLOR. */
export const paint: Paint = (style, text) => styleText(style, text, { stream: stdout });

let statusLine = '';

function drawStatus(): void {
  // With wrapping off, the terminal cuts a long line, whatever the width of its characters.
  if (statusLine) stderr.write(`${ERASE_LINE}\x1b[?7l${statusLine}\x1b[?7h`);
}

function writeAboveStatus(stream: NodeJS.WriteStream, text: string): Promise<void> {
  if (statusLine) stderr.write(ERASE_LINE);
  const written = new Promise<void>((resolve) => stream.write(text, () => resolve()));
  drawStatus();
  return written;
}

/** Whether a line of standard error can be redrawn in place. */
export const canRedraw = stderr.isTTY === true;

/** Replaces the line that stays at the bottom of the terminal. Empty text removes it. */
export function setStatus(text: string): void {
  if (!canRedraw) return;
  if (statusLine && !text) stderr.write(ERASE_LINE);
  statusLine = oneLine(text);
  drawStatus();
}

/** Writes a result that a renderer has already made plain. Resolves once the reader has taken it. */
export function print(text: string): Promise<void> {
  return writeAboveStatus(stdout, `${text}\n`);
}

export function printJson(value: unknown, indent?: number): Promise<void> {
  return print(plainJson(JSON.stringify(value, null, indent)));
}

/** Tells the user something that is not a result. */
export function note(text: string, style?: Style): void {
  const safe = plain(text);
  void writeAboveStatus(stderr, `${style ? styleText(style, safe, { stream: stderr }) : safe}\n`);
}

export async function flush(): Promise<void> {
  setStatus('');
  await Promise.all([writeAboveStatus(stdout, ''), writeAboveStatus(stderr, '')]);
}
