import { hash } from 'node:crypto';
import type { Environment } from '@marcbachmann/cel-js';
import type { Policy, PolicyRule } from '#kernel';
import { recordWindows, type WindowDefinition } from './agent-record.js';
import { compileExpression, type Expression, getErrorSummary } from './expression/compile.js';
import { createRuleEnvironment, createWindowEnvironment } from './variables.js';

export interface CompiledWindow {
  /** The variable that has it as the field `name`. */
  variable: 'history' | 'agent';
  name: string;
  /** Identifies the definition, so that a window survives a policy switch that leaves it unchanged. */
  digest: string;
  definition: WindowDefinition;
  /** The scope of the only project that it applies to. */
  project: string | undefined;
  condition: Expression | undefined;
  fields: [name: string, Expression][];
}

export interface CompiledRule {
  definition: PolicyRule;
  project: string | undefined;
  condition: Expression | undefined;
  /** The windows that `condition` reads. */
  windows: CompiledWindow[];
  readsAge: boolean;
}

interface RuleError {
  /** The keys that lead to the expression in the file. */
  path: (string | number)[];
  message: string;
}

export type RuleSections = Pick<Policy, 'rules' | 'history'>;

/** Independent of the order of keys and of list items. */
function computeWindowDigest({ fields, ...settings }: WindowDefinition, project = ''): string {
  const entries = Object.entries({ ...settings, fields: Object.entries(fields) }).map(
    ([key, value]) => [key, Array.isArray(value) ? value.toSorted() : value],
  );
  return hash('sha256', JSON.stringify([project, entries.sort()]), 'base64url').slice(0, 12);
}

/** An expression that uses a variable as a whole may read any field. */
const readsField = (condition: Expression | undefined, variable: string, field: string): boolean =>
  condition?.paths.some(([first, second = field]) => first === variable && second === field) ??
  false;

/** The rules and windows of a policy or of a project file, with their expressions compiled. */
export class CompiledRules {
  readonly errors: RuleError[] = [];
  readonly windows: CompiledWindow[];
  readonly rules: CompiledRule[];

  constructor(
    { rules, history }: RuleSections,
    private readonly project?: string,
  ) {
    const [declared, record] = [
      Object.entries(history).map((entry) => this.compileWindow('history', ...entry)),
      Object.entries(recordWindows).map((entry) => this.compileWindow('agent', ...entry)),
    ];
    const environment = rules.length > 0 ? createRuleEnvironment(history) : undefined;
    this.rules = rules.map((definition, index) => {
      const condition = this.compile(definition.when, environment!, ['rules', index, 'when']);
      const windows = [...declared, ...record].filter(({ variable, name }) =>
        readsField(condition, variable, name),
      );
      const readsAge = readsField(condition, 'agent', 'age_days');
      return { definition, project, condition, windows, readsAge };
    });
    this.windows = [...new Set([...declared, ...this.rules.flatMap(({ windows }) => windows)])];
  }

  private compileWindow(
    variable: CompiledWindow['variable'],
    name: string,
    definition: WindowDefinition,
  ): CompiledWindow {
    const isDeclared = variable === 'history';
    const environment = isDeclared ? createWindowEnvironment(definition) : undefined;
    return {
      variable,
      name,
      digest: computeWindowDigest(definition, this.project),
      definition,
      project: isDeclared ? this.project : undefined,
      condition: this.compile(definition.when, environment!, ['history', name, 'when']),
      fields: Object.entries(definition.fields).map(([field, source]) => [
        field,
        this.compile(source, environment!, ['history', name, 'fields', field], false)!,
      ]),
    };
  }

  /** An invalid expression is reported, and fails whenever it is evaluated. */
  private compile(
    source: string | undefined,
    environment: Environment,
    path: RuleError['path'],
    isCondition = true,
  ): Expression | undefined {
    if (source === undefined) return undefined;
    try {
      return compileExpression(source, environment, isCondition);
    } catch (error) {
      this.errors.push({ path, message: getErrorSummary(error) });
      const evaluate = (): never => {
        throw error;
      };
      return { evaluate, paths: [] };
    }
  }
}

const compiledPolicies = new WeakMap<RuleSections, CompiledRules>();

export const compilePolicyRules = (policy: RuleSections): CompiledRules =>
  compiledPolicies.getOrInsertComputed(policy, () => new CompiledRules(policy));

/** For the event of a policy switch. Undefined if `policy` has no windows. */
export function listWindowDigests(policy: RuleSections): string[] | undefined {
  const { windows } = compilePolicyRules(policy);
  return windows.length > 0 ? windows.map(({ digest }) => digest) : undefined;
}

/** The windows of `policy` that read a `result`, of which `recorded` stored none of their fields. */
export function listUnrecordedWindows(policy: RuleSections, recorded: RuleSections): string[] {
  const recordedDigests = listWindowDigests(recorded) ?? [];
  return compilePolicyRules(policy)
    .windows.filter(({ digest }) => !recordedDigests.includes(digest))
    .filter(({ condition, fields }) =>
      [condition, ...fields.map(([, field]) => field)].some((expression) =>
        expression?.paths.some(([variable]) => variable === 'result'),
      ),
    )
    .map(({ name }) => name);
}
