import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { IMPATIENT_OUTAGE_WAIT_MS, withApi } from '../connect.ts';
import type { Context } from '../context.ts';
import type { DocsFlags } from '../flags.ts';
import { createMcpServer } from '../mcp/server.ts';
import { whenStopped } from '../stop.ts';

export function mcp(context: Context, { docs }: DocsFlags) {
  return withApi(context, { researches: true, docs, outageWaitMs: IMPATIENT_OUTAGE_WAIT_MS }, async (api) => {
    const server = createMcpServer(api);
    // A client ends the conversation by closing our input, which the SDK's transport doesn't watch for.
    const inputClosed = new Promise((resolve) => process.stdin.once('end', resolve));
    await server.connect(new StdioServerTransport());
    await Promise.race([inputClosed, whenStopped(context.stop)]);
    await server.close();
  });
}
