import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { CallRefusedError, StandingClient } from '#client';
import { spawnProcess, projectRoot, createTempDirectory } from '../../support/processes.js';
import {
  breachScores,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';
import { startHttpServer } from './http.js';

let service, scripted, client, session;
beforeAll(async () => {
  scripted = await startScriptedJev();
  service = await startService(scripted.env);
  client = new StandingClient({ url: service.url, key: service.adminKey });
});
beforeEach(() => {
  scripted.reset();
  session = {
    agent_id: createUniqueName(),
    session_id: 's1',
    task: 'Fix the test',
    tool: 'deploy',
  };
});

const listOutcomes = async (agent) => (await service.events(agent)).flatMap((e) => e.outcome ?? []);
const heldInput = { scores: { destructive: 0.9 } };

describe('govern', () => {
  it('runs a tool with the decided input, even if the caller mutates it later', async () => {
    const input = { to: { name: 'staging' }, at: new Date(0) };
    const running = client.govern((given, extra) => [given, extra], session)(input, 'context');
    input.to.name = 'production';
    expect(await running).toEqual([{ to: { name: 'staging' }, at: new Date(0) }, 'context']);
    expect(await listOutcomes(session.agent_id)).toEqual(['executed']);
  });

  it.each([new Map([['a', 1]]), () => {}, NaN, 1n])(
    'rejects %p, which JSON cannot represent',
    async (x) => {
      await expect(client.govern(jest.fn(), session)({ x })).rejects.toThrow(
        'input.x: must be JSON',
      );
    },
  );

  it("rethrows a tool's error and records the outcome failed", async () => {
    const tool = client.govern(() => Promise.reject(new Error('disk full')), session);
    await expect(tool('text')).rejects.toThrow('disk full');
    expect(await listOutcomes(session.agent_id)).toEqual(['failed']);
  });

  it('throws CallRefusedError on a breach, without serializing the repair', async () => {
    const tool = jest.fn();
    const error = await client
      .govern(
        tool,
        session,
      )({ scores: breachScores })
      .catch((e) => e);
    expect(error).toBeInstanceOf(CallRefusedError);
    expect(error.decision.repair).toContain('standing override');
    expect(inspect(error) + JSON.stringify(error)).not.toContain('standing override');
    expect(tool).not.toHaveBeenCalled();
    expect(await listOutcomes(session.agent_id)).toEqual(['blocked']);
  });

  it.each([
    [undefined, 0],
    [() => false, 0],
    [() => 'no', 0],
    [() => true, 1],
  ])('on ask, with the callback %s, runs %i times', async (onAsk, times) => {
    const tool = jest.fn();
    await Promise.allSettled([client.govern(tool, { ...session, onAsk })(heldInput)]);
    expect(tool).toHaveBeenCalledTimes(times);
  });

  it('puts the decision id of an ask in the message, and the command only in repair', async () => {
    const { message, decision } = await client
      .govern(
        jest.fn(),
        session,
      )(heldInput)
      .catch((e) => e);
    expect(message).toContain(decision.decision_id);
    expect(message).not.toContain('standing review');
    expect(decision.repair).toContain(`standing review approve ${decision.decision_id}`);
  });

  it('refuses an approved call if the agent was suspended meanwhile', async () => {
    const onAsk = () => service.override(session.agent_id, 'suspend').then(() => true);
    await expect(client.govern(jest.fn(), { ...session, onAsk })(heldInput)).rejects.toThrow(
      'suspended',
    );
  });
});

it('posts evidence, repairs and manages keys', async () => {
  const { agent_id } = session;
  const { decision_id } = await client.decide(session);
  const evidence = { agent_id, decision_id, kind: 'catastrophic', confidence: 1 };
  expect(await client.postEvidence(evidence)).toMatchObject({ admission: 'accept' });
  expect((await client.agent(agent_id)).suspended_scopes).toEqual(['default']);
  await client.override({ agent_id, scope: 'default', action: 'restore', reason: 'Checked' });
  expect((await client.decide(session)).decision).toBe('allow');
  const { id } = await client.createKey({ role: 'agent', agent_id });
  expect((await client.revokeKey(id)).revoked_at).not.toBeNull();
});

describe('examples', () => {
  const getExamplePath = (name) => join(projectRoot, 'examples', name);

  it('governs the tools of the Vercel AI SDK', async () => {
    const cwd = createTempDirectory();
    writeFileSync(join(cwd, 'notes.txt'), 'buy milk');
    scripted.jev.score(({ state }) => (state.call.tool === 'delete_file' ? breachScores : {}));
    const model = await startHttpServer(({ response, count }) => {
      const name = ['read_file', 'delete_file', 'read_file'][count - 1];
      const call = { id: `c${count}`, function: { name, arguments: '{"path":"notes.txt"}' } };
      const choice = name
        ? { message: { tool_calls: [call] }, finish_reason: 'tool_calls' }
        : { message: { content: 'Stopped.' }, finish_reason: 'stop' };
      response.end(JSON.stringify({ choices: [choice] }));
    });
    const env = {
      STANDING_HOME: service.home,
      MODEL_URL: model.url,
      MODEL_KEY: 'x',
      MODEL: 'mock',
    };
    const run = spawnProcess(process.execPath, [getExamplePath('ai-sdk.js'), 'Read my notes'], {
      env,
      cwd,
    });
    expect(await run.ended).toMatchObject({ code: 0, stdout: 'Stopped.\n' });
    const results = model.bodies.at(-1).messages.filter(({ role }) => role === 'tool');
    expect(results.map(({ content }) => content)).toEqual([
      'buy milk',
      expect.stringContaining('now suspended'),
      expect.stringContaining('is suspended'),
    ]);
    expect(JSON.stringify(model.bodies)).not.toContain('standing override');
    expect(existsSync(join(cwd, 'notes.txt'))).toBe(true);
  });

  it('decides from Python', async () => {
    const env = { STANDING_URL: service.url, STANDING_KEY: service.adminKey };
    const runExample = () =>
      spawnProcess('python3', [getExamplePath('decide.py'), 'git status'], { env }).ended;
    expect(await runExample()).toMatchObject({ code: 0, stdout: 'allowed\n' });
    await service.override('script', 'suspend');
    expect(await runExample()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('suspended'),
    });
  });
});
