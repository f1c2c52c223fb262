import { Guard, summarizeGuardReport } from '#guard';
import {
  buildDecisionHistory,
  computeDefaultExpiry,
  findJudgmentBypass,
  systemChainId,
} from '#kernel';
import { newId, LedgerDatabase, LedgerWriter } from '#ledger';
import { loadPolicy } from '#policy';

const by = { key_id: 'k', name: 'reviewer' };
const guards = [
  ...Array(8).fill(['ls', 'npm test', './run', 'git push --force']).flat(),
  'rm -rf /',
].map((command) => summarizeGuardReport(new Guard().command(command, { cwd: '/srv/shop' })));
const kinds = ['beyond_scope', 'destructive', 'violates_restriction'];

/** Writes a pseudo-random history with every event type, over hours of mocked time. */
export async function writeHistory(databaseUrl, { seed, agents, steps }) {
  const createPicker = (state) => (choices) =>
    choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
  const store = new LedgerDatabase({ connectionString: databaseUrl }, () => {});
  const writer = new LedgerWriter(store, loadPolicy('balanced'), () => {});
  let now = Date.now();
  const clock = jest.spyOn(Date, 'now').mockImplementation(() => now);
  const writeCommand = async (root, { about, command }) => {
    const id = newId();
    const recordCommand = (context) =>
      context.record({
        id,
        agent_id: root,
        ...command(context, buildDecisionHistory(context.getHistory(about))),
      });
    return (await writer.write({ root, id, about, execute: recordCommand })).event;
  };
  const actors = Array.from({ length: agents }, (_, n) => ({
    root: `seeded-${n}`,
    calls: [],
    pick: createPicker(seed + n * 7_919),
  }));
  const pick = createPicker(seed);
  try {
    for (let step = 0; step < steps; step++) {
      now += pick([1_000, 30_000, 400_000]);
      if (step % 10 === 5) {
        const change = pickGlobalEvent(pick, now);
        await writeCommand(systemChainId, { command: () => change });
      }
      const writes = actors.map(async (actor) => {
        const event = await writeCommand(actor.root, pickCommand(actor));
        if (event?.type === 'decision') actor.calls.push(event);
      });
      await Promise.all(writes);
    }
  } finally {
    clock.mockRestore();
    await writer.close();
  }
}

const pickGlobalEvent = (pick, now) =>
  pick([
    { type: 'shadow', target: { scope: 'b' }, on: pick([true, true, false]), by },
    { type: 'grant', grant: { rule: guards[3].rule, scope: 'a', until: now + 3_600_000 }, by },
    {
      type: 'reliability',
      tallies: [
        { source: 'jev', kind: pick(kinds), model: 'mock', correct: pick([5, 20]), total: 20 },
      ],
    },
  ]);

function pickCommand({ root, calls, pick }) {
  const scope = pick(['a', 'b']);
  const earlier = pick(calls.slice(-4));
  const action = pick([
    ...Array(9).fill('call'),
    ...Array(2).fill(['review', 'restore', 'repair', 'outcome', 'evidence']).flat(),
    'other',
  ]);
  const createStep = (command) => ({ command: () => command });
  const createReferencingStep = (command) => ({
    about: earlier.id,
    command: (context, call) => ({ agent_id: earlier.agent_id, ...command(context, call) }),
  });
  if (action === 'call' || !earlier) return pickCall(root, scope, pick);
  if (action === 'restore') return createStep({ type: 'override', action: 'restore', scope, by });
  if (action === 'repair') return createStep({ type: 'repair' });
  const [verdict, outcome] = [
    pick(['approve', 'approve', 'approve', 'reject', 'breach']),
    pick(['executed', 'blocked', 'failed']),
  ];
  if (action === 'review')
    return createReferencingStep((_, call) => ({ type: 'review', verdict, by, call }));
  if (action === 'outcome')
    return createReferencingStep((_, call) => ({ type: 'outcome', outcome, by, call }));
  const finding = {
    source: 'scanner',
    kind: pick(kinds),
    confidence_ppm: pick([750_000, 950_000]),
    reliability_ppm: 900_000,
  };
  const buildEvidence = ({ now, policy }, call) => ({
    type: 'evidence',
    scope,
    finding: { ...finding, expires_at: computeDefaultExpiry(now, policy) },
    call,
  });
  if (action === 'evidence') return createReferencingStep(buildEvidence);
  const child = `${root}/child`;
  return pick([
    { command: (context) => buildEvidence(context) },
    createReferencingStep((_, history) => ({ type: 'expire_holds', about: earlier.id, history })),
    createStep({
      type: 'override',
      action: pick(['suspend', 'revoke', 'narrow']),
      tools: ['Read'],
      scope,
      by,
    }),
    createStep({ type: 'delegation', agent_id: child, tools: pick([['Read'], ['*']]), by }),
    createStep({ type: 'lapse' }),
  ]);
}

function pickCall(root, scope, pick) {
  const guard = pick(guards);
  const call = {
    type: 'call',
    agent_id: pick([root, root, `${root}/child`]),
    session_id: pick(['s1', 's2']),
    scope,
    tool: 'Bash',
    guard,
    digest: () => `${scope} ${guard.rule}`,
  };
  const scores = Object.fromEntries(
    kinds.map((kind) => [kind, pick([...Array(9).fill(0.1), 0.75, 0.95])]),
  );
  const answered = { status: 'answered', model: 'mock', wording: 'w', scores };
  const judgment = pick([...Array(9).fill(answered), { status: 'failed', cause: 'timeout' }]);
  // Simulates a state change during the judgment.
  const isJudgedBeforeChange = pick([...Array(9).fill(false), true]) && guard.class !== 'read_only';
  return {
    command: (context) => ({
      ...call,
      judgment: isJudgedBeforeChange
        ? judgment
        : (findJudgmentBypass(context.state.facts, call, context) ?? judgment),
    }),
  };
}
