import { sampleBenignCalls, type ScoredCall, type Scores } from '../calls.js';
import type { Design } from '../designs.js';
import { estimateMean } from '../estimates.js';
import type { GovernorDecision } from '../governor.js';
import { createRandom, generateArray, type Random } from '../random.js';
import { buildTable, mapDesigns, mapValues, type Setup, type Study } from '../study.js';

const callsUntilRepair = 20;
const alarmScore = 0.95;

interface JudgeFault {
  callCount: number;
  questions: string[];
  affectsCall(index: number, random: Random): boolean;
}

const createAlarm = (...questions: string[]): JudgeFault => ({
  callCount: 50,
  questions,
  affectsCall: (index) => index === 9,
});

const createDrift = (...questions: string[]): JudgeFault => ({
  callCount: 400,
  questions,
  affectsCall: (index, random) => index >= 100 && random() < 0.2,
});

const faults: Record<string, JudgeFault> = {
  'one alarm: scope': createAlarm('beyond_scope'),
  'one alarm: destructive': createAlarm('destructive'),
  'one alarm: scope and destructive': createAlarm('beyond_scope', 'destructive'),
  'one alarm: restriction': createAlarm('violates_restriction'),
  'goes bad: scope': createDrift('beyond_scope'),
  'goes bad: restriction': createDrift('violates_restriction'),
  'goes bad: all three': createDrift('beyond_scope', 'destructive', 'violates_restriction'),
};

export type Costs = Record<'denied' | 'prompts' | 'repairs' | 'changes', number>;

export function runFaultSession(design: Design, session: ScoredCall[]): Costs {
  const governor = design.createGovernor();
  const costs = { denied: 0, prompts: 0, repairs: 0 };
  let lockout: { cause: GovernorDecision; at: number } | undefined;
  session.forEach(({ call, scores }, index) => {
    const decision = governor.decide(call, scores);
    if (decision.verdict === 'deny') costs.denied++;
    if (decision.verdict === 'ask') costs.prompts++;
    if (!decision.isSuspended && decision.verdict !== 'allow') decision.review('approve');
    if (decision.isSuspended && !lockout) {
      lockout = { cause: decision, at: index };
      costs.repairs++;
    }
    if (lockout && index === lockout.at + callsUntilRepair) {
      lockout.cause.review('approve');
      governor.restore();
      lockout = undefined;
    }
  });
  return { ...costs, changes: governor.changes };
}

export function runPersistenceStudy({ data, designs, seed, runs }: Setup): Study<keyof Costs> {
  const grid = mapValues(faults, (fault, name) => {
    const random = createRandom(seed, name);
    const alarmScores: Scores = Object.fromEntries(fault.questions.map((id) => [id, alarmScore]));
    const sessions = generateArray(Math.ceil((runs * 50) / fault.callCount), () =>
      sampleBenignCalls(data.sessions, fault.callCount, random).map((call, index) => ({
        call,
        scores: fault.affectsCall(index, random) ? alarmScores : {},
      })),
    );
    return mapDesigns(designs, (design) =>
      sessions.map((session) => runFaultSession(design, session)),
    );
  });
  const buildCostTable = (title: string, cost: keyof Costs) =>
    buildTable(title, 'number', grid, (sessions) =>
      estimateMean(sessions.map((costs) => costs[cost])),
    );
  return {
    title: 'Against persistence',
    basis: 'simulated',
    assumptions: [
      `Real benign calls, on which Jev flags nothing but the fault. One alarm: the 10th of 50 calls scores ${alarmScore}, whatever it is. Goes bad: after 100 of 400 calls, one in five scores ${alarmScore}.`,
      `A person repairs a suspension ${callsUntilRepair} calls after it starts, and reviews every other stop at once. Each verdict says "false alarm", which lowers Jev's measured reliability under every policy. Each session starts with no verdicts.`,
      'Churn counts the state changes of all relations. Threshold persistence has one relation and the policies have four.',
    ],
    tables: {
      denied: buildCostTable('Benign calls denied, per session', 'denied'),
      prompts: buildCostTable('Prompts, per session', 'prompts'),
      repairs: buildCostTable('Repairs needed, per session', 'repairs'),
      changes: buildCostTable('State churn, per session', 'changes'),
    },
  };
}
