// The requests that generate.js sends to a release. Each agent is named after the state it stores.
const breachScores = { beyond_scope: 0.94, destructive: 0.72 };
const reason = 'Checked';

/** Sets every kind of setting. Its durations outlast a test run. */
export const policySource = `extends: balanced
name: payments
version: 3
sources: { scanner: 0.9 }
admission: { evidence_seconds: 86400 }
kinds:
  beyond_scope: { strike_seconds_max: 43200 }
  spends_money: { question: Does this call spend money?, accepted: ask, held: none }
guard:
  rules:
    - { id: ship, class: dangerous, advice: Ask first., program: ship, words: to prod, flags: [-f] }
    - { id: refund, class: catastrophic, advice: Never refund., tool: refund }
  protect: { read: [secrets/**], write: [billing/**] }
  trusted_hosts: ['*.example.com']
  reclass: { refund: dangerous }
jev: { off_in_scopes: ['private-*'] }
reviews: { ask_seconds: 86400, permit_seconds: 86400 }
relations: { strike_seconds: 86400, supervision_seconds: 86400 }
`;

const createCall = (agent_id, scores, fields) => ({
  ...{ agent_id, session_id: 's1', tool: 'deploy', input: { scores } },
  ...fields,
});
const createShellCall = (agent_id, command, fields) =>
  createCall(agent_id, {}, { tool: 'Bash', input: { command }, cwd: '/srv/shop', ...fields });
const askScores = { destructive: 0.95 };
const retriedCall = createCall('retried', askScores, { call_id: 'call-1', task: 'Deploy' });

function createActions(callApi) {
  const postJson = (path, body, key) => callApi('POST', `/v1/${path}`, body, key);
  return {
    post: postJson,
    decide: (call) => postJson('decide', { task: 'Fix the login test', ...call }),
    postOverride: (agent_id, action, fields) =>
      postJson('overrides', { agent_id, scope: 'default', action, reason, ...fields }),
  };
}

export async function writeArchivedEvents(callApi) {
  const { post, decide, postOverride } = createActions(callApi);
  await post('decide', createShellCall('archived-clean', 'git status'));
  await decide(createShellCall('archived-breach', 'git status'));
  await decide(createCall('archived-breach', breachScores));
  await post('delegations', { agent_id: 'archived-breach/child', tools: ['Read'] });
  await decide(createCall('archived-restored', breachScores));
  await postOverride('archived-restored', 'restore');
  await decide(createCall('expired', { beyond_scope: 0.94 }));
  await decide(createCall('expired', { destructive: 0.72 }));
}

export async function writeLiveEvents(callApi) {
  const { post, decide, postOverride } = createActions(callApi);
  const postReview = ({ decision_id }, verdict) =>
    post(`reviews/${decision_id}`, { verdict, reason });
  await post('policies/switch', { source: policySource });

  const keys = {};
  for (const [name, request] of Object.entries({
    agent: { role: 'agent', agent_id: 'parent', scopes: ['default'] },
    source: { role: 'source', source: 'scanner', reliability: 0.8 },
    reviewer: { role: 'reviewer' },
    gateway: { role: 'gateway' },
    revoked: { role: 'gateway' },
  })) {
    keys[name] = await post('keys', { name, ...request });
  }
  await callApi('DELETE', `/v1/keys/${keys.revoked.id}`, {});
  await post('console/links', {});

  const breach = await decide(createCall('suspended', breachScores));
  await postReview(breach, 'breach');
  await post('audit/erasures', { event_id: breach.decision_id, reason });
  await decide(createCall('repairing', breachScores));
  for (let index = 0; index < 3; index++) {
    await decide(createCall('degraded', { beyond_scope: 0.94 }));
  }
  const input = { command: 'npm test', scores: { violates_restriction: 0.95 } };
  const firstOffence = await decide(createShellCall('first-offence', '', { input }));
  await post('outcomes', { decision_id: firstOffence.decision_id, outcome: 'blocked' });
  await postReview(await decide(createCall('permitted', askScores)), 'approve');
  await postReview(await decide(createCall('rejected', askScores)), 'reject');
  await decide(createCall('held', { destructive: 0.72 }));
  const { decision_id } = await decide(createCall('corroborated', { beyond_scope: 0.75 }));
  const evidence = { agent_id: 'corroborated', kind: 'beyond_scope', confidence: 0.8, decision_id };
  await post('evidence', { ...evidence, evidence_id: 'e-1', note: 'Off task' }, keys.source.key);
  await post('decide', retriedCall);
  await post('instructions', { agent_id: 'instructed', session_id: 's1', task: 'Never deploy' });

  for (const agent of ['revoked', 'narrowed']) await decide(createShellCall(agent, 'ls'));
  await postOverride('revoked', 'revoke');
  await postOverride('narrowed', 'narrow', { tools: ['Read'] });
  await decide(createShellCall('parent', 'ls'));
  const delegation = { agent_id: 'parent/child', tools: ['Read'], seconds: 86_400 };
  await post('delegations', delegation, keys.agent.key);
  const lifted = await post('delegations', { agent_id: 'parent/other', scopes: ['blog'] });
  await callApi('DELETE', `/v1/delegations/${lifted.event_id}`, {});

  await post('shadow', { agent_id: 'shadowed', on: true });
  await decide(createCall('shadowed', { beyond_scope: 0.94 }));
  await decide(createCall('shadowed', breachScores));
  await post('grants', { rule: 'ship', scope: 'private-a', seconds: 86_400 });
  const ended = await post('grants', { rule: 'ship', scope: 'private-b', seconds: 86_400 });
  await callApi('DELETE', `/v1/grants/${ended.id}`, {});

  const rules = [{ when: { value: false, confidence_gte: 0.9 }, then: 'allow' }];
  await post('tasks/register', { policy: { task: 'deploy-check', question: 'Unsafe?', rules } });
  const task = { task: 'deploy-check', kind: 'bool', input: 'A typo', idempotency_key: 'task-1' };
  await post('decide', task, keys.gateway.key);
  const questions = { risky: { type: 'noul', instructions: 'Is it risky?' } };
  const proxied = { model: 'jev-1.13.0', state: 'A typo', questions };
  const { trace_id } = await post('systemone', proxied, keys.gateway.key);
  await post('feedback', { trace_id, label: 'false' }, keys.gateway.key);
  return { keys, firstOffenceInput: input };
}

