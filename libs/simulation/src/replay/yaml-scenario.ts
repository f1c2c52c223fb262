import { parse } from 'node:path';
import { YamlFile } from '#config/yaml-file';
import {
  type CallStep,
  defaultActor,
  type Expectation,
  type Scenario,
  type Step,
} from './scenario.js';
import { scenarioSchema, type YamlStep } from './yaml-schema.js';

type Path = readonly PropertyKey[];
type Actor = typeof defaultActor;

export function parseYamlScenario(text: string, fileName: string): Scenario {
  const file = new YamlFile(fileName, text, 'input');
  const { name, defaults, steps, expect, ...metadata } = file.validate(scenarioSchema);
  const { task, ...actor } = defaults ?? {};
  const reader = new StepReader(file, { ...defaultActor, ...actor }, task);
  return {
    name: name ?? parse(fileName).name,
    file: fileName,
    ...metadata,
    steps: steps.map((step, index) => reader.readStep(step, index)),
    expect: parseExpectations(file, ['expect'], expect),
  };
}

const formatOrigin = (file: YamlFile, path: Path): string =>
  file.formatError(path, '').replace(/: $/, '');

function parseExpectations<Result>(
  file: YamlFile,
  path: Path,
  valuesByStrategy: Record<string, Partial<Result>> = {},
): Expectation<Result>[] {
  return Object.entries(valuesByStrategy).map(([column, values]) => ({
    origin: formatOrigin(file, [...path, column]),
    column,
    values,
  }));
}

/** Resolves each step's omitted fields from the defaults and from earlier steps. */
class StepReader {
  private readonly calls = new Map<string, CallStep>();
  private clock = 0;

  constructor(
    private readonly file: YamlFile,
    private readonly defaults: Actor,
    private readonly task: string | undefined,
  ) {}

  readStep(input: YamlStep, index: number): Step {
    const path = ['steps', index];
    const common = {
      ...this.resolveActor(input, path),
      origin: formatOrigin(this.file, path),
      number: index + 1,
      at: this.advanceClock(input, path),
      expect: parseExpectations(this.file, [...path, 'expect'], input.expect),
    };
    switch (input.type) {
      case 'call': {
        const { call: tool, scores, jev, task = this.task, ...rest } = input;
        return this.registerCall({ ...rest, ...common, tool, task, jev: scores ?? jev! }, path);
      }
      case 'evidence': {
        const { evidence: kind, ...rest } = input;
        return { ...rest, ...common, kind };
      }
      case 'override': {
        const { override: action, ...rest } = input;
        return { ...rest, ...common, action };
      }
      case 'review': {
        const { review: verdict, ...rest } = input;
        return { ...rest, ...common, verdict };
      }
      case 'wait': {
        const { wait: seconds, ...rest } = input;
        return { ...rest, ...common, seconds };
      }
    }
  }

  private resolveActor(input: YamlStep, path: Path): Actor {
    if (!('about' in input) || input.about === undefined) {
      const { agent_id, session_id, scope } = { ...this.defaults, ...input };
      return { agent_id, session_id, scope };
    }
    const call = this.calls.get(input.about);
    if (!call) this.throwError([...path, 'about'], `no earlier call has the id "${input.about}"`);
    if (input.agent_id ?? input.session_id ?? input.scope) {
      this.throwError(path, "a step about a call takes that call's agent_id, session_id and scope");
    }
    return { agent_id: call.agent_id, session_id: call.session_id, scope: call.scope };
  }

  private advanceClock(input: YamlStep, path: Path): number {
    const { at = this.clock } = input;
    if (at < this.clock) this.throwError([...path, 'at'], `the clock is already at ${this.clock}`);
    this.clock = at + (input.type === 'wait' ? input.wait : 0);
    return this.clock;
  }

  private registerCall(call: CallStep, path: Path): CallStep {
    if (call.id === undefined) return call;
    if (this.calls.has(call.id)) this.throwError([...path, 'id'], 'an earlier call has this id');
    this.calls.set(call.id, call);
    return call;
  }

  private throwError(path: Path, cause: string): never {
    throw new Error(this.file.formatError(path, cause));
  }
}
