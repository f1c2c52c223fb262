import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MemoryContext } from '#context';
import { classifyAndRedactCall, Engine } from '#engine';
import { Guard } from '#guard';
import { buildDecisionHistory, initialGlobalState, initialState } from '#kernel';
import { newId, PendingAppend } from '#ledger';
import { loadPolicy } from '#policy';
import { localInspector } from '#workspace';
import { createTempDirectory } from '../../support/processes.js';

/** A real repository with the committed `files`, and an engine that inspects it. No call is executed. */
export function createProject(files = { 'src/a.ts': 'a', 'src/b.ts': 'b' }) {
  const cwd = join(realpathSync(createTempDirectory()), 'app');
  const getPath = (path) => join(cwd, path);
  const writeFile = (path, text = 'text') => {
    mkdirSync(dirname(getPath(path)), { recursive: true });
    writeFileSync(getPath(path), text, { mode: 0o755 });
  };
  const runGit = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      stdio: 'pipe',
    });
  for (const [path, text] of Object.entries(files)) writeFile(path, text);
  runGit('init', '-b', 'main');
  runGit('add', '.');
  runGit('commit', '-m', 'Start');

  const policy = loadPolicy('balanced');
  const context = new MemoryContext();
  let head = { state: initialState, hash: '' };
  const store = {
    activeConfiguration: { policy, globalState: initialGlobalState },
    async write({ root, execute }) {
      const append = new PendingAppend(root, head, policy, initialGlobalState, context);
      const event = execute(append);
      context.commit(append.agentContext);
      head = append.head;
      return { event, state: head.state };
    },
  };
  const classifyCall = (request, _policy, answers) =>
    classifyAndRedactCall(new Guard(), request, answers);
  const engine = new Engine({ store, classifyCall });
  const decideCall = async (tool, input, session_id = 's1') => {
    const call = { id: newId(), agent_id: 'coder', session_id, scope: 'app', tool, input };
    return (await engine.decideCall({ ...call, location: { cwd }, inspector: localInspector }))
      .event;
  };
  const classifyCommand = async (command, session) =>
    (await decideCall('Bash', { command }, session)).guard.class;
  const recordExecution = (decision) => {
    const by = { key_id: 'test', name: 'coder' };
    const call = buildDecisionHistory([decision]);
    const command = {
      type: 'outcome',
      id: newId(),
      agent_id: 'coder',
      outcome: 'executed',
      by,
      call,
    };
    return store.write({ root: 'coder', execute: (append) => append.record(command) });
  };
  return { cwd, getPath, writeFile, runGit, decideCall, classifyCommand, recordExecution };
}
