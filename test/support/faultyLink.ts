import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A TCP relay to a port on loopback, whose connections can go silent. */
export async function faultyLink(targetPort: number) {
  const links = new Set<{ client: Socket; server: Socket; silent: boolean }>();
  let trap: { pattern: RegExp; spring(): void } | null = null;

  const relay = createServer({ noDelay: true }, (client) => {
    const link = { client, server: connect({ port: targetPort, host: '127.0.0.1', noDelay: true }), silent: false };
    links.add(link);
    client.on('data', (bytes) => {
      if (trap?.pattern.test(bytes.toString('latin1'))) {
        link.silent = true;
        trap.spring();
        trap = null;
      }
      if (!link.silent) link.server.write(bytes);
    });
    link.server.on('data', (bytes) => link.silent || client.write(bytes));
    client.on('close', () => links.delete(link) && link.server.destroy());
    link.server.on('close', () => link.silent || client.destroy());
    for (const socket of [client, link.server]) socket.on('error', () => {});
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');

  return {
    port: (relay.address() as AddressInfo).port,
    /** The open connections stay open and carry nothing more, as after a lost route. New ones work. */
    silence(): void {
      for (const link of links) link.silent = true;
    },
    /** Resolves when the client sends something that matches, which is never passed on. */
    intercept: (pattern: RegExp) =>
      new Promise<void>((spring) => {
        trap = { pattern, spring };
      }),
    disarm(): void {
      trap = null;
    },
    close(): void {
      for (const { client } of links) client.destroy();
      relay.close();
    },
  };
}
