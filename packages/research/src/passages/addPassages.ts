import { lineAt, type Pick, pageNumberAt, termsOf } from '@footnote/text';
import type { Draft } from '../stages/draft.ts';
import type { Passage } from '../work.ts';

/** Numbers the new passages in page order, best page first, and gives the numbers in the order of `picks`. */
export function addPassages(draft: Draft, picks: Pick[]): number[] {
  const questions = [draft.query, ...draft.work.topics.map(({ question }) => question), draft.work.parent?.question];
  const asked = [...new Set(termsOf(questions.join(' ')))];
  const pages = [...new Set(picks.map(({ page }) => page))];
  const inOrder = picks.toSorted((a, b) => pages.indexOf(a.page) - pages.indexOf(b.page) || a.start - b.start);
  const numbers = new Map(inOrder.map((pick) => [pick, addPassage(draft, pick, asked).index]));
  return [...new Set(picks.flatMap((pick) => numbers.get(pick) ?? []))];
}

function addPassage({ work }: Draft, { page, start, end, section, isFact, coverage }: Pick, asked: string[]): Passage {
  const excerpt = page.text.slice(start, end);
  let passage = work.passages.find(
    (other) => other.sourceUrl === page.url && other.excerpt === excerpt && (other.offset ?? start) === start,
  );
  if (!passage) {
    passage = {
      index: ++work.lastNumber,
      sourceUrl: page.url,
      sourceTitle: page.title || page.url,
      excerpt,
      pageNumber: isFact ? null : pageNumberAt(page, start),
      retrievedAt: page.retrievedAt,
    };
    work.passages.push(passage);
  }
  const line = isFact ? null : lineAt(page, start);
  if (section && section !== page.title) passage.section = section;
  if (line) passage.line = line;
  if (page.publishedAt) passage.publishedAt = page.publishedAt;
  if (page.siteName) passage.siteName = page.siteName;
  passage.offset = start;
  passage.pageTerms = asked.filter((term) => page.postings.has(term));
  passage.relevance = Math.round(coverage * 100) / 100;
  return passage;
}
