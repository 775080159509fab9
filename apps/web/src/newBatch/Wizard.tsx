import type { ComponentChildren } from 'preact';
import { links } from '../links.ts';
import { Page } from '../ui/Page.tsx';

const starts = {
  newBatch: { tab: 'I have a spreadsheet', title: 'Research a spreadsheet' },
  newList: { tab: 'Find a list', title: 'Find a list' },
};

interface WizardProps {
  start: keyof typeof starts;
  notice: ComponentChildren;
  /** Its stages. */
  children: ComponentChildren;
}

/** The frame of both ways to start a batch. */
export function Wizard({ start, notice, children }: WizardProps) {
  const { title } = starts[start];
  return (
    <Page title={title}>
      <h1>{title}</h1>
      <div class="spread">
        <nav class="segments" aria-label="Where the rows come from">
          {Object.entries(starts).map(([name, { tab }]) => (
            <a key={name} href={links[name as typeof start]} aria-current={name === start ? 'page' : undefined}>
              {tab}
            </a>
          ))}
        </nav>
        <a href={links.batchHistory}>Earlier batches</a>
      </div>
      {notice}
      <ol class="stages">{children}</ol>
    </Page>
  );
}

export function Stage({ title, hint, children }: { title: string; hint: string; children: ComponentChildren }) {
  return (
    <li>
      <div>
        <h2>{title}</h2>
        <p class="hint">{hint}</p>
      </div>
      {children && <div class="stack">{children}</div>}
    </li>
  );
}
