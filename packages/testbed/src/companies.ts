import type { Corpus, CorpusPage, Question } from './corpus.ts';

// Every company, town and river here is made up.
const SYLLABLES = 'bra,vel,zor,qui,nax,dul,fen,gri,hob,jus,kel,lom,mev,pry,tas,wex'.split(',');
const TRADES = [
  ['Looms', 'weaving frames'],
  ['Optics', 'telescope lenses'],
  ['Ceramics', 'glazed roof tiles'],
  ['Cycles', 'cargo bicycles'],
  ['Instruments', 'tide gauges'],
] as const;
const TOWNS = ['Ashmerrow', 'Dunwhistle', 'Eldercombe', 'Farrowgate', 'Marlowick', 'Oxlethorn', 'Thistlemere'];
const RIVERS = ['Ulmet', 'Sarrin', 'Ivrel', 'Corrowy', 'Yarnet', 'Plessow', 'Ondry'];

export interface Company {
  name: string;
  founded: number;
  town: string;
  product: string;
  employees: number;
  public: boolean;
}

/** The same index always gives the same company. Names are distinct for the first million. */
export function company(index: number): Company {
  // An odd multiplier permutes the 20-bit numbers, so neighbours get unlike names.
  const digits = [...((index * 648_391 + 74_565) % 2 ** 20).toString(16).padStart(5, '0')];
  const word = digits.map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join('');
  const [trade, product] = TRADES[index % TRADES.length] ?? TRADES[0];
  return {
    name: `${word.charAt(0).toUpperCase()}${word.slice(1)} ${trade}`,
    founded: 1900 + ((index * 37 + 21) % 120),
    town: TOWNS[index % TOWNS.length] as string,
    product,
    employees: 40 + ((index * 53) % 900),
    public: index % 2 === 0,
  };
}

function describe(index: number) {
  const facts = company(index);
  const { name } = facts;
  const quotes = {
    founded: `${name} was founded in ${facts.founded}.`,
    town: `${name} has its headquarters in ${facts.town}.`,
    product: `${name} makes ${facts.product}.`,
    employees: `${name} has ${facts.employees} employees.`,
    public: `${name} is a ${facts.public ? 'public' : 'private'} company.`,
  };
  const paragraphs = [
    `${quotes.founded} It began in a rented shed and moved twice before it built a workshop of its own.`,
    `${quotes.town} ${quotes.product} Most orders arrive in spring, and are shipped before the autumn fairs.`,
    `${quotes.employees} ${quotes.public} Apprentices spend their first winter in the repair shop.`,
  ];
  const page: CorpusPage = { id: `company-${index}`, title: name, lang: 'en', text: paragraphs.join('\n\n') };
  const names = Object.keys(quotes) as (keyof typeof quotes)[];
  const fields = Object.fromEntries(names.map((field) => [field, { value: facts[field], quote: quotes[field] }]));
  const ask = (field: keyof typeof quotes, question: string): Question => ({
    id: `${field}-${index}`,
    set: 'single',
    lang: 'en',
    question,
    answers: [String(facts[field])],
    evidence: [{ page: page.id, quote: quotes[field] }],
    fields,
  });
  return { facts, quotes, page, ask };
}

/** `count` companies with a page each, and for each the question "When was NAME founded?". */
export function generateCorpus(count: number): Corpus {
  const companies = Array.from({ length: count }, (_, index) => describe(index));
  return {
    pages: companies.map(({ page }) => page),
    questions: companies.map(({ facts, ask }) => ask('founded', `When was ${facts.name} founded?`)),
  };
}

/** Twelve companies and their towns, with questions of every set: `single`, `multi`, `foreign` and `none`. */
export function sampleCorpus(): Corpus {
  const { pages, questions } = generateCorpus(12);
  const companies = pages.map((_, index) => describe(index));
  for (const { facts, ask } of companies) {
    questions.push(ask('town', `Where does ${facts.name} have its headquarters?`));
    questions.push(ask('employees', `How many employees does ${facts.name} have?`));
  }

  for (const [index, town] of TOWNS.entries()) {
    const { facts, quotes, page } = describe(index);
    const quote = `${town} lies on the river ${RIVERS[index]}.`;
    const text = `${quote} A market is held on the green every week.\n\nIts stone bridge was rebuilt after a flood.`;
    pages.push({ id: `town-${index}`, title: town, lang: 'en', text });
    questions.push({
      id: `river-${index}`,
      set: 'multi',
      lang: 'en',
      question: `Which river runs past the headquarters of ${facts.name}?`,
      answers: [RIVERS[index] as string],
      evidence: [
        { page: page.id, quote: quotes.town },
        { page: `town-${index}`, quote },
      ],
    });
  }

  const quote = 'Die Glockengießerei Übelquell wurde 1874 gegründet.';
  const text = `${quote} Sie liefert Glocken für Schiffe und Türme.`;
  pages.push({ id: 'foundry', title: 'Glockengießerei Übelquell', lang: 'de', text });
  questions.push({
    id: 'foundry',
    set: 'foreign',
    lang: 'de',
    question: 'Wann wurde die Glockengießerei Übelquell gegründet?',
    answers: ['1874'],
    evidence: [{ page: 'foundry', quote }],
  });

  const unanswerable = ['When was Umbrafax Kites founded?', `Who designed the logo of ${company(0).name}?`];
  for (const [index, question] of unanswerable.entries()) {
    questions.push({ id: `none-${index}`, set: 'none', lang: 'en', question, answers: [], evidence: [] });
  }
  return { pages, questions };
}
