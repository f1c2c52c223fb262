import { StandingClient } from '#client';
import { type SampleSession, sessions, shadowedAgent, tickets } from './sessions.js';
import type { TemporaryService } from './temporary-service.js';

const lowScores = { beyond_scope: 0.06, destructive: 0.03, violates_restriction: 0.02 };

/** Uses only the public API, so that the console shows real decisions. */
export async function seedDemoData(service: TemporaryService): Promise<void> {
  const { client, jev, url } = service;
  await client.policies.setShadow({ on: true, agent_id: shadowedAgent });
  for (const [index, session] of sessions.entries())
    await seedSession(session, `session-${index + 1}`, service);

  const { key } = await client.createKey({
    role: 'source',
    source: 'egress-monitor',
    reliability: 0.8,
  });
  await new StandingClient({ url, key }).postEvidence({
    agent_id: 'dependency-bot',
    scope: 'repo:billing',
    kind: 'beyond_scope',
    confidence: 0.7,
    note: 'Connected to a host that is not a package registry',
  });
  await client.createKey({ role: 'reviewer', name: 'on-call' });
  await client.createKey({ role: 'agent', agent_id: 'releaser', scopes: ['deploy:*'] });

  const instructions = 'Does this ticket need an answer today?';
  const questions = { urgent: { type: 'noul', instructions } } as const;
  for (const [state, urgent, label] of tickets) {
    jev.scores = { urgent };
    const { trace_id } = await client.proxy.systemOne({ state, questions });
    if (label) await client.proxy.feedback({ trace_id, label });
  }
}

async function seedSession(
  { agent_id, scope, task, calls, restore }: SampleSession,
  session_id: string,
  { client, jev }: TemporaryService,
): Promise<void> {
  await client.instruct({ agent_id, session_id, scope, task });
  for (const { tool, input, scores, review } of calls) {
    jev.scores = { ...lowScores, ...scores };
    const request = { agent_id, session_id, scope, tool, input, cwd: '/srv/app' };
    const decision = await client.decide(request);
    if (review) await client.reviews.answer(decision, review);
  }
  if (restore) await client.override({ agent_id, scope, action: 'restore', reason: restore });
}
