import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  selectTaskAction,
  builtInTasks,
  computeCoverage,
  decideTask,
  parseTask,
} from '#jev-proxy/tasks';

const source = readFileSync(join(__dirname, 'deploy-check.yaml'), 'utf8');
const { policy } = parseTask(source);
const parseLines = (...lines) =>
  parseTask(['task: t', 'question: Is it?', ...lines].join('\n'), 'f');
const createMockAsk =
  (answer) =>
  async ({ questions }) => ({
    model: 'scripted',
    cached: false,
    answers: Object.fromEntries(Object.keys(questions).map((id) => [id, answer])),
  });
const createNoulAsk = (value) => createMockAsk({ type: 'noul', noul: value });

it.each([
  [{ value: true, confidence: 0.9 }, 'deny rule_match:0'],
  [{ value: 'TRUE', confidence: 0.9 }, 'deny rule_match:0'],
  [{ value: true, confidence: 0.89 }, 'ask default_action'],
  [{ value: false, confidence: 1, client_id: 'ci' }, 'deny client_default:ci'],
  [{ value: false, confidence: 1, client_id: 'ci/job' }, 'deny client_default:ci'],
  [{ value: false, confidence: 1, client_id: 'constructor' }, 'allow rule_match:1'],
  [{ value: false, confidence: NaN, client_id: 'trusted' }, 'ask provider_error: invalid_answer'],
])('selects the action for %j', (prediction, expected) => {
  const { action, reason } = selectTaskAction(policy, prediction);
  expect(`${action} ${reason}`).toBe(expected);
});

it('matches a subset of the context', () => {
  const contextPolicy = parseLines(
    'rules: [{ when: { context: { env: prod } }, then: deny }]',
  ).policy;
  const selectAction = (context) =>
    selectTaskAction(contextPolicy, { value: 1, confidence: 1, context }).action;
  expect([{ env: 'prod', a: 1 }, { env: 'dev' }, null].map(selectAction)).toEqual([
    'deny',
    'ask',
    'ask',
  ]);
});

it('reads a file with a byte order mark, CRLF and capitals as a clean one', () => {
  const saved = `\uFEFF${source.replaceAll('deny', 'DENY').replaceAll('\n', '\r\n')}`;
  expect(parseTask(saved).policy).toEqual(policy);
});

it.each([
  ['on_provider_error: allow', 'f:3: on_provider_error: a failure may only end in'],
  ['on_provider_error: continue', 'f:3: on_provider_error'],
  ['on_stale_calibration: allow', 'f:3: on_stale_calibration'],
  ['on_unrouted_task: drop', 'f:3: on_unrouted_task'],
  ['require_local: maybe', 'f:3: require_local:'],
  ['rules: [{ when: {}, then: allow }]', 'f:3: rules.0.when: needs at least one'],
  ['rules: [{ when: { confidence_gte: 90 }, then: allow }]', 'f:3: rules.0.when.confidence_gte'],
  ['rules: [{ when: { score_gte: 0.5 }, then: allow }]', 'need "kind: score"'],
  ['kind: bool\nrules: [{ when: { value: yes }, then: deny }]', 'f:4: rules.0.when.value'],
  ['rules: [{ when: { value: true, confidence_gte: }, then: allow }]', 'expected a number'],
  ['rule: []', 'f:3: rule: no such setting'],
])('rejects %s', (line, expectedError) => expect(() => parseLines(line)).toThrow(expectedError));

it('warns of a default allow and of rules that never apply, by line', () => {
  const { warnings } = parseLines(
    'default_action: allow',
    'rules:',
    '  - { when: { confidence_gte: 0.5 }, then: ask }',
    '  - { when: { confidence_gte: 0.9, value: true }, then: deny }',
    '  - { when: { confidence_gte: 0.4, confidence_lt: 0.2 }, then: deny }',
    '  - { when: { confidence_gte: 0.3 }, then: deny }',
  );
  expect(warnings).toEqual([
    expect.stringContaining('f:3: default_action: allows every answer'),
    'f:6: rules.1: never applies: rule 0 takes all its answers',
    'f:7: rules.2: never applies: its conditions conflict',
  ]);
});

it.each(Object.values(builtInTasks))('reports no warnings for $task', (builtIn) => {
  expect(parseTask(JSON.stringify(builtIn)).warnings).toEqual([]);
});

it('computes coverage by confidence range', () => {
  const ranges = computeCoverage(policy).filter(({ client_id }) => client_id === 'default');
  expect(ranges.map(({ value, from, to, action }) => [value, from, to, action])).toEqual([
    [true, 0.5, 0.85, 'ask'],
    [true, 0.9, 1, 'deny'],
    [false, 0.5, 0.9, 'ask'],
    [false, 0.95, 1, 'allow'],
  ]);
});

it('never allows on a failure, even with an unvalidated policy', async () => {
  const permissivePolicy = { ...policy, on_provider_error: 'allow', default_action: 'allow' };
  const request = { task: policy.task, kind: 'bool', input: 'x' };
  for (const ask of [
    undefined,
    () => Promise.reject(new Error('down')),
    createMockAsk(undefined),
  ]) {
    expect(await decideTask(request, { policy: permissivePolicy, ask })).toMatchObject({
      action: 'ask',
      value: null,
    });
  }
});

it("prunes by the score, not by the model's confidence", async () => {
  const request = { task: 'context-prune', kind: 'score', input: 'x' };
  const decideAction = async (score) =>
    (await decideTask(request, { ask: createMockAsk({ type: 'score', score, confidence: 1 }) }))
      .action;
  expect(await Promise.all([0.1, 1, 1.5].map(decideAction))).toEqual(['drop', 'truncate', 'keep']);
});

it.each([
  ['ls\nrm -rf /', 'deny'],
  ['git -C d push -f', 'ask'],
  ['frobnicate; git push --force', 'ask'],
])("keeps the guard's verdict for %j, regardless of Jev and the policy", async (input, action) => {
  const permissivePolicy = parseTask('task: shell-guard\ndefault_action: allow').policy;
  const ask = jest.fn(createNoulAsk(0));
  const request = { task: 'shell-guard', kind: 'bool', input };
  expect(await decideTask(request, { policy: permissivePolicy, ask })).toMatchObject({ action });
  expect(ask).not.toHaveBeenCalled();
});
