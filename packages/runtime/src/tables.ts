// The table formats, for the API. Loaded when a file first comes in or goes out.
export { readTable, writeList, writeResults } from '@footnote/tables';
