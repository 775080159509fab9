import { namesAskedAbout } from '../evidence/names.ts';
import { keywordsOf } from '../language/keywords.ts';
import type { SessionRecord } from '../records.ts';
import { citedBy, newTopic, newWork } from '../work.ts';
import { pagesSoFar } from './draft.ts';

const MOST_FINDINGS = 12;
const MOST_PAGES = 20;
const CONTEXT_CHARS = 200;
const PRONOUN = /\b(?:he|she|it|they|him|his|her|its|them|their|there)\b/i;

/** Seeds a new session with the findings and pages of its completed parent. */
export function followUp(child: SessionRecord, parent: SessionRecord): SessionRecord {
  const findings = (parent.work?.topics ?? []).flatMap((topic) => topic.findings).slice(0, MOST_FINDINGS);
  const cited = new Set(citedBy(findings));
  const earlier = parent.work?.topics[0]?.queries[0] ?? parent.query;
  const citedUrls = new Set(parent.citations.map(({ sourceUrl }) => sourceUrl));
  const pages = pagesSoFar(parent)
    .filter((url) => isAllowed(url, child))
    .sort((a, b) => Number(citedUrls.has(b)) - Number(citedUrls.has(a)))
    .slice(0, MOST_PAGES);
  const passages = parent.citations.filter(({ index, sourceUrl }) => cited.has(index) && isAllowed(sourceUrl, child));
  const kept = findings.filter((finding) =>
    finding.passages.every((number) => passages.some(({ index }) => index === number)),
  );
  return {
    ...child,
    parentId: parent.id,
    work: {
      ...newWork(child.report ? [] : [newTopic(child.query, [standalone(child.query, parent.subject ?? earlier)])]),
      passages,
      lastNumber: parent.citations.length,
      parent: { question: parent.query, findings: kept, pages },
    },
  };
}

/** "When did he die?" finds nothing by itself, so its search borrows the words of the earlier one. */
function standalone(question: string, earlier: string): string {
  if (namesAskedAbout(question).length > 0 && !PRONOUN.test(question)) return question;
  return `${question} ${keywordsOf(earlier).join(' ').slice(0, CONTEXT_CHARS)}`;
}

/** What the parent read is still subject to the follow-up's own choice of sites. */
function isAllowed(url: string, { includeDomains, excludeDomains }: SessionRecord): boolean {
  const host = `.${new URL(url).hostname}`;
  const isOn = (domain: string) => host.endsWith(`.${domain.toLowerCase()}`);
  return !excludeDomains.some(isOn) && (includeDomains.length === 0 || includeDomains.some(isOn));
}
