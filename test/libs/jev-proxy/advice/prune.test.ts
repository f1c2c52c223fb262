import * as fc from 'fast-check';
import { inferGoal, pruneTurns, pruneInBatches } from '#jev-proxy/advice';
import { createAsk } from '#jev';
import { builtInTasks } from '#jev-proxy/tasks';
import { startScriptedJev } from '../../../support/service.js';
import {
  createAgentTurn,
  scoreByMarker,
  createToolCalls,
  generateLines,
  createToolResult,
  createToolReply,
  createToolUse,
  createUserTurn,
} from './support.js';

const goal = 'Fix the login test';
let jev, context;
beforeAll(async () => ({ jev } = await startScriptedJev()));
beforeEach(() => {
  jev.reset();
  jev.score(scoreByMarker);
  const ask = createAsk({ apiKey: jev.apiKey, baseUrl: jev.url, deadlineMs: 30_000 });
  context = { ask, policy: builtInTasks['context-prune'] };
});
const runPrune = (turns, signal?) => pruneTurns(context, { turns, goal }, signal);
const formatDecisions = (reply) =>
  reply.pruned_turns.map(({ action, reason }) => `${action} ${reason}`);

it('selects the action by relevance score, not by confidence', async () => {
  const turns = [
    createAgentTurn('NEEDED'),
    createAgentTurn(`BACKGROUND\n${generateLines(99)}`),
    createAgentTurn('chatter'),
  ];
  const reply = await runPrune(turns);
  expect(reply.pruned_turns.map((one) => one.relevance_score)).toEqual([1, 0.5, 0]);
  expect(formatDecisions(reply)).toEqual(['keep scored', 'truncate scored', 'drop scored']);
  const all = turns[1].content.split('\n');
  const content = [...all.slice(0, 15), '[cut: 70 lines]', ...all.slice(-15)].join('\n');
  expect(reply.turns).toEqual([turns[0], { ...createAgentTurn(content), _pruned: 'truncated' }]);
  const [before, after] = [turns, reply.turns].map((some) =>
    Math.round(some.map((turn) => JSON.stringify(turn)).join('').length / 3.8),
  );
  expect(reply.tokens).toEqual({ before, after, saved: before - after });
  expect(jev.requests).toHaveLength(1);
});

it('keeps turns with user, system and unknown roles, and does not send them to Jev', async () => {
  const roles = ['user', 'User', 'system', 'developer', 'human', 'operator'];
  const turns = roles.map((role) => ({ role, content: generateLines(500) }));
  expect((await runPrune(turns)).turns).toEqual(turns);
  expect(jev.requests).toEqual([]);
});

it('scores every chunk of a long turn', async () => {
  const turns = [createAgentTurn(`${generateLines(20_000, '語語語語語')} NEEDED`)];
  expect(await runPrune(turns)).toMatchObject({ turns, pruned_turns: [{ relevance_score: 1 }] });
  expect(jev.requests.reduce((sum, { text }) => sum + text.split('語').length - 1, 0)).toBe(1e5);
});

it('keeps a turn if scoring fails for one of its chunks', async () => {
  jev.fail('firewall', 1);
  const reply = await runPrune([createAgentTurn(generateLines(20_000))]);
  expect([formatDecisions(reply), reply.failure]).toEqual([['keep not_judged'], 'refused']);
});

it('keeps turns with media or without content', async () => {
  const image = [{ type: 'image', source: { data: 'AAAA' } }];
  const turns = [
    createToolUse('a'),
    createToolResult('a', image),
    { role: 'model', parts: [{ text: 'x' }] },
  ];
  expect(formatDecisions(await runPrune(turns))).toEqual([
    'keep paired',
    'keep not_judged',
    'keep not_judged',
  ]);
});

it('redacts secrets in requests, also across chunk boundaries, but not in the result', async () => {
  const secret = `ghp_${'aB3d'.repeat(9)}`;
  const turns = [createAgentTurn(`NEEDED ${'x'.repeat(11_970)} ${secret} more`)];
  expect((await runPrune(turns)).turns).toEqual(turns);
  expect(jev.requests.map(({ text }) => text).join()).not.toContain('aB3d');
});

it.each([
  ['Anthropic', createToolUse, createToolResult],
  ['OpenAI', createToolCalls, createToolReply],
])('keeps or drops a call with its result: %s', async (_, call, answer) => {
  const turns = [call('a'), answer('a', 'NEEDED'), call('a'), answer('a', 'noise'), call('b')];
  expect((await runPrune(turns)).turns).toEqual([turns[0], turns[1], turns[4]]);
});

