import type { Document } from '@footnote/research/ports';
import type { MarkdownIt } from 'markdown-it';
import { readConvertedHtml } from './html.ts';

const frontMatter = /^---\n([\w-]+:.*?)\n---[ \t]*(?:\n|$)/s;

const inlineTag =
  /^<(!--|\/?(a|b|i|u|s|p|br|em|strong|code|kbd|sub|sup|span|small|mark|img|del|ins|abbr|font|div|ul|ol|li|details|summary)[\s/>])/i;

let converter: MarkdownIt | undefined;

export async function readMarkdown(source: string): Promise<Document> {
  converter ??= await createConverter();
  const [header = '', fields = ''] = frontMatter.exec(source) ?? [];
  const document = readConvertedHtml(converter.render(source.slice(header.length)));
  const title = /^title:(.*)/m.exec(fields)?.[1]?.trim();
  return { ...document, title: title?.replace(/^(["'])(.*)\1$/, '$2') || document.title };
}

async function createConverter(): Promise<MarkdownIt> {
  const markdown = (await import('markdown-it')).default({ html: true });
  // To Markdown, `List<String>` and `<your name>` are tags too, and would vanish from their sentences.
  markdown.renderer.rules.html_inline = (tokens, index) => {
    const tag = tokens[index]?.content ?? '';
    return inlineTag.test(tag) ? tag : markdown.utils.escapeHtml(tag);
  };
  return markdown;
}
