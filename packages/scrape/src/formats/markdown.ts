import type { Document } from '@footnote/research/ports';
import type { MarkdownIt } from 'markdown-it';
import { readConvertedHtml } from './html.ts';

const frontMatter = /^---\r?\n([\w-]+:.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;

let converter: MarkdownIt | undefined;

export async function readMarkdown(source: string): Promise<Document> {
  converter ??= (await import('markdown-it')).default({ html: true });
  const [header = '', fields = ''] = frontMatter.exec(source) ?? [];
  const document = readConvertedHtml(converter.render(source.slice(header.length)));
  const title = /^title:(.*)/m.exec(fields)?.[1]?.trim();
  return { ...document, title: title?.replace(/^(["'])(.*)\1$/, '$2') || document.title };
}
