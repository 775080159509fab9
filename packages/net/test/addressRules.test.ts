import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { addressRules, isNetwork } from '../src/addressRules.ts';

// Classification only: nothing here opens a connection.
const permits = addressRules([]);

test.each([
  ...['0.0.0.0', '10.1.2.3', '100.64.0.1', '127.0.0.1', '169.254.1.1', '172.31.0.1', '192.168.0.1', '198.18.0.1'],
  ...['224.0.0.1', '255.255.255.255', '::', '::1', '::7f00:1', 'fe80::1%eth0', 'fd00::1', 'fec0::1', 'ff02::1'],
  ...['::ffff:10.0.0.1', '64:ff9b::a00:1', '64:ff9b:1::808:808', '2002:c0a8:1::', '2001::1', '2001:db8::1', 'nonsense'],
])('%s is refused', (address) => expect(permits(address)).toBe(false));

test.each(['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1'])('%s is public', (address) => {
  expect(permits(address)).toBe(true);
});

test('an IPv6 address that carries an IPv4 one is judged like it', () => {
  const rules = addressRules(['10.0.0.0/9']);
  const first = fc.oneof(fc.constantFrom(0, 10, 127, 169, 192), fc.nat(255));
  const property = fc.property(first, fc.nat(255), fc.nat(255), fc.nat(255), (a, b, c, d) => {
    const groups = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
    for (const carrier of [`::ffff:${groups}`, `64:ff9b::${groups}`, `2002:${groups}::1`]) {
      expect(rules(carrier)).toBe(rules(`${a}.${b}.${c}.${d}`));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('an allowed network lets through its own addresses and no others', () => {
  const rules = addressRules(['10.1.0.0/16', 'fd00::/8', '192.168.0.7']);
  expect(['10.1.9.9', 'fd12::1', '192.168.0.7'].filter(rules)).toHaveLength(3);
  expect(['10.2.0.1', 'fc00::1', '192.168.0.8', '127.0.0.1'].filter(rules)).toEqual([]);
});

test.each(['', 'intranet', '10/8', '10.0.0.0/33', '10.0.0.0/'])('"%s" is not a network', (text) => {
  expect(isNetwork(text)).toBe(false);
  expect(() => addressRules([text])).toThrow(/CIDR range/);
});