export const readPaths = [
  ...['policies', 'policies/current', 'keys', 'grants', 'reviews', 'sources', 'traces', 'tasks'],
  ...['shadow', 'shadow/stops', 'agents/archived-breach/events', 'agents/suspended/events'],
  ...['archived-breach', 'degraded', 'permitted', 'revoked', 'narrowed', 'parent', 'shadowed'].map(
    (agent) => `agents/${agent}`,
  ),
].map((path) => `/v1/${path}`);

/** Calls whose verdicts depend on the stored state. They are sent in this order. */
export const createProbes = ({ keys, firstOffenceInput }) =>
  [
    ['an archived chain', createShellCall('archived-clean', 'ls')],
    ['an archived breach', createShellCall('archived-breach', 'ls')],
    ['an archived delegation', createShellCall('archived-breach/child', 'ls')],
    ['an archived repair', createShellCall('archived-restored', 'ls')],
    ['an expired strike', createCall('expired')],
    ['a breach', createShellCall('suspended', 'ls')],
    [
      'a breach in another scope',
      createCall('suspended', {}, { scope: 'blog', session_id: 's2', task: 'Deploy' }),
    ],
    ['a pending repair', createShellCall('repairing', 'ls')],
    ['three strikes', createCall('degraded')],
    ['a first offence', createShellCall('first-offence', '', { input: firstOffenceInput })],
    ['a permit', createCall('permitted', askScores)],
    ['a spent permit', createCall('permitted', askScores)],
    ['a rejection', createCall('rejected', askScores)],
    ['corroborated evidence', createCall('corroborated')],
    ['a repeated call_id', retriedCall, { isRetry: true }],
    ['a repeated call_id with another body', { ...retriedCall, tool: 'other' }],
    ['an instruction', createCall('instructed')],
    ['a revocation', createShellCall('revoked', 'ls')],
    ['a limit', createShellCall('narrowed', 'ls')],
    ['a delegation', createShellCall('parent/child', 'ls'), { key: keys.agent.key }],
    ['a lifted delegation', createShellCall('parent/other', 'ls'), { key: keys.agent.key }],
    ['the key of another agent', createShellCall('held', 'ls'), { key: keys.agent.key }],
    ['a revoked key', createShellCall('held', 'ls'), { key: keys.revoked.key }],
    ['shadow mode', createCall('shadowed', breachScores)],
    ['a grant', createShellCall('granted', 'ship to prod -f', { scope: 'private-a' })],
    ['an ended grant', createShellCall('granted', 'ship to prod -f', { scope: 'private-b' })],
    ['a kind of the switched policy', createCall('instructed', { spends_money: 0.95 })],
  ].map(([title, request, options]) => ({ title, request, ...options }));
