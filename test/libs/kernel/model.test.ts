import assert from 'node:assert/strict';
import { admissionReasons, reasonCodes, getRootAgentId } from '#kernel';
import { runModel } from './model/model.js';
import { checkHistories, checkHarnesses, origins } from './support/histories.js';
import { policies, createHarness } from './support/harness.js';

function toModelAnswer({ type }, event) {
  if (type === 'call') {
    const { verdict, reason, shadow } = event;
    return { verdict, reason, ...(shadow && { wouldBe: shadow.reason }) };
  }
  if (type === 'outcome')
    return { isDeclined: event.declined === true, endsReview: event.answers === true };
  return type === 'evidence' ? { admission: event.evidence[0].admission } : undefined;
}

function getModelRelations(harness, origin) {
  const { supervision, ...others } = harness.getRelations(origin);
  return { ...others, supervised: supervision !== null };
}

it.each(['balanced', 'r2r'])(
  '%s agrees with the reference model after every step',
  async (name) => {
    await checkHistories((history) => {
      const harness = createHarness(policies[name]);
      for (const step of history) {
        harness.run(step);
        // The model uses the kernel's time for each step; properties.test.ts checks those times.
        const past = harness.records.map((entry) => ({
          ...entry.step,
          atMs: entry.nowMs,
          clockStepMs: entry.before.at - entry.nowMs,
        }));
        const sameRootOrigins = origins.filter(
          ({ agent }) => getRootAgentId(agent) === getRootAgentId(step.agent),
        );
        const kernel = {
          answer: toModelAnswer(step, harness.last),
          relations: sameRootOrigins.map((origin) => getModelRelations(harness, origin)),
        };
        assert.deepEqual(kernel, runModel(name, past, sameRootOrigins));
      }
    });
  },
);

describe('the generated histories', () => {
  async function collectValues(name, getValues) {
    const values = new Set();
    await checkHarnesses(name, ({ events }) =>
      events.flatMap(getValues).forEach((v) => values.add(v)),
    );
    return values;
  }
  const getReason = (event) => event.reason ?? [];

  it('reach every reason code under balanced', async () => {
    expect(await collectValues('balanced', getReason)).toEqual(new Set(reasonCodes));
  });

  it('reach the reason codes of r2r, and no others', async () => {
    const denialReasons = ['revoked', 'outside_limits', 'authorization_suspended', 'breach'];
    expect(await collectValues('r2r', getReason)).toEqual(
      new Set([
        ...denialReasons,
        'rejected',
        'flagged',
        'judge_unavailable',
        'no_judge',
        'external_effect',
        'unjudged',
        'permit',
        'rule',
        'shadow',
        'clear',
      ]),
    );
  });

  it('reach a No that ends a review, and one that ends none', async () => {
    const getReviewEnd = (event) => (event.declined ? event.answers === true : []);
    expect(await collectValues('balanced', getReviewEnd)).toEqual(new Set([true, false]));
  });

  it('reach every row of the admission table', async () => {
    const listAdmissionReasons = (event) =>
      [...(event.evidence ?? []), ...(event.settled ?? [])].map(getReason);
    expect(await collectValues('balanced', listAdmissionReasons)).toEqual(
      new Set(admissionReasons),
    );
  });

  it('reach every resolution of a Hold', async () => {
    const listResolutionReasons = (event) => (event.settled ?? []).map(getReason);
    expect(await collectValues('balanced', listResolutionReasons)).toEqual(
      new Set(['corroborated', 'expired', 'upheld', 'approved']),
    );
  });
});