it('keeps a turn that has both user text and a tool result', async () => {
  const mixed = createUserTurn([
    ...createToolResult('a', 'noise').content,
    { type: 'text', text: 'Never push' },
  ]);
  expect(formatDecisions(await runPrune([createToolUse('a'), mixed]))).toEqual([
    'keep paired',
    'keep protected',
  ]);
});

it('never truncates tool arguments or signed thinking blocks', async () => {
  const thinking = {
    type: 'thinking',
    thinking: `BACKGROUND ${generateLines(99)}`,
    signature: 's',
  };
  const turns = [
    createAgentTurn([thinking, ...createToolUse('a', generateLines(99)).content]),
    createToolResult('a', generateLines(99)),
  ];
  const reply = await runPrune(turns);
  expect(reply.turns[0]).toEqual(turns[0]);
  expect(reply.turns[1].content[0].content).toContain('[cut: 69 lines]');
});

it('keeps each call with all its results, for any order and scores', async () => {
  const marker = fc.constantFrom('NEEDED', 'BACKGROUND', 'noise', 'noise');
  const round = fc.array(fc.tuple(marker, fc.nat(9)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.array(round, { maxLength: 6 }), async (rounds) => {
    const positioned = rounds.flatMap((results, n) => [
      { at: n, turn: createToolCalls(...results.map((_, k) => `${n}.${k}`)) },
      ...results.map(([text, delay], k) => ({
        at: n + delay,
        turn: createToolReply(`${n}.${k}`, text),
      })),
    ]);
    const { turns } = await runPrune(
      positioned.sort((a, b) => a.at - b.at).map(({ turn }) => turn),
    );
    const expectedIds = rounds.flatMap((results, n) =>
      results.some(([text]) => text !== 'noise') ? results.map((_, k) => `${n}.${k}`) : [],
    );
    expect(turns.flatMap((turn) => turn.tool_calls ?? []).map(({ id }) => id)).toEqual(expectedIds);
    expect(turns.flatMap((turn) => turn.tool_call_id ?? []).sort()).toEqual(expectedIds);
  });
  await fc.assert(property, { seed: 6, numRuns: 40 });
});

const manyTurns = Array.from({ length: 640 }, (_, index) => createAgentTurn(`turn ${index}`));

it('sends 32 turns per request, with at most 4 concurrent requests', async () => {
  let [inFlight, maxInFlight] = [0, 0];
  const { ask } = context;
  context.ask = (request) => {
    maxInFlight = Math.max(maxInFlight, ++inFlight);
    return ask(request).finally(() => inFlight--);
  };
  expect(await runPrune(manyTurns)).toMatchObject({ requests: 20, turns: [] });
  expect(maxInFlight).toBe(4);
});

it('stops sending requests after consecutive failures or an abort', async () => {
  jev.fail('unauthorized');
  expect(await runPrune(manyTurns)).toMatchObject({ failure: 'unauthorized', turns: manyTurns });
  expect(jev.requests.length).toBeLessThan(12);
  const delay = await runPrune(manyTurns, AbortSignal.abort());
  expect(delay).toMatchObject({ failure: 'timeout', requests: 0, turns: manyTurns });
});

it('gives the same result in batches, and keeps an exchange above the body limit', async () => {
  const turns = Array.from({ length: 24 }, (_, index) => [
    createToolUse(`c${index}`),
    createToolResult(
      `c${index}`,
      `${['NEEDED', 'BACKGROUND', ''][index % 3]} ${'word '.repeat(20_000)}`,
    ),
  ]).flat();
  const huge = createAgentTurn('x'.repeat(9 * 2 ** 20));
  let batchCount = 0;
  const sendBatch = (request) => (batchCount++, pruneTurns(context, request));
  const reply = await pruneInBatches(sendBatch, { turns: [...turns, huge], goal });
  expect(reply.turns).toEqual([...(await runPrune(turns)).turns, huge]);
  expect([batchCount, formatDecisions(reply).at(-1)]).toEqual([2, 'keep not_judged']);
});

it('infers the goal from user messages only', () => {
  const messages = ['<command-name>/clear</command-name>', 'one', 'two', 'three', 'four'].map(
    createUserTurn,
  );
  const turns = [
    ...messages,
    createToolResult('a', 'output'),
    createUserTurn([{ type: 'text', text: 'five' }]),
  ];
  expect(inferGoal(turns)).toBe('one\nthree\nfour\nfive');
});
