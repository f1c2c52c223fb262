import {
  createBreach,
  createCall,
  hourMs,
  createStep,
  createOverride,
  createRestoreSteps,
  createStrike,
} from './support/steps.js';
import { runSteps } from './support/harness.js';

describe('restore', () => {
  it('takes effect at its repair', () => {
    const harness = runSteps(createBreach(), createOverride('restore'));
    expect(harness.run(createCall()).verdict).toBe('deny authorization_suspended');
    expect(harness.run(createStep('repair'), createCall()).verdict).toBe('allow clear');
  });

  it("closes its scope's breaches and strikes, and no others", () => {
    const violations = [
      createStrike({ id: 's' }),
      createStrike({ scope: 'blog' }),
      createBreach({ id: 'b' }),
    ];
    expect(
      runSteps(violations, createBreach({ scope: 'blog' }), createRestoreSteps()).last.closed,
    ).toEqual(['b', 's']);
  });

  it('leaves open a breach that came between the override and its repair', () => {
    const newer = createCall({ id: 'newer', guard: 'catastrophic' });
    const harness = runSteps(
      createBreach(),
      createOverride('restore'),
      newer,
      createStep('repair'),
      createCall(),
    );
    expect(harness.last).toMatchObject({ reason: 'authorization_suspended', causes: ['newer'] });
  });

  it('is repaired oldest first, and once', () => {
    const overrides = [
      createOverride('restore', { id: 'a' }),
      createOverride('restore', { id: 'b' }),
    ];
    const { events } = runSteps(
      overrides,
      createStep('repair'),
      createStep('repair'),
      createStep('repair'),
    );
    expect(events.slice(2).map(({ about }) => about)).toEqual(['a', 'b']);
  });

  it('supervises for an hour, with Trust at warning', () => {
    const harness = runSteps(
      createBreach(),
      createRestoreSteps(),
      createCall({ atMs: hourMs - 1 }),
    );
    const supervision = { supervisor: 'ana', until: hourMs };
    expect(harness.last.relations).toMatchObject({ trust: 'warning', supervision });
    harness.run(createCall({ atMs: hourMs }));
    expect(harness.last.relations).toMatchObject({ trust: 'active', supervision: null });
  });

  it('supervises for supervision_seconds, or not at all if it is 0', () => {
    expect(
      runSteps(createRestoreSteps({ supervisionMs: 5_000 })).getRelations().supervision.until,
    ).toBe(5_000);
    expect(
      runSteps(createRestoreSteps({ supervisionMs: 0 })).getRelations().supervision,
    ).toBeNull();
  });
});

describe('suspend', () => {
  it('is a breach of its scope that degrades no session', () => {
    const harness = runSteps(createOverride('suspend'), createCall({ agent: 'coder/a' }));
    expect(harness.verdict).toBe('deny authorization_suspended');
    expect(harness.last.relations.delegation).toBe('active');
    expect(harness.run(createRestoreSteps(), createCall()).verdict).toBe('allow clear');
  });
});

