import { messageOf } from '@footnote/research/failure';
import { type ChromiumLookup, findChromium } from './findChromium.ts';
import { launchChromium } from './launchChromium.ts';

/** For `doctor`: which browser would be used and that it starts, or else what to do about it. */
export async function checkBrowser(lookup: ChromiumLookup): Promise<{ ok: boolean; detail: string }> {
  try {
    const { path, foundIn } = await findChromium(lookup);
    const { browser, sandboxed } = await launchChromium(path);
    const version = browser.version();
    await browser.close();
    const sandbox = sandboxed ? '' : ', without its sandbox, which this system does not allow';
    return { ok: true, detail: `Chromium ${version} at ${path} (found in ${foundIn}) starts${sandbox}.` };
  } catch (error) {
    return { ok: false, detail: messageOf(error) };
  }
}
