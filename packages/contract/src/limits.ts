/** The stated limits on input. Anything past them is refused before any work starts. */
export const limits = {
  iterations: 10,
  topK: 20,
  questionChars: 2_000,
  rows: 100_000,
  fileBytes: 100 * 1024 * 1024,
  /** One row's cells, as JSON. */
  rowChars: 100_000,
  columns: 1_000,
  cells: 10_000_000,
  /** All rows together, as JSON. */
  tableChars: 300_000_000,
  /** A workbook, once unzipped. */
  unpackedBytes: 500 * 1024 * 1024,
  fields: 40,
  /** A field list or schema, as JSON. */
  schemaChars: 20_000,
  /** A corrected value, as JSON. */
  correctionChars: 8_000,
  metadataChars: 8_000,
  jsonDepth: 20,
  domains: 100,
  urls: 20,
  listItems: 500,
} as const;

/** The Ollama model that a new user is told to pull. */
export const RECOMMENDED_MODEL = 'qwen3:4b-instruct';
