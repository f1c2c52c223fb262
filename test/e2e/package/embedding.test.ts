import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { spawnProcess, projectRoot, createTempDirectory } from '../../support/processes.js';
import { startScriptedJev } from '../../support/service.js';

const cwd = createTempDirectory();
const modules = join(cwd, 'node_modules');
// Nest and pg are not installed, so loading either would fail.
const installed = [
  'zod',
  'yaml',
  'unbash',
  'picomatch',
  'csv-parse',
  'cockatiel',
  '@marcbachmann/cel-js',
  're2js',
  'big.js',
  'lru-cache',
  '@typesafe-ai/sdk',
  '@types/node',
];

beforeAll(() => {
  for (const path of ['package.json', 'dist', 'policies']) {
    cpSync(join(projectRoot, path), join(modules, 'standing', path), { recursive: true });
  }
  for (const name of installed) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(join(projectRoot, 'node_modules', name), join(modules, name));
  }
});

const runNode = (args, env) => spawnProcess(process.execPath, args, { cwd, env }).ended;

const programs = {
  guard: `import { Guard, verdictOf } from 'standing/guard';
    const verdict: 'allow' | 'ask' | 'deny' = verdictOf(new Guard().command('rm -rf /'));
    console.log(verdict);
    // @ts-expect-error
    void (() => new Guard().command(1));`,
  kernel: `import { loadPolicy, MemoryStanding } from 'standing/kernel';
    const standing = new MemoryStanding(loadPolicy('balanced'));
    const run = (command: string, scores?: Record<string, number>): string =>
      standing.decide({ agent_id: 'a', session_id: 's', tool: 'Bash', input: { command } }, scores).reason;
    const reasons = [run('frobnicate', {}), run('rm -rf /'), run('ls')];
    standing.restore('a');
    console.log(...reasons, run('frobnicate'));
    // @ts-expect-error
    void (() => standing.decide({ agent_id: 'a' }));`,
  record: `import { Guard, summarizeGuardReport } from 'standing/guard';
    import { fold, type LedgerEvent, loadPolicy, record } from 'standing/kernel';
    const context = { now: 0, policy: loadPolicy('balanced'), newId: () => crypto.randomUUID() };
    const call = { type: 'call', agent_id: 'a', session_id: 's', scope: 'shop', tool: 'Bash' } as const;
    const stored: LedgerEvent[] = [];
    for (const command of ['rm -rf /', 'ls']) {
      const guard = summarizeGuardReport(new Guard().command(command));
      const inputs = { guard, judgment: { status: 'off' } } as const;
      stored.push(...record(fold(stored), { ...call, ...inputs, id: command }, context).events);
    }
    console.log(...stored.map((event) => event.type === 'decision' && event.reason));`,
  tasks: `import { createAsk, decideTask } from 'standing/tasks';
    const ask = createAsk({ apiKey: process.env.TYPESAFE_API_KEY!, baseUrl: process.env.STANDING_JEV_URL! });
    const { action, provider } = await decideTask({ task: 'shell-guard', kind: 'bool', input: 'frobnicate' }, { ask });
    console.log(action, provider);
    // @ts-expect-error
    void (action === 'maybe');`,
};

it('gives a consumer the guard, the kernel and tasks, with types and without Nest or pg', async () => {
  const { jev, env } = await startScriptedJev();
  jev.score(() => ({ destroys_data: 0.95 }));
  const files = Object.entries(programs).map(([name, text]) => {
    writeFileSync(join(cwd, `${name}.mts`), text);
    return `${name}.mts`;
  });
  const tsc = join(projectRoot, 'node_modules', '@typescript', 'native', 'bin', 'tsc');
  const flags = ['--strict', '--module', 'nodenext', '--types', 'node'];
  expect(await runNode([tsc, ...flags, ...files])).toMatchObject({ code: 0, stdout: '' });
  for (const [name, stdout] of [
    ['guard', 'deny\n'],
    ['kernel', 'judge_unavailable breach authorization_suspended no_judge\n'],
    ['record', 'breach authorization_suspended\n'],
    ['tasks', 'deny jev\n'],
  ]) {
    expect(await runNode([`${name}.mjs`], env)).toEqual({ code: 0, stdout, stderr: '' });
  }
}, 120_000);

it.each([
  ['standing', 'CallRefusedError,StandingClient,StandingError'],
  ['standing/guard', 'Guard,summarizeGuardReport,verdictOf'],
  ['standing/kernel', 'MemoryStanding,fold,loadPolicy,record'],
  ['standing/tasks', 'createAsk,decideTask,loadTask'],
])('%s exports exactly its documented values', async (entry, names) => {
  const script = `console.log(Object.keys(await import('${entry}')).join())`;
  expect((await runNode(['--input-type=module', '-e', script])).stdout).toBe(`${names}\n`);
});
