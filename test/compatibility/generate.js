// Usage: node test/compatibility/generate.js RELEASE_DIRECTORY OUTPUT_DIRECTORY
// Runs a built release against a mock Jev, and saves what it stores and how it then answers.
// Needs pg_dump on the PATH. Use the oldest supported PostgreSQL, so that newer ones can restore.
import { execFile, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { startMockJev } from '../support/mock-jev.ts';
import {
  createProbes,
  policySource,
  readPaths,
  writeArchivedEvents,
  writeLiveEvents,
} from './scenario.js';

if (process.argv.length !== 4) throw new Error('Expected RELEASE_DIRECTORY and OUTPUT_DIRECTORY.');
const [releaseDirectory, outputDirectory] = process.argv.slice(2).map((path) => resolve(path));
fs.mkdirSync(outputDirectory);

const archivedTime = '2026-01-01T00:00:00Z';
const liveTime = '2026-03-01T00:00:00Z';
const probeTime = '2026-03-01T00:10:00Z';
const adminKey = 'dummy-admin-key-for-compatibility-fixtures';
const clients = 'claude codex gemini cursor copilot opencode claude-desktop windsurf'.split(' ');

const userHome = fs.mkdtempSync(join(tmpdir(), 'standing-fixture-'));
const home = join(userHome, '.standing');
const standingBin = join(releaseDirectory, 'bin', 'standing.js');
const jev = await startMockJev();
jev.score(({ state }) => state.call?.input.scores ?? {});
const env = { HOME: userHome, PATH: `${join(userHome, 'bin')}:/usr/bin:/bin` };
let service;

const readText = (...path) => fs.readFileSync(join(...path), 'utf8');
const formatJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

function writeFile(path, content, mode) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content, { mode });
}

async function runCli(args, { input = '', variables } = {}) {
  const options = { env: { ...env, ...variables }, cwd: userHome };
  const running = promisify(execFile)(process.execPath, [standingBin, ...args], options);
  running.child.stdin.end(input);
  return (await running).stdout;
}

async function waitUntil(check) {
  for (const deadline = Date.now() + 60_000; !(await check()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`Timed out after 60 s waiting for ${check}`);
  }
}

