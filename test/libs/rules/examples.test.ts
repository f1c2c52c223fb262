import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { buildJsonSchemas, runPolicyTests } from '#simulation/policy-tests';
import {
  createTempDirectory,
  projectRoot,
  runStanding,
  writeTempFile,
} from '../../support/processes.js';

const listFiles = (pattern) => globSync(join(projectRoot, pattern));
const readSchema = (name) => JSON.parse(readFileSync(join(projectRoot, 'schemas', name), 'utf8'));

it("passes the examples' cases, which reach every rule", () => {
  const { cases, unreached } = runPolicyTests(listFiles('examples/policies/*.test.yaml'));
  expect(cases.length).toBeGreaterThan(15);
  expect(cases.filter(({ failure }) => failure)).toEqual([]);
  expect(unreached).toEqual([]);
});

describe('the JSON Schemas', () => {
  it.each(Object.entries(buildJsonSchemas()))('%s is current: npm run schemas', (name, schema) =>
    expect(readSchema(name)).toEqual(schema),
  );

  it.each(listFiles('{examples/policies,policies}/*.yaml'))('accept %s', (path) => {
    const name = path.endsWith('.test.yaml') ? 'policy-test' : 'policy';
    const schema = z.fromJSONSchema(readSchema(`${name}.schema.json`));
    const value = parse(readFileSync(path, 'utf8'));
    expect(schema.safeParse(value).error).toBeUndefined();
    expect(schema.safeParse({ ...value, misspelt: true }).success).toBe(false);
  });
});

describe('standing policy test', () => {
  const project = `
guard: { protect: { write: [migrations] } }
rules:
  - { id: large, tools: [refund], when: input.amount > 5, effect: deny }
  - { id: unused, tools: [other], effect: deny }`;

  function runCases(steps) {
    const directory = createTempDirectory();
    writeTempFile('.standing.yaml', project, directory);
    const text = `project: .standing.yaml\ncases:\n  - name: first\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
    return runStanding(['policy', 'test', writeTempFile('cases.yaml', text, directory)]);
  }

  it('exits 0, and names the rules that no case reached', async () => {
    const steps = [
      '{ call: refund, input: { amount: 6 }, expect: Deny }',
      '{ call: Bash, cwd: /app, input: { command: touch migrations/a.sql }, expect: ask }',
    ];
    expect(await runCases(steps)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/No case reached .*: unused\n1 of 1 cases passed/),
    });
  });

  it.each([
    [
      '{ call: refund, input: { amount: 6 }, expect: allow }',
      /cases.yaml:5: .*expected allow, but got deny/,
    ],
    ['{ call: refund, expect: deny }', /but got ask.*could not be evaluated: .*amount/],
    ['{ call: refund, input: { amount: 6 } }', /cases.yaml:3: .*no step has "expect"/],
    ['{ call: refund, expected: deny }', /cases.yaml:5: .*expected: no such setting/],
    ['{ tool: refund, expect: deny }', /cases.yaml:5: .*a step needs one of the keys/],
  ])('exits 1 for %s', async (step, message) => {
    const { code, stdout, stderr } = await runCases([step]);
    expect({ code, output: stdout + stderr }).toEqual({
      code: 1,
      output: expect.stringMatching(message),
    });
  });
});
