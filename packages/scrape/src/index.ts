export { findChromium, howToGetChromium } from './browser/findChromium.ts';
export { checkBrowser } from './browser/launchChromium.ts';
export { readConvertedHtml } from './formats/html.ts';
export { createPageReader } from './pageReader.ts';
export { createParser, type Parser } from './parser.ts';
export { readDocument } from './readDocument.ts';
export { isSilence } from './siteHealth.ts';
