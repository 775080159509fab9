/** The name that robots.txt rules can address. */
export const PRODUCT_TOKEN = 'Footnote';

/** Says what we are. `contact` is the operator's e-mail address or URL, for site owners who want to reach them. */
export function userAgent(version: string, contact?: string | null): string {
  // A header is ASCII, and these three characters would end or escape its comment.
  const reachable = contact?.trim().replace(/[^ -~]|[()\\]/gu, percentEncode);
  return `${PRODUCT_TOKEN}/${version} (research bot${reachable ? `; ${reachable}` : ''})`;
}

function percentEncode(character: string): string {
  return Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
}
