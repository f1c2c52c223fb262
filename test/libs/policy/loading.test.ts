import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatPolicyLabel, getPolicyQuestions } from '#kernel';
import { loadPolicy, parsePolicy } from '#policy';

const parseLines = (...lines) => parsePolicy(lines.join('\n'), 'team.yaml');
const extendBalanced = (...lines) => parseLines('extends: balanced', 'name: team', ...lines);

describe('a built-in policy', () => {
  it.each([
    ['balanced', ['beyond_scope', 'destructive', 'violates_restriction']],
    ['r2r', ['beyond_scope', 'destructive']],
  ])('%s loads by its name, in any case', (name, questions) => {
    const policy = loadPolicy(name);
    expect(formatPolicyLabel(policy)).toBe(name === 'balanced' ? 'balanced@3' : 'r2r@1');
    expect(Object.keys(getPolicyQuestions(policy)).sort()).toEqual(questions);
    expect(policy.sources).toEqual({ jev: 850_000, guard: 950_000 });
    expect(loadPolicy(name.toUpperCase())).toEqual(policy);
  });

  it('is suggested when the name is neither built in nor a file', () => {
    expect(() => loadPolicy('balnced')).toThrow(/balnced.*one of balanced, r2r/);
  });
});

describe('a file', () => {
  let directory;
  beforeAll(() => (directory = mkdtempSync(join(tmpdir(), 'policy-'))));
  afterAll(() => rmSync(directory, { recursive: true }));

  function writePolicy(text) {
    const path = join(directory, 'team.yaml');
    writeFileSync(path, text);
    return path;
  }

  it('loads by its path, with a byte order mark and CRLF', () => {
    expect(loadPolicy(writePolicy('\ufeffextends: balanced\r\nname: team\r\n'))).toEqual(
      extendBalanced(),
    );
  });

  it('is identified by its path in an error', () => {
    const path = writePolicy('extends: balanced\nname: team\nversion: 0\n');
    expect(() => loadPolicy(path)).toThrow(`${path}:3: version`);
  });
});

describe('extends', () => {
  it.each(['balanced', 'r2r'])('inherits every omitted setting from %s', (base) => {
    const { name, digest, ...settings } = loadPolicy(base);
    expect(parseLines(`extends: ${base}`, 'name: team')).toMatchObject({
      ...settings,
      name: 'team',
    });
  });

  it('merges mappings by key, without mutating the base', () => {
    const { admission } = extendBalanced('admission: { strong: { confidence: 0.95 } }');
    expect(admission.strong).toEqual({ confidence: 950_000, reliability: 800_000 });
    expect(extendBalanced().admission.strong.confidence).toBe(900_000);
  });

  it('adds a question, rewords one and drops one', () => {
    const policy = extendBalanced(
      'kinds:',
      '  spends: { question: "Does it spend money?", accepted: ask, held: none }',
      '  destructive: { question: "Does it delete anything?" }',
      '  violates_restriction: { question: false }',
    );
    expect(getPolicyQuestions(policy)).toEqual({
      beyond_scope: true,
      destructive: 'Does it delete anything?',
      spends: 'Does it spend money?',
    });
  });
});

describe('the digest', () => {
  it('changes with a setting, under the same name and version', () => {
    expect(extendBalanced('sources: { jev: 0.8 }').digest).not.toBe(extendBalanced().digest);
  });

  it('ignores comments, layout and restated values', () => {
    expect(extendBalanced('# Ours.', 'sources:', '  jev: 0.850').digest).toBe(
      extendBalanced().digest,
    );
  });
});
