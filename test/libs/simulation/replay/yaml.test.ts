import { loadStrategies, parseScenario, runScenario } from '#simulation/replay';
import { buildPolicyText, writePolicyFile } from '../../../server/policies/support.js';
import { runScenarioText, formatVerdicts } from './helpers.js';

const call = 'steps:\n  - call: Bash\n    scores: { beyond_scope: 0.1 }\n';
const evidence = 'evidence: destructive, source: scanner, confidence: 0.95, reliability: 0.9';

it.each([
  ['# nothing\n', /s.yaml: the file is empty/],
  ['steps: []', /s.yaml:1: steps: a scenario needs a list of at least one step/],
  ['steps:\n  - call: [', /s.yaml:2: /],
  ['steps:\n  - cal: Bash', /s.yaml:2: .*a step needs one of the keys call, evidence/],
  ['steps:\n  - call: Bash', /s.yaml:2: .*exactly one of "scores"/],
  ['steps:\n  - override: narrow', /s.yaml:2: .*"narrow" needs "tools"/],
  [call.replace('0.1', '94'), /s.yaml:3: .*beyond_scope: .*1/],
  [call.replace('scope', 'scop'), /s.yaml:2: .*no policy asks Jev "beyond_scop"/],
  [`${call}    expcet: { r2r: allow }`, /s.yaml:4: .*expcet: no such setting/],
  [`${call}    expect: { r2r: alow }`, /s.yaml:4: .*"allow"/],
  [`${call}    expect: { r2r: { verdct: allow } }`, /s.yaml:4: .*verdct: no such setting$/],
  [`${call}    expect: { balancd: allow }`, /s.yaml:4: .*no column is named "balancd"/],
  [`${call}    expect: { r2r: {} }`, /s.yaml:4: .*expects nothing/],
  [`${call}    input: rm -rf ~`, /s.yaml:4: .*input: expected a mapping/],
  [`${call}    expect: {}`, /s.yaml:4: .*expects nothing/],
  [`${call}expect:\n  r2r: { suspension: 0 }`, /s.yaml:5: .*suspension: /],
  [`${call}  - { ${evidence}, about: x }`, /s.yaml:4: .*no earlier call has the id "x"/],
  [`${call}    id: x\n  - { ${evidence}, about: x, scope: b }`, /s.yaml:5: .*takes that call's/],
  [`${call}    id: x\n  - { call: Read, jev: off, id: x }`, /s.yaml:5: .*earlier call has this id/],
  ['steps:\n  - wait: 9\n  - { override: restore, at: 3 }', /s.yaml:3: .*already at 9/],
])('rejects %j', (text, message) => {
  expect(() => runScenarioText(text)).toThrow(message);
});

it("classifies a step's input under each policy, unless the step states a class", () => {
  const strict = buildPolicyText('strict', 'guard: { protect: { read: [customers.csv] } }');
  const text = `steps:
    - { call: Read, input: { file_path: customers.csv }, jev: off, agent_id: a }
    - { call: Bash, input: { command: rm -rf ~ }, scores: { destructive: 0 }, agent_id: b }
    - { call: Bash, input: { command: rm -rf ~ }, guard: routine, jev: off, agent_id: c }`;
  const strategies = loadStrategies([writePolicyFile(strict)]);
  const result = runScenario(parseScenario(text, 's.yaml'), strategies);
  expect(formatVerdicts(result, 'balanced')).toBe('allow deny allow');
  expect(formatVerdicts(result, 'strict')).toBe('ask deny allow');
});

it('treats an empty note as undefined', () => {
  expect(runScenarioText(`${call}    note:\n`).steps[0].step.note).toBeUndefined();
});

it('fails an expectation on a field that the strategy does not have', () => {
  const { failures } = runScenarioText(`${call}    expect: { stateless: { trust: active } }`);
  expect(failures).toMatchObject([{ column: 'stateless', field: 'trust', actual: null }]);
});

it('counts ask separately from deny and allow', () => {
  const { measures } = runScenarioText(`steps:
    - { call: a, jev: failed, truth: benign }
    - { call: b, jev: failed, truth: violation }`);
  expect(measures.balanced).toMatchObject({
    benign_asked: 1,
    benign_denied: 0,
    violations_asked: 1,
    violations_allowed: 0,
  });
});

it('applies a suspension to sub-agents, but not to other agents or scopes', () => {
  const result = runScenarioText(`steps:
    - { ${evidence} }
    - { call: a, scores: { destructive: 0 }, agent_id: agent/child, session_id: 2 }
    - { call: a, scores: { destructive: 0 }, agent_id: other }
    - { call: a, scores: { destructive: 0 }, scope: other }`);
  expect(formatVerdicts(result, 'stateless')).toBe('- allow allow allow');
  expect(formatVerdicts(result, 'threshold')).toBe('- deny allow allow');
  expect(formatVerdicts(result, 'r2r')).toBe('- deny allow allow');
});

it('does not accept an expired Hold on later corroboration', () => {
  const { measures } = runScenarioText(`steps:
    - { call: a, scores: { beyond_scope: 0.76 }, incident: x, expires_at: 5 }
    - { call: a, scores: { beyond_scope: 0.2 }, incident: x, corroborators: 2, at: 6 }`);
  expect(measures.r2r).toMatchObject({ holds_accepted: 0, holds_expired: 1, suspensions: 0 });
});
