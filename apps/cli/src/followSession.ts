import type { Session } from '@footnote/research/session';
import type { Api } from './connect.ts';

const CANCEL_TIMEOUT_MS = 5_000;

/** Follows a session to its end. If the caller stops waiting, the session is cancelled, keeping its work so far. */
export async function followSession(
  { client, signal }: Api,
  started: Session,
  onChange: (session: Session) => void,
): Promise<Session> {
  let session = started;
  try {
    for await (session of client.sessions.watch(started.id, { signal })) {
      if (session.status === 'queued' || session.status === 'running') onChange(session);
    }
    return session;
  } catch (error) {
    if (!signal.aborted) throw error;
    return client.sessions
      .cancel(started.id, { signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) })
      .catch(() => Promise.reject(signal.reason));
  }
}
