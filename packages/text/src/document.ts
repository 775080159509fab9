/** A labelled thing that stands beside a page's main text. */
export interface Fact {
  /** Where it stood, in words for a citation: `page data`, `byline`, `price box`, `footer`. */
  where: string;
  /** One line, with its label. */
  text: string;
  /** What the page's own data or price box declares in `text`, where it gives one value. */
  values?: Partial<Record<DeclaredValue, string>>;
}

export type DeclaredValue =
  | 'price'
  | 'lowestPrice'
  | 'currency'
  | 'sku'
  | 'productId'
  | 'brand'
  | 'availability'
  | 'phone'
  | 'email'
  | 'address'
  | 'author'
  | 'published';

export interface Link {
  /** As the page wrote it, so it may be relative. */
  href: string;
  text: string;
  /** For a link to a whole URL, the opening words of its line, and then the heading or first cell above it. */
  under?: string[];
}

/** The main text of a page or file. Blocks are separated by blank lines; headings start with `#`. */
export interface Document {
  title: string;
  text: string;
  /** For a PDF, the offset in `text` at which each page starts. */
  pageStarts: number[] | null;
  /** ISO 8601: 2024-03-01, 2024-03 or 2024. */
  publishedAt?: string | null;
  /** What the site calls itself. */
  siteName?: string | null;
  facts?: Fact[];
  links?: Link[];
  /** For a file that has lines, where the text of each starts: `[offset in text, line from 1]`, by rising offset. */
  lineStarts?: [offset: number, line: number][];
}

export interface Page extends Document {
  /** Where the text was found, after redirects. */
  url: string;
  retrievedAt: string;
}

/** The file's own line, from 1, on which the character at `offset` in the text stands. Null if it has no lines. */
export function lineAt({ lineStarts = [] }: Pick<Document, 'lineStarts'>, offset: number): number | null {
  return lineStarts.findLast(([start]) => start <= offset)?.[1] ?? null;
}
