import { estimateParseCost } from '../../../libs/guard/src/shell/parse-cost.js';
import { builtInRules, Guard } from '#guard';
import { cases, defaultLocation } from './cases.js';

const guard = new Guard();

describe.each([...new Set(cases.map(({ file }) => file))])('%s', (name) => {
  it('returns the expected class for each case', () => {
    const mismatches = cases
      .filter(({ file }) => file === name)
      .map((testCase) => ({
        ...testCase,
        got: guard.call(testCase.tool, testCase.input, testCase.where ?? defaultLocation),
      }))
      .filter(({ expected, got }) => got.class !== expected)
      .map(({ title, expected, got }) => `${title}: ${got.class} (${got.rule}), not ${expected}`);
    expect(mismatches).toEqual([]);
  });
});

it('has a case for every rule that needs no policy or inspection', () => {
  const matchedRuleIds = new Set(
    cases.flatMap(({ tool, input }) =>
      guard.call(tool, input, defaultLocation).findings.map(({ rule }) => rule),
    ),
  );
  expect([...builtInRules.keys()].filter((id) => !matchedRuleIds.has(id))).toEqual([
    'path.protected',
    'path.delete-lossless',
    'script.oversized',
  ]);
});

it('reports too-complex for text with a high parse cost, but not for other long text', () => {
  const getRuleId = (command) => guard.command(command, defaultLocation).rule;
  expect(getRuleId(`echo ${'${a[} '.repeat(20_000)}`)).toBe('too-complex');
  expect(getRuleId(`echo ${'${a[0]} '.repeat(20_000)}`)).not.toBe('too-complex');
  expect(getRuleId(`cat ${'<<a '.repeat(20_000)}`)).toBe('too-complex');
  expect(getRuleId(`echo ${'$(echo '.repeat(40)}${'a'.repeat(200_000)}`)).toBe('too-complex');
  expect(getRuleId('echo $(pwd) <<a\na\n'.repeat(2_000))).toBe('read');
});

it.each(["$(')'", '$(")"', '$(\\)', '$(#)\n', '$(`)`', '$(case a in a)', '$(${a:-)}', "$($'\\')'"])(
  'estimates a high cost for the unclosed substitution %j',
  (unit) => {
    const text = unit.repeat(5_000);
    expect(estimateParseCost(text)).toBeGreaterThan(text.length * 100);
  },
);

it.each(['"${a:-', '${a/', '${a:', '"${a:-\\}', "${a:-'}'", '${a/"}"', '${a:-`}`'])(
  'estimates an infinite cost for the unclosed expansion %j',
  (unit) => expect(estimateParseCost(unit.repeat(5_000))).toBe(Infinity),
);

it('estimates a linear cost for closed substitutions with nested quotes', () => {
  const text = `echo "$(grep -c '#"' "$(pwd)/it's" \${a:-"}"} <<<a)"\n`.repeat(5_000);
  expect(estimateParseCost(text)).toBeLessThan(text.length * 2);
});
