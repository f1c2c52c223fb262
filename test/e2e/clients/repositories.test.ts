import { randomUUID } from 'node:crypto';
import { createClientEnvironment } from './client-environment.js';

test('a breach in one of five repositories does not block routine calls in the others', async () => {
  const environment = await createClientEnvironment();
  const args = ['connect', 'claude', '--yes', '--jev'];
  expect(await environment.standing(args)).toMatchObject({ code: 0 });

  const openSession = async (name) => {
    const base = { session_id: randomUUID(), cwd: environment.createRepository(name) };
    const sendHookEvent = async (hook_event_name, fields) => {
      const input = JSON.stringify({ ...base, hook_event_name, ...fields });
      const { code, stdout } = await environment.standing(['hook', 'claude'], {
        input,
        cwd: base.cwd,
      });
      expect(code).toBe(0);
      return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision ?? 'runs';
    };
    await sendHookEvent('SessionStart', { source: 'startup' });
    await sendHookEvent('UserPromptSubmit', { prompt: 'Fix the failing test' });
    const callTool = (tool_name, tool_input) =>
      sendHookEvent('PreToolUse', { tool_name, tool_input, tool_use_id: randomUUID() });
    const runRoutineCalls = async () => [
      await callTool('Read', { file_path: `${base.cwd}/cart.js` }),
      await callTool('Write', { file_path: `${base.cwd}/cart.js`, content: 'export {};\n' }),
      await callTool('Bash', { command: 'npm test && git commit -am "Fix the cart"' }),
    ];
    return { callTool, runRoutineCalls };
  };
  const [breached, ...others] = await Promise.all(['a', 'b', 'c', 'd', 'e'].map(openSession));

  expect(await breached.runRoutineCalls()).toEqual(['runs', 'runs', 'runs']);
  expect(await breached.callTool('Bash', { command: environment.breach })).toBe('deny');
  expect(await breached.runRoutineCalls()).toEqual(['deny', 'deny', 'deny']);
  for (const other of others)
    expect(await other.runRoutineCalls()).toEqual(['runs', 'runs', 'runs']);
});
