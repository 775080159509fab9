// The table formats, for the API. Loaded when a file first comes in or goes out.
export { readTable } from '@footnote/tables/readTable';
export { writeResults } from '@footnote/tables/writeResults';
