import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { findBuiltInPolicy } from '#config';
import { YamlFile } from '#config/yaml-file';
import { evolveGlobalState, formatPolicyLabel, initialGlobalState } from '#kernel';
import { loadPolicy, parseProjectFile } from '#policy';
import { type Configuration, getRuleSet } from '#rules';
import { CaseRunner, projectScope } from './case-runner.js';
import { type TestFile, testFileSchema } from './schema.js';

export interface PolicyTestReport {
  cases: { file: string; name: string; failure: string | null }[];
  /** The rules whose condition held in no case. */
  unreached: { policy: string; rules: string[] }[];
}

function loadConfiguration(path: string, tests: TestFile, policyOverride?: string): Configuration {
  const resolvePath = (name: string): string =>
    isAbsolute(name) ? name : join(dirname(path), name);
  const named = tests.policy ?? 'balanced';
  const policy = loadPolicy(policyOverride ?? findBuiltInPolicy(named) ?? resolvePath(named));
  if (!tests.project) return { policy, globalState: initialGlobalState };
  const projectPath = resolvePath(tests.project);
  const scope = tests.defaults.scope ?? projectScope;
  const file = parseProjectFile(readFileSync(projectPath, 'utf8'), scope, projectPath);
  const by = { key_id: 'test', name: 'test' };
  const event = { type: 'project_acceptance', project: { scope, file }, by } as const;
  return {
    policy,
    globalState: evolveGlobalState(initialGlobalState, { ...event, id: '', seq: 1, at: 0 }),
  };
}

/** Returns the first failure as `file:line: cause`. Later steps would rest on a wrong verdict. */
function runCase(
  runner: CaseRunner,
  file: YamlFile,
  tests: TestFile,
  index: number,
): string | null {
  const { steps } = tests.cases[index]!;
  if (!steps.some((step) => 'expect' in step))
    return file.formatError(['cases', index], 'no step has "expect"');
  for (const [stepIndex, step] of steps.entries()) {
    const failure = runner.runStep(step);
    if (failure) return file.formatError(['cases', index, 'steps', stepIndex], failure);
  }
  return null;
}

/** Throws if a file is invalid. `policyOverride` replaces the policy that each file names. */
export function runPolicyTests(paths: string[], policyOverride?: string): PolicyTestReport {
  const coverage = new Map<string, { policy: string; ruleIds: string[]; matched: Set<string> }>();
  const cases = paths.flatMap((path) => {
    const file = new YamlFile(path, readFileSync(path, 'utf8'), 'input');
    const tests = file.validate(testFileSchema);
    const configuration = loadConfiguration(path, tests, policyOverride);
    const { policy, globalState } = configuration;
    const { matched } = coverage.getOrInsert(
      `${policy.digest} ${globalState.projects?.[0]?.accepted?.digest}`,
      {
        policy: [formatPolicyLabel(policy), tests.project ?? []].flat().join(' with '),
        ruleIds: getRuleSet(configuration).rules.items.map(({ definition }) => definition.id),
        matched: new Set(),
      },
    );
    return tests.cases.map(({ name }, index) => {
      const runner = new CaseRunner(configuration, tests, matched);
      return { file: path, name, failure: runCase(runner, file, tests, index) };
    });
  });
  const unreached = [...coverage.values()]
    .map(({ policy, ruleIds, matched }) => ({
      policy,
      rules: ruleIds.filter((id) => !matched.has(id)),
    }))
    .filter(({ rules }) => rules.length > 0);
  return { cases, unreached };
}
