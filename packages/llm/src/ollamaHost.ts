import { isIPv6 } from 'node:net';
import { Refusal } from '@footnote/research/failure';

const OLLAMA_PORT = '11434';
/** The setting doubles as the server's bind address, and not every system can connect to "any address". */
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/**
 * Reads OLLAMA_HOST as Ollama does: `host`, `host:port`, `:port` or a URL.
 * With no scheme the port is 11434; with one, it is the scheme's own.
 */
export function parseOllamaHost(setting = ''): string {
  const text = setting.replace(/["'\s]/g, '');
  const hasScheme = text.includes('://');
  const address = isIPv6(text) ? `[${text}]` : text.replace(/^(?=:|$)/, '127.0.0.1');
  const url = URL.parse(hasScheme ? text : `http://${address}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal('invalid', 'OLLAMA_HOST must be a host, host:port or http(s) URL, such as localhost:11434.');
  }
  if (!hasScheme && !/^[^/]*:\d+(\/|$)/.test(address)) url.port = OLLAMA_PORT;
  url.hostname = LOOPBACK_FOR[url.hostname] ?? url.hostname;
  return url.href.replace(/\/$/, '');
}
