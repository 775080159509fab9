import type { Failure } from '@footnote/contract';
import type { Document, DocumentType } from '@footnote/research/ports';
import type { Obstacle } from './html/obstacles.ts';

export interface ParseInput {
  bytes: Uint8Array;
  type: DocumentType;
  charset?: string;
  /** Goes ahead of the documents that wait. */
  urgent?: boolean;
}

/** A document, and what a web page says beyond its text. */
export interface Parsed {
  document: Document;
  obstacle?: Obstacle | null;
  /** There is some text, but so little that scripts may be about to add the rest. */
  mayGrow?: boolean;
  /** Where a `<meta http-equiv="refresh">` sends the reader at once. */
  refreshTo?: string | null;
}

/** What a parse thread answers. A `Failure` would lose its class on the way. */
export type ThreadReply = Parsed | { kind?: Failure['kind']; code: string; message: string };