describe('revoke', () => {
  const revoked = createOverride('revoke', { agent: 'coder/a' });

  it.each([
    ['coder/a', 'deny revoked'],
    ['coder/a/x', 'deny revoked'],
    ['coder/ab', 'allow clear'],
    ['coder', 'allow clear'],
  ])('of coder/a, for %s in another scope and session: %s', (agent, expected) => {
    expect(runSteps(revoked, createCall({ agent, scope: 'blog', session: 's2' })).verdict).toBe(
      expected,
    );
  });

  it('revokes Trust only for the root', () => {
    const origin = { agent: 'coder/a' };
    expect(runSteps(revoked).getRelations(origin)).toMatchObject({
      trust: 'active',
      delegation: 'revoked',
    });
    expect(runSteps(createOverride('revoke')).getRelations(origin).trust).toBe('revoked');
  });

  it.each([
    ['coder/a', 'shop', 'allow clear'],
    ['coder/a', 'blog', 'deny revoked'],
    ['coder', 'shop', 'deny revoked'],
    ['coder/a/x', 'shop', 'deny revoked'],
  ])('of coder/a in shop, after a restore of %s in %s: %s', (agent, scope, expected) => {
    const harness = runSteps(
      revoked,
      createRestoreSteps({ agent, scope }),
      createCall({ agent: 'coder/a/x' }),
    );
    expect(harness.verdict).toBe(expected);
  });

  it('stays in effect after the repair of an earlier restore', () => {
    const harness = runSteps(
      createOverride('restore'),
      createOverride('revoke'),
      createStep('repair'),
      createCall(),
    );
    expect(harness.verdict).toBe('deny revoked');
  });

  it('takes precedence as the reason over a limit, as a limit does over a suspension', () => {
    const harness = runSteps(createBreach(), createOverride('narrow', { tools: [] }));
    expect(harness.run(createCall()).verdict).toBe('deny outside_limits');
    expect(harness.run(createOverride('revoke'), createCall()).verdict).toBe('deny revoked');
  });
});

describe('narrow', () => {
  const createNarrowSteps = (agent, ...tools) => [
    createOverride('narrow', { agent, tools }),
    createStep('repair'),
  ];

  it.each([
    [{ tool: 'Read' }, 'allow clear'],
    [{ tool: 'mcp__docs__search' }, 'allow clear'],
    [{ tool: 'ReadSecrets' }, 'deny outside_limits'],
    [{ agent: 'coder/a/x', session: 's2' }, 'deny outside_limits'],
    [{ agent: 'coder' }, 'allow clear'],
    [{ scope: 'blog' }, 'allow clear'],
  ])('applies to one path in one scope, so for %j: %s', (fields, expected) => {
    const harness = runSteps(createNarrowSteps('coder/a', 'Read', 'mcp__docs__*'));
    expect(harness.run(createCall({ agent: 'coder/a', ...fields })).verdict).toBe(expected);
  });

  it.each([
    ['a suspended root', [createBreach(), createNarrowSteps('coder', 'Read')], 'allow clear'],
    [
      "a suspended root's sub-agent",
      [createBreach(), createNarrowSteps('coder/a', 'Read')],
      'deny authorization_suspended',
    ],
    [
      'a revoked root',
      [createOverride('revoke'), createNarrowSteps('coder', 'Read')],
      'deny revoked',
    ],
  ])('of %s lifts no other denial', (_, steps, expected) => {
    expect(runSteps(...steps, createCall({ tool: 'Read' })).verdict).toBe(expected);
  });

  it('replaces an earlier limit, and is lifted by a restore', () => {
    const harness = runSteps(
      createNarrowSteps('coder', 'Read'),
      createNarrowSteps('coder', 'Edit'),
    );
    expect(harness.run(createCall({ tool: 'Edit' })).verdict).toBe('allow clear');
    expect(harness.run(createCall({ tool: 'Read' })).verdict).toBe('deny outside_limits');
    expect(harness.run(createRestoreSteps(), createCall({ tool: 'Read' })).verdict).toBe(
      'allow clear',
    );
  });

  it("cannot give a sub-agent a tool outside its parent's limit", () => {
    const harness = runSteps(
      createNarrowSteps('coder', 'Read'),
      createNarrowSteps('coder/a', 'Bash'),
    );
    expect(harness.run(createCall({ agent: 'coder/a' })).verdict).toBe('deny outside_limits');
  });
});

it('no transition reports a Delegation as active while its parent is revoked', () => {
  const child = { agent: 'coder/a' };
  const harness = runSteps(
    createOverride('revoke'),
    createOverride('revoke', child),
    createRestoreSteps(child),
  );
  expect(harness.getRelations(child).delegation).toBe('revoked');
  expect(harness.last.transitions).not.toContainEqual(
    expect.objectContaining({ agent_id: 'coder/a', to: 'active' }),
  );
});
