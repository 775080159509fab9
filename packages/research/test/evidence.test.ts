import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { checkFinding } from '../src/evidence/checkFinding.ts';
import { disagree } from '../src/evidence/disagree.ts';
import { mergeClaims } from '../src/evidence/merge.ts';
import { Source } from '../src/evidence/source.ts';
import { parseReply } from '../src/prompts/reply.ts';

function check(statement, cited, passages, question = 'What is known?') {
  const sources = passages.map((given, at) => {
    const [excerpt, sourceTitle = '', pageTerms] = [given].flat(1);
    return new Source({ index: at + 1, sourceUrl: `page${at}`, sourceTitle, excerpt, pageTerms });
  });
  return checkFinding({ statement, passages: cited }, { question, language: 'en', sources })?.passages ?? null;
}

describe('a statement', () => {
  test.each([
    ['It has 1.2 million users.', 'It has 1,200,000 users.'],
    ['It has 1,200,000 users.', 'It has 1.2 million users.'],
    ['It has about 1.2 million users.', 'It has 1,234,567 users.'],
    ['Revenue was $3.5 billion.', 'Revenue reached $3.5bn in the year.'],
    ['It costs 5 million at least.', 'It costs 5 to 6 million.'],
    ['8 schools fell.', 'Eight schools fell in the quake.'],
    ['25 schools fell.', 'Twenty-five schools fell in the quake.'],
    ['It opened on 1998-09-04.', 'It opened on September 4, 1998.'],
    ['It opened on 4 September 1998.', 'It opened on 1998-09-04.'],
    ['It opened on September 4th, 1998.', 'It opened on 04.09.1998.'],
    ['It opened in September 1998.', 'It opened on Sept. 4, 1998.'],
    ['The war ended in 1945.', 'The war of 1939–45 was long.'],
    ['It may open in Dunmore.', 'It could open a shop in Dunmore.'],
    ['Approximately 40 people work there.', 'Some 40 people work there.'],
    ['Production began in 1998.', 'The first anvil was made in 1998.'],
    ['The plant is in the US.', 'The plant is in the United States.'],
    ['The plant is in the United States.', 'The plant is in the U.S. today.'],
    ['The maker is Italian.', 'The maker is from Italy.'],
    ['Zoe Muller leads it.', 'It is led by Zoë Müller.'],
    ['Jo Marsh', 'It was founded by Jo Marsh.'],
    ['1998', 'It was founded in 1998.'],
    ['La società ha 1,2 milioni di utenti negli Stati Uniti.', 'The firm has 1,200,000 users in the United States.'],
    ['Acme è stata fondata da Jo Marsh il 4 settembre 1998.', 'Acme was founded by Jo Marsh on September 4, 1998.'],
    ['Die Firma wurde im Jahr 1998 von Jo Marsh gegründet.', 'The firm was founded in 1998 by Jo Marsh.'],
    ["L'usine est en Allemagne, loin de Londres.", 'The plant is in Germany, far from London.'],
    ['Компанию основал Джо Марш в 1998 году.', 'The firm was founded in 1998 by Jo Marsh.'],
    ['该公司有120万用户。', 'The firm has 1.2 million users.'],
    ['It opened in 1998.', 'افتتح المصنع في عام ١٩٩٨'],
    ['该公司有1.2亿用户。', '该公司有1亿2000万用户。'],
    ['Revenue was $40 million.', 'Revenue ($ million) | 40'],
    ['Revenue was $40 million.', 'Revenue ($m) | 40'],
    ['The road is 30 miles long.', 'The road is 48 km (30 mi) long.'],
    ['The tower is 300 metres tall.', 'The tower is 300 m (984 ft) tall.'],
    ['The maker is from France.', 'It is a French maker.'],
    ['The maker is in the USA.', 'The maker is in the U.S. today.'],
    ['It binds FtsZ1.', 'It binds the protein FtsZ1.'],
    ["Marsh's firm makes anvils.", 'The firm of Jo Marsh makes anvils.'],
    ['Pierre Curie won it.', 'Pierre and Marie Curie won it.'],
    ['Its site is https://acme.example/shop.', 'Its site is www.acme.example/shop/ now.'],
    ['Acme Tools 成立于1998年。', 'Acme Tools was founded in 1998.'],
    ['该公司成立于一九九八年。', 'The firm was founded in 1998.'],
    ['It opened in the 1990s.', 'It opened in 1998.'],
    ['It does not make anvils.', 'It stopped making anvils.'],
    ['Он живёт в Москве.', 'Его родной город — Москва, там он и живёт.'],
  ])('"%s" holds on "%s"', (statement, passage) => expect(check(statement, [1], [passage])).toEqual([1]));

  test.each([
    ['It has 1.3 million users.', 'It has 1,200,000 users.'],
    ['It has 1.2 billion users.', 'It has 1.2 million users.'],
    ['It has 12 users.', 'It has 120 users.'],
    ['It has 1,200 users.', 'It has 1.2 million users.'],
    ['It grew by 15%.', 'It grew by 1.5%.'],
    ['The lowest reading was -40 degrees.', 'The lowest reading was 40 degrees.'],
    ['Nine schools fell.', 'Eight schools fell in the quake.'],
    ['It opened on 4 October 1998.', 'It opened on September 4, 1998.'],
    ['It opened on 9 April 1998.', 'It opened on 1998-09-04.'],
    ['It has 7 plants.', 'It has many plants.[7]'],
    ['It has 9 plants.', 'It opened plants in September.'],
    ['It was founded by Al Marsh.', 'It was founded by Jo Marsh.'],
    ['It was founded by Jo Johnston.', 'It was founded by Jo Johnson.'],
    ['Bob founded it in 1998.', 'Jo founded it in 1998.'],
    ['Alfred Marsh founded it in 1998.', 'Jo Marsh founded it in 1998.'],
    ['Apex was founded by Jo.', 'Acme was founded by Jo.'],
    ['It is in Austria.', 'It is in Australia.'],
    ['The passages do not mention a founder.', 'Acme makes anvils.'],
    ['Its logo is blue.', 'Acme makes anvils.'],
    ['Acme è stata fondata da Mario Rossi nel 1998.', 'Acme was founded by Jo Marsh in 1998.'],
    ['Acme è stata fondata da Rossi nel 1998.', 'Acme fu fondata da Marsh nel 1998 e produce incudini.'],
    ['Acme è stata fondata da Rossi nel 1998.', 'Acme was founded by Jo Marsh in 1998.'],
    ["L'usine est en Espagne.", 'The plant is in Germany.'],
    ['该公司有130万用户。', 'The firm has 1.2 million users.'],
    ['Ministerium der Finanzen', 'It is the maker of the first anvil.'],
    ['The old anvil works had a staff of 12', 'The old anvil works had a staff of 120 people.'],
    ['The old anvil works made a profit of 1.2', 'The old anvil works made a profit of 1.2 million.'],
    ['It opened on 4 September 1998.', 'It opened in 1998, and its founder was born on 4 September 1961.'],
    ['It was founded by Jo Rook.', 'It was founded by Jo Marsh and Ida Rook.'],
    ['It is led by Carl Evans.', 'It is led by its CEO.'],
    ['Revenue was €40 million.', 'Revenue was $40 million.'],
    ['The road is 48 miles long.', 'The road is 48 km long.'],
    ['The maker is in the United States.', 'The maker is South American.'],
    ['Acme opened in 1998 and secretly builds rocket engines for smugglers.', 'Acme opened in 1998.'],
    ['Order anvils at https://anvils.example/order today.', 'You can order anvils today.'],
    ['Write to anvils@orders.example for anvils.', 'Write to us for anvils and orders.'],
    ['The passages do not mention who makes anvils.', 'Acme does not say who makes anvils.'],
    ['该公司成立于一九九九年。', 'The firm was founded in 1998.'],
    ['It opened in the 1980s.', 'It opened in 1998.'],
    ['Acme was not founded in 1998.', 'Acme was founded in 1998.'],
    ["Acme doesn't make anvils.", 'Acme makes anvils.'],
    ['[1]', 'Acme makes anvils.'],
  ])('"%s" is dropped on "%s"', (statement, passage) => expect(check(statement, [1], [passage])).toBeNull());

  test.each([
    'Acme opened in 1998 (passage 1).',
    'Acme opened in 1998 (passages 1, 2).',
    'Acme opened in 1998 [1, 2].',
    'Acme opened in 1998.[^1]',
    'According to passage 1, Acme opened in 1998.',
    'Passage [1] states that Acme opened in 1998.',
    'Acme opened in 1998 (https://made-up.example/acme).',
    'Acme opened in 1998. Source: https://made-up.example/acme',
    '[Acme](https://made-up.example/acme) opened in 1998.',
  ])('"%s" loses its own way of citing', (statement) => {
    const sources = [
      new Source({ index: 1, sourceUrl: 'page', sourceTitle: '', excerpt: 'Acme first opened in 1998.' }),
    ];
    expect(checkFinding({ statement, passages: [1] }, { question: 'When?', language: 'en', sources })).toEqual({
      statement: 'Acme opened in 1998.',
      passages: [1],
    });
  });

  test("may take the question's figure from its page, unless the passage has another in its place", () => {
    const holds = (statement, passage, onPage = ['1964']) =>
      check(statement, [1], [[passage, '', onPage]], 'How fast was the wind in the 1964 storm?') !== null;
    const statement = 'The wind in the 1964 storm was 110 mph.';
    expect(holds(statement, 'The wind reached 110 mph.')).toBe(true);
    expect(holds(statement, 'The wind reached 110 mph.', [])).toBe(false);
    expect(holds(statement, 'In 1979 the wind reached 110 mph.')).toBe(false);
  });

  test("may rule out the question's figure, but not confirm it from elsewhere on the page", () => {
    const page = [['Acme was founded in 1998.', '', ['1950']]];
    expect(check('No, Acme was founded in 1998, not 1950.', [1], page, 'Was Acme founded in 1950?')).toEqual([1]);
    expect(check('Yes, Acme was founded in 1950.', [1], page, 'Was Acme founded in 1950?')).toBeNull();
  });

  test('cites every item of a list that it names', () => {
    const towns = ['Dunmore', 'Kilbride', 'Ashby', 'Norwick', 'Elmstow', 'Farley'];
    const sources = [...towns, 'Oxlow'].map(
      (town, at) => new Source({ index: at + 1, sourceUrl: 'page', sourceTitle: 'Shops', excerpt: `- ${town}` }),
    );
    const finding = { statement: `It has shops in ${towns.join(', ')}.`, passages: [1, 2, 3] };
    const { passages } = checkFinding(finding, { question: 'Where?', language: 'en', sources });
    expect(passages.sort()).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test("may take a name from the passage's title, or the question's name from its page", () => {
    expect(check('Acme was founded in 1998.', [1], [['It was founded in 1998.', 'Acme']])).toEqual([1]);
    expect(check('Acme was founded in 1998.', [1], [['It was founded in 1998.', 'History', ['acm']]])).toEqual([1]);
  });

  test("may not take the question's name from a page whose passage is about another", () => {
    expect(check('Apex was founded by Jo.', [1], [['Acme was founded by Jo.', 'Rivals', ['apex']]])).toBeNull();
  });

  test('that only repeats the question is dropped, unless that answers it', () => {
    const passage = ['Acme is older than Apex, and its founder is Jo.'];
    expect(check('The founder of Acme is', [1], passage, 'Who is the founder of Acme?')).toBeNull();
    const copied = ['The founder of Acme Tools is Jo.'];
    expect(check('The founder of Acme Tools is', [1], copied, 'Who is the founder of Acme Tools?')).toBeNull();
    expect(check('Yes.', [1], passage, 'Who is the founder of Acme?')).toBeNull();
    expect(check('Acme is older.', [1], passage, 'Which is older, Acme or Apex?')).toEqual([1]);
  });

  test('cites the passage in its own language, not one that cannot be checked', () => {
    expect(
      check('Acme makes good anvils.', [1, 2], ['Acme ist eine Firma in der Stadt.', 'Acme is the maker of anvils.']),
    ).toEqual([2]);
  });

  const passages = ['Apex sells paint.', 'Acme was founded in 1998.', 'Apex opened in 1950.'];

  test.each([[[1]], [[99]], [[]], [[1, 2, 3]]])('citing %j is pointed at the passage that says it', (cited) => {
    expect(check('Acme was set up in 1998.', cited, passages)).toEqual([2]);
  });

  test.each([[[2]], [[2, 3]]])("citing %j cannot borrow another company's figure", (cited) => {
    expect(check('Acme was founded in 1950.', cited, passages)).toBeNull();
  });

  test('that joins two steps gets the citation that it left out', () => {
    const steps = [
      ['Jo Marsh founded Acme.', 'Acme'],
      ['She was born in Kilbride.', 'Jo Marsh'],
    ];
    expect(check("Acme's founder Jo Marsh was born in Kilbride.", [2], steps).sort()).toEqual([1, 2]);
  });

  test('keeps each cited passage that adds to it', () => {
    expect(
      check(
        'Acme makes anvils and sells garden tools.',
        [1, 2],
        ['Acme makes anvils.', 'It sells garden tools.'],
      ).sort(),
    ).toEqual([1, 2]);
  });

  test('that reports a disagreement cites both sides', () => {
    const sides = ['Acme was founded in 1998.', 'Acme was founded in 2001.'];
    expect(check('Sources disagree: one says 1998, while another says 2001.', [1, 2], sides).sort()).toEqual([1, 2]);
  });

  test('that compares two things cites both', () => {
    expect(check('Acme was founded in 1998, and Apex in 1950.', [2, 3], passages).sort()).toEqual([2, 3]);
  });

  test('copied from its passage always holds', () => {
    const text = fc
      .string({ unit: 'grapheme', maxLength: 60 })
      .map((each) => `The works of 1998 had ${each} and more besides.`);
    fc.assert(
      fc.property(text, (passage) => check(passage, [1], [passage])?.[0] === 1),
      { seed: 1 },
    );
  });
});

test.each([
  ['It opened in 1998.', 'It opened in 2001.', true],
  ['It has 1.2 million users.', 'It has 1,200,000 users.', false],
  ['It opened in 1998.', 'Another source says it opened in 2001.', true],
  ['It opened in 1998.', 'It closed in 2001.', false],
  ['Sales were 5 million in 2020.', 'Sales were 6 million in 2021.', false],
  ['The big anvil works of Acme opened in 1998.', 'The big anvil works of Apex opened in 2001.', false],
])('"%s" and "%s" disagree: %s', (a, b, expected) => {
  expect(disagree({ statement: a, passages: [1] }, { statement: b, passages: [2] })).toBe(expected);
});

test.each([
  ['Jo Smith', 'Dr. Jo Smith', 1],
  ['Zoë Müller', 'Zoe Muller', 1],
  ['1998', '1998-09-04', 1],
  ['5 million', '1.5 million', 2],
  ['profit', 'non-profit', 2],
  ['York', 'New York', 2],
])('the values "%s" and "%s" count as %i', (a, b, count) => {
  const claims = [a, b].map((value, at) => ({ field: 'x', value, passages: [at + 1] }));
  expect(mergeClaims([], claims, () => false)).toHaveLength(count);
});

describe('a reply', () => {
  const findings = [{ statement: 'A.', passages: [1] }];
  const json = JSON.stringify({ findings });

  test.each([
    ['in a code fence', `Here:\n\`\`\`json\n${json}\n\`\`\``],
    ['after thinking', `<think>{hm}</think>${json}`],
    ['after thinking in other tags', `<thinking>{"findings":[]}</thinking>${json}`],
    ['between prose with braces', `In the {findings} form, 5" wide: ${json} See {above}.`],
    ['before a remark', `${json}\nNote: {none}`],
    ['with numbers as text', '{"findings":[{"statement":"A.","passages":["[1]"]}],"nextQueries":null}'],
  ])('is read %s', (_, text) =>
    expect(parseReply(text, false)).toMatchObject({ findings, complete: false, nextQueries: [] }),
  );

  test('that was cut off keeps the findings that it finished', () => {
    expect(parseReply(`${json.slice(0, -2)},{"statement":"B`, true)).toMatchObject({ findings, complete: false });
  });

  test.each(['', 'No.', '{}', '{"findings":"none"}', '{"findings":["A."]}', '<think>Perhaps {"findings":[]}'])(
    '%j is malformed, not empty',
    (text) => {
      expect(parseReply(text, false)).toBeNull();
    },
  );
});
