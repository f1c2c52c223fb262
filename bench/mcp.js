// Times a decision through each transport, beside a bare HTTP request, with no Jev key.
//   npm run build && node bench/mcp.js
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StandingClient } from 'standing';
import { sendRequest, standingBin, startService } from './support/service.js';

const sizes = [
  { name: 'small', bytes: 100, warmUps: 100, rounds: 300 },
  { name: '5 MB', bytes: 5_000_000, warmUps: 1, rounds: 9 },
];
const pauseMs = 3;
const line = 'const total = items.reduce((sum, item) => sum + item.price, 0);\n';
const filesystem = fileURLToPath(
  import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
);

const service = await startService();
const directory = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const sessions = [];

async function connectMcpServer(...args) {
  const client = new Client({ name: 'bench', version: '1' });
  sessions.push(client);
  const env = { HOME: directory, STANDING_URL: service.url, STANDING_KEY: service.key };
  const command = process.execPath;
  await client.connect(
    new StdioClientTransport({ command, args, env, cwd: directory, stderr: 'ignore' }),
  );
  return async (name, input) => {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(result.content[0].text);
  };
}

async function openTransports() {
  const client = new StandingClient({ url: service.url, key: service.key });
  const tool = 'mcp__server__write_file';
  const call = { agent_id: 'bench', session_id: 's', tool, cwd: directory };
  const mcp = await connectMcpServer(standingBin, 'mcp');
  const direct = await connectMcpServer(filesystem, directory);
  const gateway = await connectMcpServer(
    standingBin,
    'gateway',
    '--',
    process.execPath,
    filesystem,
    directory,
  );
  return {
    'bare HTTP': async (input) => {
      const body = { ...call, input, call_id: crypto.randomUUID() };
      const reply = await sendRequest(service, '/v1/decide', body);
      if (reply.status !== 200) throw new Error(reply.body.detail);
    },
    'client.decide': (input) => client.decide({ ...call, input }),
    'MCP decide': (input) => mcp('decide', { tool, input }),
    'write_file, ungoverned': (input) => direct('write_file', input),
    'write_file, gateway': (input) => gateway('write_file', input),
  };
}

/** Transports are interleaved, so that CPU load affects them equally. */
async function measureMedians(transports, { bytes, warmUps, rounds }) {
  const input = { path: join(directory, 'total.js'), content: ''.padEnd(bytes, line) };
  const times = Object.keys(transports).map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, transport] of Object.values(transports).entries()) {
      const start = performance.now();
      await transport(input);
      if (round >= 0) times[index].push(performance.now() - start);
      // The gateway records its outcome after it replies.
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
  return times.map((all) => Number(all.sort((a, b) => a - b)[all.length >> 1].toFixed(2)));
}

try {
  const transports = await openTransports();
  const rows = Object.keys(transports).map((transport) => ({ transport }));
  for (const size of sizes) {
    (await measureMedians(transports, size)).forEach(
      (ms, index) => (rows[index][`${size.name}, ms`] = ms),
    );
  }
  console.table(rows);
} finally {
  await Promise.all(sessions.map((client) => client.close()));
  await service.stop();
  rmSync(directory, { recursive: true });
}
