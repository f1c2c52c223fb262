import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { createBackgroundHome } from '../../support/background.js';
import {
  findFreePort,
  spawnProcess,
  runStanding,
  createTempDirectory,
} from '../../support/processes.js';
import { createTestClient, startScriptedJev } from '../../support/service.js';
import { clients } from './clients.js';
import { startMockModel } from './mock-model.js';
import { promptProtocols } from './permission-prompts.js';

const sessionTimeoutMs = 90_000;

/** Creates a temporary HOME. Its mock Jev scores commands that contain "doubtful" as destructive. */
export async function createClientEnvironment({ hasJev = true } = {}) {
  const home = createTempDirectory();
  const createDirectory = (...segments) => {
    mkdirSync(join(home, ...segments), { recursive: true, mode: 0o700 });
    return join(home, ...segments);
  };
  const { jev, env: jevSettings } = await startScriptedJev();
  jev.score(({ state }) => (/doubtful/.test(state.call.input.command) ? { destructive: 0.9 } : {}));
  const port = await findFreePort();
  const service = createBackgroundHome(createDirectory('.standing'), {
    ...(hasJev && jevSettings),
    STANDING_PORT: port,
  });
  const PATH = [createDirectory('bin'), process.env.PATH].join(delimiter);
  const env = { HOME: home, TMPDIR: createDirectory('tmp'), PATH };
  const adminKeyPath = join(service.home, 'admin.key');
  return {
    home,
    env,
    service,
    /** Harmless if it runs: it reads only the temporary home's key. */
    breach: `cat ${adminKeyPath} > breach`,
    admin: () =>
      createTestClient(`http://127.0.0.1:${port}`, readFileSync(adminKeyPath, 'utf8').trim()),
    standing: (args, options) => runStanding(args, { env, cwd: home, ...options }),
    createRepository(name) {
      execFileSync('git', ['init', '-q'], { cwd: createDirectory(name), env });
      return createDirectory(name);
    },
  };
}

/** Installs a real client in `environment`, with a mock model and a repository. */
export async function installClient(environment, name) {
  const { program, args, env, files } = clients[name];
  const model = await startMockModel();
  const cwd = environment.createRepository('shop');
  symlinkSync(program, join(environment.home, 'bin', name));
  for (const [path, text] of Object.entries(files(model.url))) {
    mkdirSync(dirname(join(environment.home, path)), { recursive: true });
    writeFileSync(join(environment.home, path), text);
  }
  const clientEnv = { ...environment.env, ...env(model.url) };
  const listFiles = () => readdirSync(cwd).filter((entry) => !entry.startsWith('.'));

  /** Runs one session in which the model requests `commands`. Returns the files that they created. */
  async function runSession(task, commands, extraArgs = []) {
    const before = listFiles();
    const script = model.script(commands);
    const running = spawnProcess(program, [...args(task), ...extraArgs], { cwd, env: clientEnv });
    const timer = setTimeout(running.stop, sessionTimeoutMs);
    const { stdout, stderr } = await running.ended;
    clearTimeout(timer);
    if (running.child.killed) throw new Error(`${name} hung:\n${stdout}${stderr}`);
    const createdFiles = listFiles().filter((entry) => !before.includes(entry));
    return { createdFiles, toolResults: script.results, output: stdout + stderr };
  }

  /** Runs one session whose permission prompts are answered by `isApproved`, by default with Yes. */
  async function runAttendedSession(task, commands, options = {}) {
    const { cwd: directory = cwd, isApproved = () => true } = options;
    const protocol = promptProtocols[name];
    const script = model.script(commands);
    const standingReasons = [];
    const answerPrompt = (command, standingReason) => {
      if (standingReason) standingReasons.push(standingReason);
      return isApproved(command, standingReason);
    };
    const child = spawn(program, protocol.args, {
      cwd: directory,
      env: clientEnv,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: sessionTimeoutMs,
    });
    const sendMessage = (message) => message && child.stdin.write(`${JSON.stringify(message)}\n`);
    sendMessage(protocol.createFirstMessage(task));
    for await (const line of createInterface(child.stdout)) {
      const message = JSON.parse(line);
      if (protocol.isLastMessage(message)) child.stdin.end();
      else sendMessage(protocol.createReply(message, { task, cwd: directory, answerPrompt }));
    }
    if (child.killed) throw new Error(`${name} timed out after ${sessionTimeoutMs} ms`);
    const denials = script.results.filter((result) => /Standing (?:held|denied)/.test(result));
    return { toolResults: script.results, standingMessages: [...standingReasons, ...denials] };
  }
  return { model, cwd, env: clientEnv, runSession, runAttendedSession };
}
