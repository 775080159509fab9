import type { Measurement } from './measure.ts';

const NAME_WIDTH = 30;

const whole = (value: number) => Math.round(value).toLocaleString('en');
const percent = (share: number) => `${whole(100 * share)}%`;

const COLUMNS: Record<string, (measurement: Measurement) => string> = {
  'evidence reached': ({ evidenceReached }) => percent(evidenceReached),
  'in the answer': ({ evidenceInAnswer }) => percent(evidenceInAnswer),
  searches: ({ searches }) => searches.toFixed(1),
  pages: ({ pages }) => pages.toFixed(1),
  calls: ({ calls }) => calls.toFixed(2),
  'prompt tokens': ({ promptTokens }) => whole(promptTokens),
  'output tokens': ({ outputTokens }) => whole(outputTokens),
  'model s': ({ modelSeconds }) => modelSeconds.toFixed(2),
  'slots busy': ({ slotsBusy }) => percent(slotsBusy),
  'questions/h': ({ questionsPerHour }) => whole(questionsPerHour),
  'peak MB': ({ peakBytes }) => whole(peakBytes / 2 ** 20),
};

function printLine(name: string, cellOf: (heading: string) => string | undefined) {
  const cells = Object.keys(COLUMNS).map((heading) => cellOf(heading)?.padStart(heading.length));
  console.log(`| ${name.padEnd(NAME_WIDTH)} | ${cells.join(' | ')} |`);
}

/** The table is Markdown, and comes a row at a time because each takes a minute or two. */
export function printHeading(): void {
  printLine('', (heading) => heading);
  printLine('-'.repeat(NAME_WIDTH), (heading) => ':'.padStart(heading.length, '-'));
}

export function printRow(name: string, measurement: Measurement): void {
  printLine(name, (heading) => COLUMNS[heading]?.(measurement));
}
