import type { Writable } from 'node:stream';
import { type ListItem, listColumns } from '@footnote/contract';
import { writeSheets } from './write/writeSheets.ts';

/** Writes a list's items as a table and ends `out`. */
export function writeList(format: 'csv' | 'xlsx', items: ListItem[], out: Writable): Promise<void> {
  const link = (url: string | null) => url && { text: url, link: url };
  async function* lines() {
    for (const { name, website, source, quote } of items) yield [name, link(website), link(source), quote];
  }
  const columns = listColumns.map((header) => ({ header, width: header === 'quote' ? 90 : 36 }));
  return writeSheets(format, [{ name: 'List', columns, lines: lines() }], out);
}
