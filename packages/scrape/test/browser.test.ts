// These run a real Chromium, and are skipped when there is none.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, test as anyTest, expect } from '@jest/globals';
import { findChromium } from '../src/browser/findChromium.ts';
import { checkBrowser } from '../src/browser/launchChromium.ts';
import { installedBrowser, openReader } from './support/reader.ts';
import { browsersOf, processesLeftOf, redirect, send, startSite } from './support/site.ts';

const test = await findChromium(installedBrowser).then(
  () => anyTest,
  () => anyTest.skip,
);

const text = 'The mill opened in 1998.';
const app = (script) => `<title>Mill</title><div id="root"></div><script>${script}</script>`;
const show = `root.innerHTML = '<p>${text}</p>'`;
const patient = { ...installedBrowser, timeoutMs: 40_000 };

const namesAsked = [];
async function resolve(hostname) {
  namesAsked.push(hostname);
  throw Object.assign(new Error('not found'), { code: 'ENOTFOUND' });
}
const reader = openReader({ browser: patient, resolve });
afterAll(() => reader.close());

const opened = [];
const closing = (thing) => opened[opened.push(thing) - 1];
afterEach(() => Promise.all(opened.splice(0).map((thing) => thing.close())));

async function expectGone(browsers) {
  expect(browsers.length).toBeGreaterThan(0);
  for (let tries = 0; tries < 100 && processesLeftOf(browsers) > 0; tries++) await sleep(100);
  expect(processesLeftOf(browsers)).toBe(0);
}

test('a page whose text is fetched by a script is read, with no pictures, fonts, media or frames', async () => {
  const extras = `<style>@font-face { font-family: a; src: url(/font.woff2) } p { font-family: a }</style>
    <img src="/picture.png"><video src="/film.mp4" autoplay></video><iframe src="/frame"></iframe>`;
  const site = closing(
    await startSite({
      '/': extras + app(`fetch('/data').then((r) => r.text()).then((t) => { root.innerHTML = '<p>' + t + '</p>' })`),
      '/data': (response) => setTimeout(() => response.end(text), 700),
    }),
  );
  expect(await reader.read(site.url)).toMatchObject({ url: `${site.url}/`, title: 'Mill', text });
  expect(site.requests.filter((path) => /font|picture|film|frame/.test(path))).toEqual([]);
  expect(namesAsked).toEqual([]);
});

test('the links that a script adds are kept', async () => {
  const site = closing(await startSite({ '/': app(`root.innerHTML = '<a href="/team">Team</a><p>${text}</p>'`) }));
  expect((await reader.read(site.url)).links).toEqual([{ href: '/team', text: 'Team' }]);
});

test('a route after # names a page of its own', async () => {
  const site = closing(await startSite({ '/': app(`if (location.hash === '#/mill') ${show}`) }));
  expect(await reader.read(`${site.url}/#/mill`)).toMatchObject({ url: `${site.url}/#/mill`, text });
});

test('text inside a web component is read', async () => {
  const site = closing(
    await startSite({ '/': app(`root.attachShadow({ mode: 'open' }).innerHTML = '<p>${text}</p>'`) }),
  );
  expect((await reader.read(site.url)).text).toBe(text);
});

test('robots.txt applies to where a script, and then a redirect, leads', async () => {
  const site = closing(
    await startSite({
      '/robots.txt': send('text/plain', 'User-agent: *\nDisallow: /private'),
      '/': app("location = '/hop'"),
      '/hop': redirect('/private'),
    }),
  );
  await expect(reader.read(site.url)).rejects.toMatchObject({ code: 'robots_disallowed' });
  expect(site.requests).not.toContain('/private');
});

test('no request of a page gets round the address guard', async () => {
  const forbidden = closing(await startSite({ '*': 'secret' }, '::1'));
  const udp = closing(createSocket('udp4'));
  let datagrams = 0;
  await once(udp.on('message', () => datagrams++).bind(0, '127.0.0.1'), 'listening');
  const script = `
    const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
    peer.createDataChannel('a');
    window.open('${forbidden.url}');
    Promise.allSettled([
      peer.setLocalDescription(),
      fetch('${forbidden.url}', { mode: 'no-cors' }),
      fetch('/bounce', { mode: 'no-cors' }),
      new Promise((done) => { new WebSocket('${forbidden.url.replace('http', 'ws')}').onerror = done }),
    ]).then(() => { ${show} });`;
  const site = closing(
    await startSite({
      '/': app(script),
      '/bounce': redirect(forbidden.url),
      '/leave': app(`location = '${forbidden.url}'`),
    }),
  );
  expect((await reader.read(site.url)).text).toBe(text);
  await expect(reader.read(`${site.url}/leave`)).rejects.toMatchObject({ code: 'blocked_address' });
  expect(site.requests).toContain('/bounce');
  expect({ connections: forbidden.counts.connections, datagrams }).toEqual({ connections: 0, datagrams: 0 });
});

test('a script that never ends costs only its own page', async () => {
  const site = closing(await startSite({ '/stuck': app('for (;;);'), '/fine': app(show) }));
  const hasty = closing(openReader({ browser: { ...installedBrowser, timeoutMs: 8_000, tabs: 1 } }));
  await expect(hasty.read(`${site.url}/stuck`)).rejects.toMatchObject({ code: 'browser_timeout' });
  expect((await hasty.read(`${site.url}/fine`)).text).toBe(text);
});

test('the browser is replaced when worn or crashed, and none outlives close()', async () => {
  const site = closing(await startSite({ '/': app(show) }));
  const others = browsersOf(process.pid);
  const own = closing(openReader({ browser: { ...patient, pagesPerBrowser: 2 } }));
  async function browserAfterReading() {
    expect((await own.read(site.url)).text).toBe(text);
    const running = browsersOf(process.pid).filter((pid) => !others.includes(pid));
    expect(running).toHaveLength(1);
    return running[0];
  }
  const first = await browserAfterReading();
  expect(await browserAfterReading()).toBe(first);
  const second = await browserAfterReading();
  expect(second).not.toBe(first);
  process.kill(second, 'SIGKILL');
  await expectGone([first, second]);
  const third = await browserAfterReading();
  await own.close();
  await expectGone([third]);
}, 120_000);

test('no browser outlives a worker that is killed', async () => {
  const site = closing(await startSite({ '/': app(show) }));
  const script = `
    import { installedBrowser, openReader } from ${JSON.stringify(new URL('./support/reader.ts', import.meta.url))};
    await openReader({ browser: { ...installedBrowser, timeoutMs: 40_000 } }).read('${site.url}');
    console.log('read');`;
  const worker = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  closing({ close: () => worker.kill('SIGKILL') });
  await once(worker.stdout, 'data');
  const browsers = browsersOf(worker.pid);
  worker.kill('SIGKILL');
  await expectGone(browsers);
});

test('the check for doctor says which browser starts, or how to get one', async () => {
  expect(await checkBrowser(installedBrowser)).toEqual({
    ok: true,
    detail: expect.stringMatching(/^Chromium \d+.* starts/),
  });
  for (const executablePath of ['/no/such/browser', process.execPath]) {
    expect(await checkBrowser({ searchPath: '', executablePath })).toEqual({
      ok: false,
      detail: expect.stringContaining('Install Chromium'),
    });
  }
});
