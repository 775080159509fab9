import { Failure } from '@footnote/contract';
import { describe, expect, test } from '@jest/globals';
import { followUp } from '../src/stages/followUp.ts';
import { sessionFor, stating, urlOf, world } from './support/world.ts';

describe('a report', () => {
  const sections = {
    'When was Acme Tools founded?': stating({ '1998': 'Acme Tools was *founded* in 1998.' }),
    'How many people does Acme Tools employ?': stating({ '1,200': 'It employs 1,200 people.' }),
    'Who owns Acme Tools?': () => ({ findings: [] }),
  };
  const summary = stating({ '1998': 'Acme Tools dates from 1998.', '1,200': 'It has 9,000 staff.' });
  const replyWith = (plan) => (request) => {
    if (request.instructions.startsWith('Plan')) return { findings: [], nextQueries: plan };
    if (request.instructions.startsWith('Sum up')) return summary(request);
    return sections[/^Question: (.*)/m.exec(request.prompt)[1]](request);
  };

  test('researches each sub-question, and opens with a summary that is checked too', async () => {
    const session = await world({ reply: replyWith(Object.keys(sections)) }).ask('Profile of Acme Tools', {
      report: true,
    });
    expect(session.finalAnswer.split('\n\n')).toEqual([
      '# Profile of Acme Tools',
      '## Summary',
      'Acme Tools dates from 1998. [1]',
      '## When was Acme Tools founded?',
      '- Acme Tools was \\*founded\\* in 1998. [1]',
      '## How many people does Acme Tools employ?',
      '- It employs 1,200 people. [2]',
      '## Who owns Acme Tools?',
      'Not found.',
    ]);
    expect(session).toMatchObject({ outcome: 'partial', usage: { pages: 3 } });
    expect(session.iterations[0].queries).toEqual(Object.keys(sections));
  });

  test('a section that the model declines leaves the finished ones, and is not called not found', async () => {
    const working = replyWith(Object.keys(sections));
    const reply = (request) => {
      if (request.prompt.includes('Who owns')) throw new Failure('permanent', 'model_declined', 'Refused');
      return working(request);
    };
    const session = await world({ reply }).ask('Profile of Acme Tools', { report: true });
    expect(session).toMatchObject({ outcome: 'partial', errors: [{ code: 'model_declined' }] });
    expect(session.finalAnswer).toMatch(/1,200 people.*owns Acme Tools\?\n\nThe research was interrupted\.$/s);
  });

  test.each([
    ['transient', 'model_error'],
    ['transient', 'model_timeout'],
    ['permanent', 'model_request_refused'],
    ['permanent', 'model_key_refused'],
  ])('a model that fails halfway (%s, %s) fails the report, which a retry finishes', async (kind, code) => {
    const working = replyWith(Object.keys(sections));
    let isBroken = true;
    const reply = (request) => {
      if (isBroken && request.prompt.includes('Who owns')) throw new Failure(kind, code, 'Broken');
      return working(request);
    };
    const { runUntil, finish } = world({ reply });
    const begun = sessionFor('Profile of Acme Tools', { report: true, attempts: 3 });
    const read = await runUntil(begun, ({ stage, iterations }) => stage === 'llm' && iterations.length > 0);
    await expect(finish(read)).rejects.toMatchObject({ code });
    isBroken = false;
    expect((await finish(read)).finalAnswer).toMatch(/1,200 people.*owns Acme Tools\?\n\nNot found\.$/s);
  });

  test('with an empty plan, researches the question itself', async () => {
    const session = await world({ reply: replyWith([]) }).ask('When was Acme Tools founded?', { report: true });
    expect(session).toMatchObject({ outcome: 'answered', finalAnswer: expect.stringContaining('in 1998. [1]') });
  });

  test('with no model, is made of quotes', async () => {
    const session = await world({}).ask('When was Acme Tools founded?', { report: true });
    expect(session).toMatchObject({ answerMode: 'quotes', finalAnswer: expect.stringMatching(/^# .*“.*1998/s) });
  });
});

describe('a follow-up', () => {
  async function parentAnd(question, reply, options = {}) {
    const parent = await world({ reply: stating({ '1998': 'Jo Marsh founded Acme Tools.' }) }).ask(
      'Who founded Acme Tools?',
    );
    const { finish, log } = world({ search: () => [], reply });
    return { session: await finish(followUp(sessionFor(question, options), parent)), log };
  }

  test("draws on its parent's findings and pages, and writes only the supplement", async () => {
    const { session, log } = await parentAnd('Where was she born?', stating({ Kilbride: 'She was born in Kilbride.' }));
    expect(session).toMatchObject({
      outcome: 'answered',
      finalAnswer: 'She was born in Kilbride. [1]',
      citations: [{ sourceUrl: urlOf('marsh') }],
      usage: { pages: 0 },
    });
    expect(log.searches).toEqual(['Where was she born? founded Acme Tools']);
    expect(log.requests[0].prompt).toContain('Jo Marsh founded Acme Tools. (passage 1)');
  });

  test("can be answered from its parent's passage alone", async () => {
    const parent = await world({
      web: { one: { title: 'Acme', text: 'Jo Marsh founded Acme in 1998.' } },
      reply: stating({ Marsh: 'Jo Marsh did.' }),
    }).ask('Who founded Acme?');
    const web = { one: { title: 'Acme', text: 'Jo Marsh founded Acme in 1998.' } };
    const child = followUp(sessionFor('When was Acme founded?'), parent);

    expect((await world({ web, reply: stating({ '1998': 'In 1998.' }) }).finish(child)).finalAnswer).toBe(
      'In 1998. [1]',
    );
    expect((await world({ web }).finish(child)).finalAnswer).toBe('“Jo Marsh founded Acme in 1998.” [1]');
  });

  test('leaves out what its own choice of sites excludes', async () => {
    const { session, log } = await parentAnd('Where was she born?', () => ({ findings: [] }), {
      excludeDomains: ['example.test'],
    });
    expect([session.outcome, log.reads, log.requests]).toEqual(['not_found', [], []]);
  });
});
