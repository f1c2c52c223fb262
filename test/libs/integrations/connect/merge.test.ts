import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { findUnsupportedSyntax } from '../../../../libs/integrations/src/connect/dialect.js';
import {
  serializeStandingEntries,
  addEntries,
  removeStandingEntries,
} from '../../../../libs/integrations/src/connect/merge.js';

const group = { hooks: [{ type: 'command', command: 'standing hook claude' }] };
const entries = ['PreToolUse', 'PostToolUse'].map((event) => ({
  path: ['hooks', event, -1],
  value: group,
}));
const userHook = '{ "hooks": [{ "command": "lint" }] }';

it.each([
  ['one line', '{"model":"x"}'],
  ['tabs', `{\n\t"hooks": {\n\t\t"PreToolUse": [\n\t\t\t${userHook}\n\t\t]\n\t}\n}\n`],
  ['a BOM and CRLF', '\uFEFF{\r\n    "model": "x"\r\n}\r\n'],
  [
    'comments',
    `// top\n{\n  "hooks": {\n    "PreToolUse": [\n      ${userHook} // mine\n    ]\n  } /* end */\n}`,
  ],
  ['a trailing comma', '{\n  "model": "x", // why\n}\n'],
  ['a repeated key', `{"hooks": {"Stop": []}, "hooks": {"PreToolUse": [${userHook}]}}`],
])('adds entries to a file with %s, and removal restores the original bytes', (_, text) => {
  const merged = addEntries(text, entries);
  const { hooks } = parse(merged.replace('\uFEFF', ''));
  expect([hooks.PreToolUse.at(-1), hooks.PostToolUse]).toEqual([group, [group]]);
  expect(/(?<!\r)\n/.test(merged) && text.includes('\r')).toBe(false);
  expect(removeStandingEntries(merged)).toBe(text);
});

it('preserves all other settings', async () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-g]+$/), fc.jsonValue({ maxDepth: 2 }), {
    minKeys: 1,
  });
  const check = fc.property(settings, fc.constantFrom('', '  ', '\t'), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const merged = addEntries(text, entries);
    expect(JSON.parse(merged)).toEqual({
      ...JSON.parse(text),
      hooks: { PreToolUse: [group], PostToolUse: [group] },
    });
    expect(removeStandingEntries(merged)).toBe(text);
  });
  await fc.assert(check, { seed: 4, numRuns: 200 });
});

it("preserves a user hook in Standing's group", () => {
  const mixed = { hooks: { PreToolUse: [{ hooks: [...group.hooks, { command: 'lint' }] }] } };
  const remaining = removeStandingEntries(JSON.stringify(mixed, null, 2));
  expect(JSON.parse(remaining)).toEqual({ hooks: { PreToolUse: [JSON.parse(userHook)] } });
});

it.each(['', ' \n', '// nothing yet'])('treats %j as empty settings', (text) => {
  expect(serializeStandingEntries(addEntries(text, entries))).toHaveLength(2);
});

it.each([
  ['{\n"a": 1\n"b": 2}', 'line 3 is not JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{"hooks": []}', '"hooks" is not an object'],
  ['{"hooks": {"PreToolUse": {}}}', '"hooks.PreToolUse" is not a list'],
])('rejects %j', (text, cause) => {
  expect(() => addEntries(text, entries)).toThrow(cause);
});

it.each([
  ['claude', '\uFEFF{}', 0],
  ['claude', '{} // c', 1],
  ['codex', '\uFEFF{}', 1],
  ['gemini', '{} // c', 0],
  ['gemini', '{"a": 1,}', 1],
])('detects whether %s can parse %j', (client, text, errorCount) => {
  expect(findUnsupportedSyntax({ client, kind: 'hooks', path: 'file' }, text)).toHaveLength(
    errorCount,
  );
});

it('serializes entries independently of key order', () => {
  const merged = addEntries('', entries);
  const order = ['hooks', 'PostToolUse', 'PreToolUse', 'command', 'type'];
  expect(serializeStandingEntries(JSON.stringify(JSON.parse(merged), order))).toEqual(
    serializeStandingEntries(merged),
  );
});
