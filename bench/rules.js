// Throughput under 200 rules and 10 windows against none, and a rule's cost by its window's size.
// Usage: node bench/rules.js [--rounds 5] [--seconds 5] [--window 100000]. Needs wrk.
import { computeQuantile } from './support/data.js';
import { measureThroughput } from './support/load.js';
import { parseIntegerOptions } from './support/options.js';
import { sendChecked, startService } from './support/service.js';

const options = parseIntegerOptions({ rounds: 5, seconds: 5, window: 100_000 });
const tools = Array.from({ length: 10 }, (_, index) => `business_tool_${index}`);
const createRange = (length) => Array.from({ length }, (_, index) => index);

/** None of these holds, so that each is evaluated in full and the call enters its window. */
const conditions = [
  (limit) => `input.amount > ${limit}`,
  (limit, window) => `history.${window}.count >= ${limit}`,
  (limit, window) => `history.${window}.sum.amount + input.amount > ${limit}`,
  (limit) => `input.currency in ['X${limit}', 'XTS'] && principal != ''`,
  (limit) => `input.note.startsWith('blocked ${limit}') || agent.scope == 'frozen'`,
];

/** Every policy takes the tools for `routine`, so that each allows the same calls. */
const basePolicy = {
  extends: 'balanced',
  name: 'none',
  guard: {
    rules: [{ id: 'business', class: 'routine', advice: 'None.', tool: 'business_tool_*' }],
  },
};

function buildPolicy(name, getTools) {
  const history = tools.map((tool) => [
    tool,
    { tools: [tool], per: 'agent', seconds: 86_400, fields: { amount: 'input.amount' } },
  ]);
  const rules = createRange(200).map((index) => {
    const tool = tools[index % tools.length];
    const condition = conditions[Math.floor(index / tools.length) % conditions.length];
    return {
      id: `rule-${index}`,
      tools: getTools(tool),
      when: condition(1e9 + index, tool),
      effect: 'deny',
    };
  });
  return { ...basePolicy, name, history: Object.fromEntries(history), rules };
}

const policies = {
  'no rules': basePolicy,
  '200 rules, 20 for each tool': buildPolicy('by-tool', (tool) => [tool]),
  '200 rules, all for every call': buildPolicy('all', () => undefined),
};

const buildCall = (agent_id, index) => ({
  agent_id,
  session_id: `session-${index % 7}`,
  tool: tools[index % tools.length],
  input: { amount: 1 + (index % 997) / 100, currency: 'EUR', note: `Order ${index}` },
});

async function switchPolicy(service, policy) {
  await sendChecked(service, '/v1/policies/switch', { source: JSON.stringify(policy) });
  const { decision } = await sendChecked(service, '/v1/decide', buildCall('check', 0));
  if (decision !== 'allow') throw new Error(`Expected allow, but got ${decision}.`);
}

/** The services take turns, so that each round's ratio compares neighbouring seconds. */
async function compareThroughput(services) {
  const calls = createRange(10_000).map((index) => buildCall(`agent-${index % 199}`, index));
  const rounds = [];
  for (let round = 0; round <= options.rounds; round += 1) {
    const rates = [];
    for (const service of services)
      rates.push(
        (await measureThroughput(service, calls, { ...options, connections: 64 })).perSecond,
      );
    // The first round is a warm-up.
    if (round > 0) rounds.push(rates);
  }
  const getMedian = (getValue) => computeQuantile(rounds.map(getValue), 0.5);
  const rows = Object.keys(policies).map((policy, index) => ({
    policy,
    'decisions a second': Math.round(getMedian((rates) => rates[index])),
    ratio: Number(getMedian((rates) => rates[index] / rates[0]).toFixed(2)),
  }));
  console.table(rows);
}

async function compareWindowSizes(service) {
  const sendCall = (agent) => sendChecked(service, '/v1/decide', buildCall(agent, 0));
  let remaining = options.window;
  await Promise.all(
    createRange(64).map(async () => {
      while (remaining-- > 0) await sendCall('large');
    }),
  );
  const measureCall = async (agent) => {
    const startMs = performance.now();
    await sendCall(agent);
    return performance.now() - startMs;
  };
  const [small, large] = [[], []];
  for (const index of createRange(300)) {
    for (let count = 0; count < 10; count += 1) await sendCall(`small-${index}`);
    small.push(await measureCall(`small-${index}`));
    large.push(await measureCall('large'));
  }
  const formatMedian = (values) => `${computeQuantile(values, 0.5).toFixed(2)} ms`;
  console.table({
    '10 calls in the window': formatMedian(small),
    [`${options.window} calls`]: formatMedian(large),
  });
}

const services = [];
try {
  for (const policy of Object.values(policies)) {
    const service = await startService({ STANDING_CHECKPOINT_SECONDS: '86400' });
    services.push({ ...service, path: '/v1/decide' });
    await switchPolicy(service, policy);
  }
  await compareThroughput(services);
  if (options.window > 0) await compareWindowSizes(services[1]);
} finally {
  await Promise.all(services.map((service) => service.stop()));
}
