import { unescape as percentDecode } from 'node:querystring';
import type { Settings } from '../settings.ts';

const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)/g;
/** A shorter one would blank out ordinary words, and is no secret anyway. */
const SHORTEST_SECRET = 6;

/** The last line of defence: adapters keep secrets out of their messages, but a server may echo one. */
export function redactor(settings: Settings): (text: string) => string {
  const secrets = Object.entries(settings)
    .flatMap(
      ([name, value]) =>
        (/_(KEYS?|SECRET)$/.test(name) ? value : (String(value).match(URL_PASSWORD) ?? [])) as string[],
    )
    .filter((secret) => secret?.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, percentDecode(secret)]);
  return (text) =>
    secrets.reduce((redacted, secret) => redacted.replaceAll(secret, '***'), text.replace(URL_PASSWORD, '***'));
}
