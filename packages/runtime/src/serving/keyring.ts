import { createHash, timingSafeEqual } from 'node:crypto';

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Whether `offered` is one of `accepted`, in a time that tells nothing of their content or length. */
export function isOneOf(offered: string, accepted: string[]): boolean {
  const offeredDigest = digest(offered);
  return accepted.map((secret) => timingSafeEqual(offeredDigest, digest(secret))).includes(true);
}

export function bearerKey(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}
