export { readTable } from './readTable.ts';
export { writeList } from './writeList.ts';
export { writeResults } from './writeResults.ts';
