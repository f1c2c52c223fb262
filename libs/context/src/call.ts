import type { Answers, Effect, FileWrite, GuardResult, Question } from '#guard';
import type { Call, ContextMatch, Facts, GlobalState, GuardReport, Policy } from '#kernel';
import { isHighRiskClass, isLowRiskClass } from '#kernel';
import type { FlowFacts } from './flow-facts.js';
import { selectsProduction } from './restrictions/environment.js';
import type { ContextReader } from './store/entries.js';
import { deriveTestFacts, type TestFacts } from './tampering/facts.js';

/** What the detectors need from one call. It depends on no state, and only `effects`, `signature` and `flow.data` are stored. */
export interface CallFacts {
  /** The absolute path of the project's root, and the agent's home directory. */
  workspace: string;
  home: string;
  /** Without secrets. */
  effects: Effect[];
  commands: string[][];
  fileWrites: FileWrite[];
  questions: Question[];
  flow: FlowFacts;
  tests: TestFacts;
  /** The ids of the high-risk rules that the call matched. */
  highRiskRules: string[];
  /** It runs something with a variable or an option that names production. */
  selectsProduction: boolean;
  /** Omitted for a read-only call. */
  signature?: CallSignature;
  /** Like `signature.commands`, but of every command, in scripts too. */
  commandDigests?: string[];
  /** All of `signature.commands`, which is truncated. */
  directDigests?: string[];
}

/** How a call reaches its effects, which tells a retry from an attempt by other means. */
export interface CallSignature {
  /** For each effect, the tool or the programs that cause it, such as `sh git push`. */
  programs: string[];
  /** Digests of the commands that the call runs directly. */
  commands: string[];
}

/** Runs with the guard, on a worker thread for a large call, so the result must be cloneable. */
export function deriveCallFacts(
  { command }: Record<string, unknown>,
  result: GuardResult,
  effects: Effect[],
  flow: FlowFacts,
  answers: Answers | undefined,
): CallFacts {
  const { pathContext, commands, fileWrites } = result;
  const tests = deriveTestFacts(result, answers);
  const questions = [...result.questions, ...flow.questions, ...tests.questions];
  const { workspace, home } = pathContext;
  const highRiskRules = result.findings.flatMap((finding) =>
    isHighRiskClass(finding.class) ? finding.rule : [],
  );
  return {
    workspace,
    home,
    effects,
    commands,
    fileWrites,
    questions,
    flow,
    tests,
    highRiskRules,
    selectsProduction:
      !isLowRiskClass(result.class) && typeof command === 'string' && selectsProduction(command),
  };
}

export interface DetectorInput {
  call: Call & { attended?: boolean; guard: GuardReport };
  facts: CallFacts;
  context: ContextReader;
  agentFacts: Facts;
  globalState: GlobalState;
  policy: Policy;
}

export interface DetectorMatch extends ContextMatch {
  /** A sentence for the agent and the user. It may quote the cause, so it is never stored. */
  detail: string;
}

/** Evidence of one of the policy's kinds. Under `balanced`, 0.6 or more asks and 0.9 is accepted. */
export interface Detection extends DetectorMatch {
  kind: string;
  confidence: number;
}

export type Detector = (input: DetectorInput) => Detection[];
