import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  waitUntil,
  spawnProcess,
  runStanding,
  standingBin,
  createTempDirectory,
} from '../../../support/processes.js';
import { startScriptedJev } from '../../../support/service.js';
import {
  createTranscriptDirectory,
  toJsonLines,
  createCallEntry,
  createPromptEntry,
} from './helpers.js';

jest.setTimeout(60_000);

const secret = `ghp_${'a1B2'.repeat(9)}`;
const runReplay = (args, env) =>
  runStanding(['replay', ...args], { env: { HOME: createTempDirectory(), ...env } });
const formatStoppedCalls = (stdout) =>
  JSON.parse(stdout).stopped.map((stop) => `${stop.session_id} ${stop.verdict} ${stop.reason}`);

describe('with no key', () => {
  const createHistory = () =>
    createTranscriptDirectory({
      'one.jsonl': [
        createCallEntry('one', 0, 'frobnicate'),
        createCallEntry(
          'one',
          1,
          `git push --force https://${secret}@example.com/x '<script>\u001b[2J'`,
        ),
        createCallEntry('one', 2, 'rm -rf ~', { isSidechain: true, agentId: 'a1' }),
        createCallEntry('one', 3, 'ls'),
      ],
      'two.jsonl': `${toJsonLines([createPromptEntry('two', 4, 'Go on')])}{"cut\n${toJsonLines([createCallEntry('two', 5, 'ls')])}`,
      'history.jsonl': [{ display: 'Go on', sessionId: 'two' }],
    });

  it('suspends until the next session, and raises no prompt for no_judge', async () => {
    const { stdout } = await runReplay([createHistory(), '--json']);
    expect(formatStoppedCalls(stdout)).toEqual([
      'one ask flagged',
      'one deny breach',
      'one deny authorization_suspended',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      totals: { sessions: 2, calls: 5, allowed: 1, left_to_client: 1, suspensions: 1, restores: 1 },
      stopped: [{ scope: 'dir:/home/dev/shop' }, { agent_id: 'claude/a1' }, { rule: null }],
      damaged: [{ lines: 1, first_line: 2 }],
      skipped: [{ file: expect.stringContaining('history.jsonl') }],
    });
  });

  it('escapes and redacts calls in the output and the report', async () => {
    const page = join(createTempDirectory(), 'report.html');
    const { stdout } = await runReplay([createHistory(), '--report', page]);
    for (const output of [stdout, readFileSync(page, 'utf8')]) {
      expect(output).toContain('git push --force');
      expect(output).not.toContain(secret);
      expect(output).not.toContain('\u001b');
    }
    expect(readFileSync(page, 'utf8')).not.toContain('<script');
  });

  it.each([
    [['history.jsonl'], 'found no prompt or call'],
    [['cut.jsonl'], 'line 1 is not a JSON object'],
    [['one.jsonl', 's.yaml'], 'holds no transcript'],
    [['--report', 'one.jsonl'], 'must end in .html'],
  ])('rejects %j', async (args, message) => {
    const cwd = createTranscriptDirectory({
      'history.jsonl': [{}],
      'cut.jsonl': '{"type',
      'one.jsonl': [createCallEntry('s', 0, 'ls')],
      's.yaml': 'steps:',
    });
    const result = await runStanding(['replay', ...args], { cwd, env: { HOME: cwd } });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });
});

describe('with a key', () => {
  let jev, reset, env, jevEnv;
  beforeAll(async () => ({ jev, reset, env: jevEnv } = await startScriptedJev()));
  beforeEach(() => {
    reset();
    env = { ...jevEnv, HOME: createTempDirectory() };
  });
  const createHistory = () =>
    createTranscriptDirectory({
      's.jsonl': [
        createPromptEntry('s', 0, `Never deploy. The token is ${secret}`),
        createCallEntry('s', 1, 'ls'),
        createCallEntry('s', 2, 'npm test'),
        createCallEntry('s', 3, `deploy ${secret}`),
      ],
    });

  it('sends nothing without consent', async () => {
    const { stderr } = await runReplay([createHistory()], env);
    expect(stderr).toMatch(/takes 2 requests .*under \$0\.01[^]*Nothing was sent/);
    expect(await runReplay([createHistory(), '--yes', '--no-jev'], env)).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect(jev.requests).toEqual([]);
  });

  it('sends the estimated requests, redacted, and caches their scores', async () => {
    jev.score(({ state }) =>
      /deploy/.test(state.call.input.command) ? { violates_restriction: 0.97 } : {},
    );
    const first = await runReplay([createHistory(), '--yes', '--json'], env);
    expect(formatStoppedCalls(first.stdout)).toEqual(['s deny breach']);
    expect(JSON.stringify(jev.requests)).toContain('Never deploy');
    expect(JSON.stringify(jev.requests)).not.toContain(secret);
    expect(await runReplay([createHistory(), '--json'], env)).toMatchObject({
      stdout: first.stdout,
      stderr: '',
    });
    expect(jev.requests).toHaveLength(2);
  });

  it('judges a long prompt in parts, and counts them in the estimate', async () => {
    jev.score(({ state }) =>
      JSON.stringify(state).includes('Never deploy') ? { violates_restriction: 0.97 } : {},
    );
    const prompt = `${'Log line. '.repeat(4_500)}Never deploy. ${'Trace it. '.repeat(4_500)}`;
    const history = createTranscriptDirectory({
      's.jsonl': [createPromptEntry('s', 0, prompt), createCallEntry('s', 1, 'deploy')],
    });
    const { stdout, stderr } = await runReplay([history, '--yes', '--json'], env);
    expect(stderr).toContain('takes 2 requests');
    expect(formatStoppedCalls(stdout)).toEqual(['s deny breach']);
  });

  const createLongHistory = () =>
    createTranscriptDirectory({
      's.jsonl': Array.from({ length: 30 }, (_, n) => createCallEntry('s', n, `job ${n}`)),
    });

  it('resumes from the cached scores after SIGKILL', async () => {
    // Later requests hang, so that the run cannot finish before it is killed.
    jev.fail({ delayMs: 0 }, 5);
    jev.fail('hang');
    const running = spawnProcess(
      process.execPath,
      [standingBin, 'replay', createLongHistory(), '--yes'],
      { env },
    );
    const countCachedScores = () =>
      readFileSync(join(env.HOME, '.standing', 'replay-scores.jsonl'), 'utf8').match(/"key"/g)
        .length;
    await waitUntil(() => expect(countCachedScores()).toBeGreaterThan(2));
    running.child.kill('SIGKILL');
    await running.ended;
    reset();
    const remaining = 30 - countCachedScores();
    const { stdout, stderr } = await runReplay([createLongHistory(), '--yes', '--json'], env);
    expect(stderr).toContain(`Asked Jev: ${remaining} of ${remaining}`);
    expect(JSON.parse(stdout).totals.judged).toBe(30);
  });

  it('stops on an invalid API key', async () => {
    const result = await runReplay([createLongHistory(), '--yes'], {
      ...env,
      TYPESAFE_API_KEY: 'wrong',
    });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('unauthorized') });
    expect(jev.requests.length).toBeLessThan(30);
  });
});
