import type { PeerReader } from './peerReader.ts';

export interface Job {
  questions: string[];
  /** Footnote's settings for the testbed. The peers take their addresses from it too. */
  testbedEnv: Record<string, string> & {
    OLLAMA_HOST: string;
    SEARXNG_URL: string;
    FOOTNOTE_MODEL: string;
    FOOTNOTE_MODEL_PROVIDER?: string;
  };
  /** Empty, and removed afterwards, so that no run has a warm cache. */
  folder: string;
  /** Where the answers go. The clock stops when this file is last written. */
  out: string;
}

export interface Command {
  file: string;
  args: string[];
  /** The whole environment but for PATH and HOME: no key or proxy of the user's gets through. */
  env: Record<string, string>;
}

/** One tool at one setting. */
export interface Contender {
  name: string;
  install?(): Promise<void>;
  prepare(job: Job): Promise<Command>;
  /** The model's reply in the form that the prompt asks for. Footnote sends a schema, which the testbed follows. */
  reply?(prompt: string, reader: PeerReader): string;
  /** One answer for each question, in order, from the text of `out`. */
  answersIn(output: string): string[];
}
