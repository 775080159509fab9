/** What the forms call each property of a request. */
export const labels = {
  query: 'The question',
  template: 'The question',
  name: 'Name',
  maxIterations: 'Iterations',
  language: 'Language code',
  since: 'Pages since',
  effort: 'Effort',
  includeDomains: 'Only these sites',
  excludeDomains: 'Never these sites',
  urls: 'Start from these pages',
  fields: 'Fields',
  description: 'The description',
  limit: 'The number of rows',
  filename: 'The file’s name',
  value: 'The value',
  key: 'The key',
  q: 'The search',
};

/** A sentence about one entry of a form, from what is wrong with it: `must be a whole number`. */
export function aboutProperty(property: string, fault: string): string {
  const label = (labels as Record<string, string | undefined>)[property] ?? 'An entry';
  const subject = /^(The|An) /.test(label) ? label : `“${label}”`;
  return /^[a-z]/.test(fault) ? `${subject} ${fault}.` : `${subject} is not valid. ${fault}.`;
}
