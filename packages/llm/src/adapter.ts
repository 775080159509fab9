import type { ModelReply, ModelRequest } from '@footnote/research/ports';

/** What an adapter is given for one exchange with its server. */
export interface Link {
  /** For the SDK. It carries the credentials and the signal, and classifies every error status. */
  fetch: typeof fetch;
  /** To be called whenever the model writes or thinks, which keeps the timeout away. */
  progress(): void;
}

/** Runs one exchange. Rejects with a `Failure`, or with the caller's reason for aborting. */
export type Exchange = <T>(work: (link: Link) => Promise<T>) => Promise<T>;

/** Translates between our requests and one provider's SDK. */
export interface ChatAdapter {
  /** Rejects unless the server has the model. Gives the model's own context length where the server tells it. */
  inspect(exchange: Exchange): Promise<{ contextTokens?: number }>;
  generate(request: ModelRequest, contextTokens: number, exchange: Exchange): Promise<ModelReply>;
}

export type Embed = (texts: string[], link: Link) => Promise<number[][]>;
