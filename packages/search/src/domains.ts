/** As many `site:` operators as leave room for the question in the shortest query limit. */
const GROUP_CHARS = 200;
const OPERATOR_CHARS = ' OR site:'.length;

/** Splits a list that one query cannot hold. Always gives at least one group. */
export function domainGroups(domains: string[]): string[][] {
  let group: string[] = [];
  const groups = [group];
  for (const domain of domains) {
    const chars = [...group, domain].reduce((sum, each) => sum + each.length + OPERATOR_CHARS, 0);
    if (group.length > 0 && chars > GROUP_CHARS) {
      group = [];
      groups.push(group);
    }
    group.push(domain);
  }
  return groups;
}
