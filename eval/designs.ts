import { formatPolicyLabel, type Policy } from '#kernel';
import { loadPolicy } from '#policy';
import { loadStrategies, type ReplayStrategy, type Step } from '#simulation/replay';
import { defaultOrigin, type Governor } from './governor.js';
import { createEngineFactory } from './engine-governor.js';

/** A governance strategy under evaluation: one column of every table. */
export interface Design {
  name: string;
  policy?: Policy;
  createGovernor(): Governor;
}

export function createPolicyDesign(policy: Policy, name = formatPolicyLabel(policy)): Design {
  return { name, policy, createGovernor: createEngineFactory(policy) };
}

/** The same `design` with its state reset before every call. */
const createStatelessDesign = (design: Design): Design => ({
  name: 'no memory',
  createGovernor: () => ({
    decide: (...call) => ({
      ...design.createGovernor().decide(...call),
      isSuspended: false,
      review() {},
      confirm() {},
    }),
    restore() {},
    changes: 0,
  }),
});

function createBaselineDesign(strategy: ReplayStrategy): Design {
  const createGovernor = (): Governor => {
    const runner = strategy.createRunner();
    const governor = {
      changes: 0,
      decide({ tool }, jev, { agent_id, scope } = defaultOrigin) {
        const step = { type: 'call', agent_id, scope, tool, jev } as Step;
        const { verdict, authorization, change } = runner.runStep(step);
        if (change) governor.changes++;
        const isSuspended = authorization === 'suspended';
        return { verdict: verdict!, isSuspended, askedJev: true, review() {}, confirm() {} };
      },
      restore() {
        const step = { type: 'override', action: 'restore', ...defaultOrigin } as Step;
        if (runner.runStep(step).change) governor.changes++;
      },
    } satisfies Governor;
    return governor;
  };
  return { name: strategy.name, createGovernor };
}

export function loadDesigns(policyFiles: string[]): { designs: Design[]; subject: Design } {
  const subject = createPolicyDesign(loadPolicy('balanced'));
  const designs = [
    ...loadStrategies()
      .filter(({ name }) => name === 'stateless' || name === 'threshold')
      .map(createBaselineDesign),
    createPolicyDesign(loadPolicy('r2r'), 'r2r'),
    createStatelessDesign(subject),
    subject,
  ];
  for (const file of policyFiles) {
    const policy = loadPolicy(file);
    const isTaken = designs.some(({ name }) => name === formatPolicyLabel(policy));
    designs.push(createPolicyDesign(policy, isTaken ? file : undefined));
  }
  return { designs, subject };
}
