import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';

export type ToolCall = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Tells a client that asked for it how its call is going. The protocol requires `progress` to rise each time. */
export function progressReporter({ _meta, sendNotification }: ToolCall) {
  let reported = -1;
  return (update: { progress: number; total?: number; message: string }): void => {
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined || update.progress <= reported) return;
    reported = update.progress;
    // A client that has gone needs no progress.
    sendNotification({ method: 'notifications/progress', params: { progressToken, ...update } }).catch(() => {});
  };
}
