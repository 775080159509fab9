import { unescape as percentDecode } from 'node:querystring';
import type { Page } from '../document.ts';
import { anyOf } from '../language/anyOf.ts';
import { fold, shareFound, termsOf } from '../language/terms.ts';
import { interleave } from '../passages/shapeFor.ts';
import { kindsAskedFor, type PageKind } from '../passages/valueKinds.ts';
import { siteOf } from './ownSite.ts';

/** What sites call their usual pages, in a link's words or its path. */
const NAMES: Record<PageKind, RegExp> = {
  about:
    anyOf(String.raw`about company\b who_we_are our_story story$ history profile\b ue?ber_uns unternehmen geschichte firma\b
    a_propos qui_sommes entreprise histoire societe quienes nosotros sobre\b empresa historia acerca chi_siamo azienda storia
    quem_somos over_ons om_oss om_os\b o_nas\b o_firmie hakkimizda meista о_(?:нас|компании) 关于 關於 会社 企業 회사 소개`),
  contact:
    anyOf(String.raw`contact kontakt contatt contato get_in_touch (?:find|reach|visit)_us locations?\b anfahrt standort
    yhteys iletisim kapcsolat контакт 联系 聯絡 問い合わせ アクセス 문의 연락`),
  imprint: anyOf('impressum imprint mentions_legales aviso_legal legal_notice note_legali colofon реквизит'),
  pricing:
    anyOf(String.raw`pric(?:es|ing|e_list) plans\b rates\b fees\b membership preis tarif prix precios planes\b prezzi
    listino precos planos prijzen priser hinnat cennik ceny fiyat цен тариф 价格 料金 요금`),
  specifications: anyOf(String.raw`specs?\b specifi datasheet details\b features\b technische technique caracteristi
    especifica ficha scheda dane_techniczne характеристик 规格 仕様 사양`),
  team: anyOf(String.raw`team\b leadership management\b people\b staff\b founders\b board\b geschaftsf vorstand equipe equipo
    zespol команда руководство 团队 役員`),
  offer:
    anyOf(String.raw`services\b products\b solutions\b what_we_do leistungen produkte produits servicios productos servizi
    prodotti diensten oferta услуги 产品 事業`),
  help: anyOf(String.raw`faq support\b help\b hilfe aide\b ayuda`),
  jobs: anyOf(String.raw`careers?\b jobs\b karriere stellen emploi empleo lavora вакансии 採用`),
};
const UNLESS_TOLD: PageKind[] = ['about', 'offer', 'team', 'contact', 'pricing', 'help'];
const ACTS = anyOf(String.raw`log_?(?:in|out)\b sign_?(?:in|up|out)\b cart\b checkout unsubscribe privacy cookie`);
const SCORE = {
  sameWords: 1.2,
  eachLaterKind: 0.8,
  inPathOnly: 0.9,
  eachLevel: 0.9,
  eachMoreWord: 0.85,
  outsideFolder: 0.7,
};
/** A longer link is a headline, such as "Ten facts about oak". */
const LABEL_WORDS = 5;
const LINKS_FOR_EACH = 2;

export interface SiteLink {
  url: string;
  text: string;
  under?: string[];
}

/** A page's links to web pages, as whole URLs. */
export function linksOf({ url, links = [] }: Page): SiteLink[] {
  return links.flatMap(({ href, ...words }) => {
    const target = URL.parse(href, url);
    if (!target || !/^https?:$/.test(target.protocol)) return [];
    target.hash = '';
    return { ...words, url: target.href };
  });
}

/**
 * The pages of a site that may hold what is wanted, each thing's best first and then each one's second. `wanted` is in
 * plain words. `pages` are those read so far, from the first on.
 */
export function promisingLinks(wanted: string[], pages: Page[]): string[] {
  const sites = new Set(pages.map(({ url }) => siteOf(url)));
  const read = new Set(pages.map(({ url }) => pageKey(url)));
  const folder = pages[0] ? new URL('.', pages[0].url).href : '';
  const links = pages
    .flatMap(linksOf)
    .filter(({ url }) => !read.has(pageKey(url)) && sites.has(siteOf(url)))
    .map(({ url, text }) => {
      const steps = new URL(url).pathname
        .replace(/\.\w{2,4}$/, '')
        .split('/')
        .filter(Boolean);
      const [label = '', path = ''] = [text, percentDecode(steps.at(-1) ?? '').replace(/[-_]/g, ' ')].map((words) =>
        words.split(' ').length > LABEL_WORDS ? '' : fold(words),
      );
      const terms = termsOf(label || path);
      // "History" is likelier to be the site's own than "History of anvils".
      const plainness = SCORE.eachMoreWord ** Math.max(0, terms.length - 1);
      const weight = plainness * SCORE.eachLevel ** steps.length * (url.startsWith(folder) ? 1 : SCORE.outsideFolder);
      return { url, label, path, terms, weight };
    })
    .filter(({ label, path }) => !ACTS.test(`${label} ${path}`));

  const rankings = wanted.map((words) => {
    const terms = new Set(termsOf(words));
    const told = kindsAskedFor(words).flatMap(({ pages = [] }) => pages);
    const named = (Object.keys(NAMES) as PageKind[]).filter(
      (kind) => kind !== 'about' && NAMES[kind].test(fold(words)),
    );
    const kinds = [...told, ...named, ...(kindsAskedFor(words).length > 0 ? [] : UNLESS_TOLD)];
    const scored = links.map(({ url, label, path, weight, ...link }) => {
      const byKind = kinds.map((kind, at) => {
        const match = NAMES[kind].test(label) ? 1 : NAMES[kind].test(path) ? SCORE.inPathOnly : 0;
        return match * SCORE.eachLaterKind ** at;
      });
      const byWords = link.terms.length > 0 && shareFound(link.terms, terms) >= 0.5 ? SCORE.sameWords : 0;
      return { url, score: Math.max(byWords, ...byKind) * weight };
    });
    const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return distinct(best.map(({ url }) => url)).slice(0, LINKS_FOR_EACH);
  });
  return distinct(interleave(rankings));
}

/** Sites link to one page in several spellings. */
function pageKey(url: string): string {
  return url.replace(/^https?:\/\/(?:www\.)?|\/(?:index\.\w+)?$/g, '');
}

function distinct(urls: string[]): string[] {
  return urls.filter((url, at) => urls.findIndex((other) => pageKey(other) === pageKey(url)) === at);
}