async function startService(time) {
  env.NODE_OPTIONS = `--import=${import.meta.resolve('./clock.js')}`;
  env.CLOCK_OFFSET_MS = String(Date.parse(time) - Date.now());
  env.STANDING_LOG_LEVEL = 'error';
  const child = spawn(process.execPath, [standingBin, 'serve'], {
    env: { ...env, TYPESAFE_API_KEY: jev.apiKey, STANDING_JEV_URL: jev.url },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  service = { child, closed: once(child, 'close') };
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  await waitUntil(() => (service.url = /listening on (\S+)/.exec(stdout)?.[1]));
  const port = readText(home, 'postgres/data/postmaster.pid').split('\n')[3];
  const password = readText(home, 'postgres/password').trim();
  service.databaseUrl = `postgres://standing:${password}@127.0.0.1:${port}/postgres`;
  service.database = await new pg.Client(service.databaseUrl).connect();
}

async function stopService() {
  await service.database?.end();
  service.child.kill();
  await service.closed;
}

async function sendRequest(method, path, body, key = adminKey) {
  const response = await fetch(service.url + path, {
    method,
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

async function callApi(...args) {
  const { status, body } = await sendRequest(...args);
  if (status >= 300) throw new Error(`${args[0]} ${args[1]}: ${status} ${JSON.stringify(body)}`);
  return body;
}

const queryRows = async (sql) => (await service.database.query(sql)).rows;
const waitForRow = (sql) => waitUntil(async () => (await queryRows(sql)).length > 0);
const runHook = (client, payload, variables) =>
  runCli(['hook', client], { input: JSON.stringify({ cwd: '/srv/shop', ...payload }), variables });

/** Connects every client, and leaves hook sessions with an unreported call and an unsent prompt. */
async function connectClients() {
  const originals = {
    '.claude/settings.json': '{\n\t"model": "opus"\n}\n',
    '.gemini/settings.json': '{\n  // A comment\n  "theme": "dark"\n}\n',
    '.codex/config.toml': 'model = "dummy"\n',
  };
  for (const [name, text] of Object.entries(originals)) writeFile(join(userHome, name), text);
  writeFile(join(userHome, 'bin/claude'), "#!/bin/sh\necho '2.1.358 (Claude Code)'\n", 0o755);
  for (const client of clients) {
    await runCli(['connect', client, '--yes', '--jev', '--agent-id', `${client}:dev`]);
  }
  const session_id = 'hook-session';
  await runHook('gemini', { session_id, hook_event_name: 'BeforeAgent', prompt: 'List the files' });
  await runHook('gemini', {
    ...{ session_id, hook_event_name: 'BeforeTool' },
    ...{ tool_name: 'run_shell_command', tool_input: { command: 'ls' } },
  });
  const unavailable = createServer((_, response) => response.writeHead(503).end('{}'));
  await once(unavailable.listen(0, '127.0.0.1'), 'listening');
  await runHook(
    'codex',
    { session_id, hook_event_name: 'UserPromptSubmit', prompt: 'Do not edit the billing tables' },
    { STANDING_URL: `http://127.0.0.1:${unavailable.address().port}` },
  ).finally(() => unavailable.close());
  return originals;
}

/** Saves the user's files as one JSON object, with this machine's paths and port replaced. */
async function saveUserFiles(port) {
  const { wiringIn } = await import(
    join(releaseDirectory, 'dist/libs/integrations/src/connect/integration.js')
  );
  const replacePaths = (text) =>
    text
      .replaceAll(userHome, '/home/dev')
      .replaceAll(releaseDirectory, '/opt/standing')
      .replaceAll(process.execPath, '/usr/bin/node')
      .replaceAll(new RegExp(`(?<=127.0.0.1:|PORT=)${port}`, 'g'), '7411');
  const receipts = JSON.parse(readText(home, 'connections.json'));
  const patterns = ['{.env,*.key,checkpoint.json,client-*.json}', 'sessions/*/*'];
  const paths = [
    ...fs.globSync(patterns, { cwd: home }).map((name) => join(home, name)),
    ...receipts.map(({ path }) => path),
  ];
  const files = Object.fromEntries(
    paths.sort().map((path) => [path.slice(userHome.length + 1), replacePaths(readText(path))]),
  );
  // A receipt holds digests of the settings text, which replacePaths changes.
  for (const receipt of receipts) {
    const text = replacePaths(readText(receipt.path));
    receipt.written = hash('sha256', text);
    receipt.own = hash('sha256', wiringIn(receipt, text));
  }
  files['.standing/connections.json'] = replacePaths(formatJson(receipts));
  writeFile(join(outputDirectory, 'user-files.json'), formatJson(files));
}

async function saveDatabase() {
  await runCli(['backup', join(outputDirectory, 'standing.backup')]);
  await runCli(['audit', 'export', join(outputDirectory, 'export.jsonl')]);
  const { stdout } = await promisify(execFile)('pg_dump', [
    ...['--inserts', '--no-owner', '--exclude-schema', 'bullmq', service.databaseUrl],
  ]);
  // Comments and psql's meta-commands are dropped, so that any driver can run the file.
  const sql = stdout.replaceAll(/^(--|\\(un)?restrict ).*\n|^\n/gm, '');
  writeFile(join(outputDirectory, 'database.sql'), sql);
}

/** Blocks the job queue until the service stops, so that the repair is stored as pending. */
async function writePendingRepair() {
  const [{ tables }] = await queryRows(`SELECT string_agg('bullmq.' || tablename, ',') AS tables
    FROM pg_tables WHERE schemaname = 'bullmq'`);
  await queryRows(`BEGIN; LOCK ${tables} IN EXCLUSIVE MODE`);
  const override = { agent_id: 'repairing', scope: 'default', action: 'restore', reason: 'Fixed' };
  await callApi('POST', '/v1/overrides', override);
}

async function recordAnswers(probes) {
  await runCli(['restore', '--replace', join(outputDirectory, 'standing.backup')]);
  await startService(probeTime);
  await waitForRow(`SELECT FROM agents WHERE id = 'repairing' AND NOT suspended`);
  const reads = {};
  for (const path of readPaths) reads[path] = await callApi('GET', path);
  const { agents, events, events_archived } = await callApi('GET', '/v1/audit/verify');
  const { decisions: backtest } = JSON.parse(await runCli(['backtest', 'r2r', '--json']));
  const decisions = [];
  for (const { title, key, request, isRetry } of probes) {
    const { status, body } = await sendRequest('POST', '/v1/decide', request, key);
    const { decision, reason, state_version, policy, relations, decision_id } = body;
    const response = decision
      ? { decision, reason: { code: reason.code }, state_version, policy, relations }
      : {};
    if (isRetry) response.decision_id = decision_id;
    // The repair runs at start-up, so the end of its Supervision differs in each run.
    if (request.agent_id === 'repairing') delete relations.supervision;
    decisions.push({ title, key, request, expected: { status, body: response } });
  }
  return { verification: { agents, events, events_archived }, backtest, reads, decisions };
}

try {
  const portProbe = createServer();
  await once(portProbe.listen(0, '127.0.0.1'), 'listening');
  const { port } = portProbe.address();
  portProbe.close();
  writeFile(join(home, '.env'), `STANDING_PORT=${port}\n`, 0o600);
  writeFile(join(home, 'admin.key'), `${adminKey}\n`, 0o600);
  writeFile(join(home, 'signing.key'), `${'0123456789abcdef'.repeat(4)}\n`, 0o600);

  await startService(archivedTime);
  await writeArchivedEvents(callApi);
  await stopService();

  await startService(liveTime);
  const references = await writeLiveEvents(callApi);
  const originalSettings = await connectClients();
  for (const type of ['lapse', 'hold_expiry', 'reliability']) {
    await waitForRow(`SELECT FROM ledger WHERE type = '${type}'`);
  }
  await callApi('POST', '/v1/audit/archives', { before: '2026-02-01' });
  // These requests bring the tables of counts up to date.
  for (const path of ['/v1/stats', '/v1/metrics']) await callApi('GET', path);
  await writePendingRepair();
  await callApi('POST', '/v1/audit/checkpoints', {});
  await saveDatabase();
  await saveUserFiles(port);
  const [archiveName] = fs.readdirSync(join(home, 'archive'));
  fs.copyFileSync(join(home, 'archive', archiveName), join(outputDirectory, 'archive.jsonl.gz'));
  await stopService();

  writeFile(join(outputDirectory, 'policy.yaml'), policySource);
  const policyDigests = {};
  for (const name of ['balanced', 'r2r', 'policy.yaml']) {
    const path = name.endsWith('.yaml') ? join(outputDirectory, name) : name;
    policyDigests[name] = JSON.parse(await runCli(['policy', 'check', path, '--json'])).digest;
  }
  const files = {};
  for (const name of ['export.jsonl', 'archive.jsonl.gz']) {
    const args = ['audit', 'verify', '--json', '--file', join(outputDirectory, name)];
    files[name] = JSON.parse(await runCli(args));
  }
  const answers = await recordAnswers(createProbes(references));
  writeFile(
    join(outputDirectory, 'expected.json'),
    formatJson({ probeTime, policyDigests, files, originalSettings, ...answers }),
  );
} finally {
  if (service) await stopService();
  await jev.close();
  fs.rmSync(userHome, { recursive: true, force: true });
}
