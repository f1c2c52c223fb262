import { parsePolicy, parseProjectFile } from '#policy';

const formatRules = (when) => `rules:\n  - id: r\n    effect: deny\n    when: ${when}\n`;

it.each([
  '!has(input.a) && input.b',
  '! input.a',
  '!input.a',
  '!(input.a > 1)',
  '!input.a || true',
])('rejects the unquoted condition %s, whose start YAML reads as a tag', (when) => {
  const rules = formatRules(when);
  expect(() => parseProjectFile(rules, 'app')).toThrow(/:4: text that starts with ! needs quotes/);
  expect(() => parsePolicy(`extends: balanced\r\nname: a\r\n${rules}`, 'a')).toThrow(/^a:6: text/);
});

it.each(["'!input.a'", '>\n      !input.a', 'input.b &&\n      !input.a', '!!str true'])(
  'accepts the condition %j',
  (when) => expect(parseProjectFile(formatRules(when), 'app').rules).toHaveLength(1),
);
