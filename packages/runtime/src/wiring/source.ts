import type { PageReader, Searcher } from '@footnote/research/ports';
import type { Check, ServiceStatus } from '@footnote/research/responses';

/** What is researched: the web, or one folder. A process has exactly one. */
export interface Source {
  searcher: Searcher;
  reader: PageReader;
  providers(): Promise<ServiceStatus['providers']>;
  checks(signal: AbortSignal): Promise<Check[]>;
  close(): Promise<void>;
}
