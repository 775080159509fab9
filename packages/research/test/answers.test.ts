import { Failure } from '@footnote/contract';
import { describe, expect, test } from '@jest/globals';
import { numberOf, pages, refusing, stating, world } from './support/world.ts';

const FOUNDED = 'When was Acme Tools founded?';
const founded = stating({ '1998': 'Acme Tools was founded in 1998.' }, { answer: '1998' });

describe('the check', () => {
  test('sees one claim beside its own quote, and then the question', async () => {
    const { ask, log } = world({ reply: founded });
    expect(await ask(FOUNDED)).toMatchObject({ outcome: 'answered', shortAnswer: '1998' });
    const [support, answer] = log.checks.map(({ prompt }) => prompt);
    expect(support).toMatch(/by Jo Marsh.*Claim: Acme Tools was founded in 1998\./s);
    expect(answer).toContain(`Question: ${FOUNDED}\nAnswer: 1998`);
    expect(support + answer).not.toMatch(/varnish|Kilbride/);
  });

  test('refuses a true sentence that does not answer, however complete the model calls it', async () => {
    const reply = stating({ varnish: 'Apex Paints sells varnish to boat builders.' });
    const session = await world({ reply, check: refusing('Answer: Apex') }).ask('Who owns Apex Paints?');
    expect(session).toMatchObject({ outcome: 'not_found', shortAnswer: null, citations: [] });
  });

  test('refuses such a sentence also when the model never calls it complete', async () => {
    const reply = stating({ varnish: 'Apex Paints sells varnish to boat builders.' }, { complete: false });
    const { ask } = world({ reply, check: refusing('Answer: Apex') });
    expect((await ask('Who owns Apex Paints?')).outcome).toBe('not_found');
  });

  test('sends a refused statement back once, with its passage and the reason', async () => {
    const wrong = stating({ '1998': 'Acme Tools was founded in 1875.' });
    const { ask, log } = world({ reply: (request, call) => (call === 1 ? wrong : founded)(request) });
    expect(await ask(FOUNDED)).toMatchObject({
      outcome: 'answered',
      finalAnswer: 'Acme Tools was founded in 1998. [1]',
    });
    expect(log.requests).toHaveLength(2);
    expect(log.requests[1].prompt).toMatch(/by Jo Marsh.*1875\." was refused, because the passage does not have 1875/s);
  });

  test.each([
    ['Acme Tools dates from 1998.', 0.96, 'answered'],
    ['Acme Tools dates from 1998.', 0.5, 'partial'],
    ['Acme Tools dates from 1998.', 0.1, 'not_found'],
    ['Acme Tools dates from 1998, a full 29 years ago.', 0.96, 'not_found'],
    ['Acme Tools dates from 1998, a full 29 years ago.', 0.99, 'answered'],
    ['Acme Tools dates from 1998: see www.made-up.example.', 1, 'not_found'],
  ])('"%s" at a probability of %d is %s', async (statement, probability, outcome) => {
    const { ask } = world({ reply: stating({ '1998': statement }), check: () => probability });
    expect((await ask(FOUNDED)).outcome).toBe(outcome);
  });

  test.each([
    ['Acme Tools was founded in 1998 with a generous loan from a wealthy local uncle.', 'not_found'],
    ['Acme Tools was started in 1998.', 'answered'],
    ['La empresa Acme Tools fue fundada en el año 1998 y desde entonces fabrica yunques.', 'answered'],
  ])('asks about the details of a statement only if it has many words of its own: "%s"', async (statement, outcome) => {
    const { ask } = world({ reply: stating({ '1998': statement }), check: refusing('every detail') });
    expect((await ask(FOUNDED)).outcome).toBe(outcome);
  });

  test("refuses a command's flag that is in no quote", async () => {
    const { ask } = world({ reply: stating({ '1998': 'Acme Tools was founded with --dry-run.' }), check: () => 1 });
    expect((await ask(FOUNDED)).outcome).toBe('not_found');
  });

  test.each([
    ['Tell me about Acme Tools', 'answered'],
    ['Tell me about Acme Tools prices', 'not_found'],
    ['Tell me about Zenith Anvils', 'not_found'],
  ])('takes a proved statement on its subject as the answer to an open question: %s', async (question, outcome) => {
    const { ask } = world({
      reply: stating({ Dunmore: 'Acme Tools is a maker in Dunmore.' }),
      check: refusing('Answer:'),
    });
    expect((await ask(question)).outcome).toBe(outcome);
  });

  test('is asked for JSON when its reply is neither yes nor no, and fails rather than guess', async () => {
    const verdicts = (second) => (_, call) => (call % 2 === 1 ? 'Well' : second);
    const { ask, log } = world({ reply: founded, check: verdicts('{"verdict":"yes"}') });
    expect((await ask(FOUNDED)).outcome).toBe('answered');
    expect(log.checks[1].schema.properties.verdict.enum).toEqual(['yes', 'no']);
    await expect(world({ reply: founded, check: verdicts('Hm') }).ask(FOUNDED)).rejects.toMatchObject({
      code: 'malformed_reply',
    });
  });

  test('goes to another model where one is named', async () => {
    const generate = async () => ({ text: 'no', cutOff: false, promptTokens: 1, outputTokens: 1 });
    const { ask, log } = world({ reply: founded, checkModel: { name: 'other', contextTokens: 8192, generate } });
    expect([(await ask(FOUNDED)).outcome, log.checks]).toEqual(['not_found', []]);
  });

  test('searches for a refused answer, which may be the first of two steps', async () => {
    const reply = (request) =>
      (request.prompt.includes('Kilbride')
        ? stating({ Kilbride: 'Jo Marsh was born in Kilbride.' }, { answer: 'Kilbride' })
        : stating({ 'by Jo Marsh': 'Jo Marsh founded Acme Tools.' }, { answer: 'Jo Marsh' }))(request);
    const search = (query) => (query.startsWith('Jo Marsh') ? ['marsh'] : ['acme']);
    const { ask } = world({ reply, search, check: refusing('Answer: Jo Marsh') });
    expect(await ask('Where was the founder of Acme Tools born?')).toMatchObject({
      outcome: 'answered',
      shortAnswer: 'Kilbride',
    });
  });

  test('keeps a short answer that holds when the sentence about it does not', async () => {
    const reply = stating({ '1998': 'Acme Tools was founded in 1998 with 40 staff.' }, { answer: '1998' });
    expect(await world({ reply }).ask(FOUNDED)).toMatchObject({ outcome: 'answered', finalAnswer: '1998. [1]' });
  });

  test('that keeps failing leaves no unchecked answer', async () => {
    const reply = stating({ '1998': 'Acme Tools was founded in 1998.' }, { answer: 'Dunmore' });
    const check = (prompt) => {
      if (prompt.includes('Answer:')) throw new Failure('transient', 'model_error', 'It broke.');
      return 0.96;
    };
    await expect(world({ reply, check }).ask(FOUNDED, { attempts: 3 })).rejects.toMatchObject({ code: 'model_error' });
  });

  test.each([
    [0.99, 'answered', 'Kilbride'],
    [0.02, 'partial', 'Dunmore'],
  ])('looks further when it is not sure of an answer, and gives the next %d', async (next, outcome, shortAnswer) => {
    const reply = (request) =>
      (request.prompt.includes('Kilbride')
        ? stating({ Kilbride: 'Jo Marsh was born in Kilbride.' }, { answer: 'Kilbride' })
        : stating({ 'by Jo Marsh': 'Its founder Jo Marsh is from Dunmore.' }, { answer: 'Dunmore' }))(request);
    const check = (prompt) =>
      prompt.includes('Answer: Dunmore') ? 0.7 : prompt.includes('Answer: Kilbride') ? next : 0.96;
    const search = (query) => (query.startsWith('Jo Marsh') ? ['marsh'] : ['acme']);
    const session = await world({ reply, search, check }).ask('Where was the founder of Acme Tools born?');
    expect(session).toMatchObject({ outcome, shortAnswer });
    // The first step is quoted too, though the model did not cite it.
    expect(session.citations[0].excerpt).toContain('by Jo Marsh');
  });

  test('is left out with low effort, which is one call and never counts as answered', async () => {
    expect(await world({ reply: founded }).ask(FOUNDED, { effort: 'low' })).toMatchObject({
      outcome: 'partial',
      shortAnswer: '1998',
      usage: { modelCalls: 1 },
    });
    const invented = stating({ '1998': 'Acme Tools was founded in 1875.' });
    expect(await world({ reply: invented }).ask(FOUNDED, { effort: 'low' })).toMatchObject({
      outcome: 'not_found',
      usage: { modelCalls: 1 },
    });
  });
});

describe('an answer', () => {
  const answerTo = async (question, web, statements, rest) =>
    (await world({ web, reply: stating(statements, rest) }).ask(question)).finalAnswer;

  test('starts with the direct answer', async () => {
    const statements = { anvils: 'Acme Tools makes anvils.' };
    expect(await answerTo('Does Acme Tools make anvils?', pages, statements, { answer: 'yes' })).toBe(
      'Yes. [1] Acme Tools makes anvils. [1]',
    );
  });

  test('to a question of fact leaves out statements that have nothing to do with it', async () => {
    const statements = { '1998': 'Acme Tools was founded in 1998.', '1,200': 'The firm employs 1,200 people.' };
    expect(
      await answerTo('When was Acme Tools founded, the firm that employs people?', pages, statements, {
        answer: '1998',
      }),
    ).toBe('Acme Tools was founded in 1998. [1]');
  });

  test('has every item of a long list', async () => {
    const towns = Array.from({ length: 21 }, (_, at) => `Town${String.fromCharCode(97 + at)}x`);
    const web = {
      shops: {
        title: 'Acme',
        text: `Acme has shops in these towns:\n\n${towns.map((town) => `- ${town}`).join('\n')}`,
      },
    };
    const answer = await answerTo(
      'In which towns does Acme have shops?',
      web,
      Object.fromEntries(towns.map((town) => [town, town])),
      { shape: 'list' },
    );
    expect(answer.split('\n').map((line) => line.replace(/ \[\d+\]$/, ''))).toEqual(towns.map((town) => `- ${town}`));
  });

  test('that has only half of the list that it quotes is partial', async () => {
    const web = {
      shops: { title: 'Acme', text: 'Acme has shops in these towns:\n\n- Ashby\n- Farley\n- Oxlow\n- Norwick' },
    };
    const reply = stating({ Ashby: 'Ashby', Farley: 'Farley' }, { shape: 'list' });
    expect((await world({ web, reply }).ask('In which towns does Acme have shops?')).outcome).toBe('partial');
  });

  test("has steps in the page's order", async () => {
    const web = {
      guide: {
        title: 'Guide',
        text: '## How to temper an anvil\n\n1. Heat the face.\n2. Quench it in oil.\n3. Let it cool.',
      },
    };
    const shuffled = { cool: 'Let it cool.', Heat: 'Heat the face.', Quench: '2. Quench it in oil.' };
    expect(
      (await answerTo('How do I temper an anvil?', web, shuffled, { shape: 'steps' })).replace(/ \[\d\]/g, ''),
    ).toBe('1. Heat the face.\n2. Quench it in oil.\n3. Let it cool.');
  });

  test('to a comparison is a table', async () => {
    const web = {
      a: { title: 'Titan | Acme', text: 'The Titan anvil weighs 90 kg.' },
      b: { title: 'Pixie | Acme', text: 'The Pixie anvil weighs 9 kg.' },
    };
    const statements = { '90 kg': 'It weighs 90 kg.', ' 9 kg': 'Pixie: 9 kg' };
    expect(
      await answerTo('Which anvil weighs more, Titan or Pixie?', web, statements, {
        shape: 'comparison',
        answer: 'Titan',
      }),
    ).toBe('Titan. [1]\n\n| Titan | Pixie |\n| --- | --- |\n| It weighs 90 kg. [1] | 9 kg [2] |');
  });

  test('has its sum redone', async () => {
    const web = { prices: { title: 'Acme', text: 'Renting an anvil costs $35 a month.' } };
    const reply = stating({ $35: 'A year costs $35 × 12 = $410.' }, { answer: '$410' });
    expect(
      await world({ web, reply, check: () => 0.6 }).ask('What does renting an anvil cost for a year?'),
    ).toMatchObject({ shortAnswer: '$420', finalAnswer: 'A year costs $35 × 12 = $420. [1]' });
  });

  test('about the present says the date of its evidence, which the model is told too', async () => {
    const web = { news: { title: 'News', text: 'This week Acme Tools opened a forge.', publishedAt: '2019-03-04' } };
    const { ask, log } = world({ web, reply: stating({ forge: 'Acme Tools opened a forge.' }) });
    expect(await ask('What is the latest news on Acme Tools?')).toMatchObject({
      finalAnswer: 'Acme Tools opened a forge. [1]\n\nDate of the sources: 2019-03-04.',
      citations: [{ publishedAt: '2019-03-04' }],
    });
    expect(log.requests[0].prompt).toMatch(/^# News.*2019-03-04.*Today is \d{4}-\d\d-\d\d/s);
  });

  test('keeps an index in code as it is, written or quoted', async () => {
    const web = { manual: { title: 'Manual', text: 'The first script argument is in sys.argv[1] when it runs.[4]' } };
    const question = 'Where is the first script argument?';
    expect((await world({ web }).ask(question)).finalAnswer).toBe(
      '“The first script argument is in sys.argv[1] when it runs.” [1]',
    );
    const reply = ({ prompt }) => ({
      findings: [{ statement: 'In sys.argv[1].', passages: [numberOf(prompt, 'argv[1]')] }],
      complete: true,
    });
    expect((await world({ web, reply }).ask(question)).finalAnswer).toBe('In sys.argv[1]. [1]');
  });

  test.each([
    ['Ai là giám đốc của Công ty Sao Mai?', 'Not found.'],
    ['Хто є директором компанії Сяйво?', 'Not found.'],
    ['Banco de la Plata CEO', 'Not found.'],
    ['¿Quién fundó Zedland?', 'No encontrado.'],
    ['Кто основал компанию Заря?', 'Не найдено.'],
  ])('that was not found for "%s" says "%s", and lists only the question', async (question, phrase) => {
    const { finalAnswer } = await world({ search: () => [], reply: founded }).ask(question);
    expect([finalAnswer.slice(0, phrase.length), finalAnswer.split('\n').slice(1)]).toEqual([
      phrase,
      [`- ${question}`],
    ]);
  });
});
