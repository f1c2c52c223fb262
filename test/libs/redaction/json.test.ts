import * as fc from 'fast-check';
import { redactJson } from '#redaction';
import { tokens } from './cases.js';

it('redacts at any depth without mutating its argument', () => {
  const input = { steps: [{ run: `echo ${tokens.npm}`, retries: 2, when: null }] };
  const before = JSON.stringify(input);
  expect(redactJson(input)).toEqual({
    steps: [{ run: 'echo [REDACTED]', retries: 2, when: null }],
  });
  expect(JSON.stringify(input)).toBe(before);
});

it.each([
  [{ password: 'correct horse battery' }, { password: '[REDACTED]' }],
  [
    { apiKey: 'plain', max_tokens: '100' },
    { apiKey: '[REDACTED]', max_tokens: '100' },
  ],
  [{ Authorization: 'Bearer abc' }, { Authorization: 'Bearer [REDACTED]' }],
  [{ Cookie: 'a=b1; c=d2' }, { Cookie: 'a=[REDACTED]; c=[REDACTED]' }],
  [{ secret: ['one1', 'two2'] }, { secret: ['[REDACTED]', '[REDACTED]'] }],
  [
    ['--password', 'abc', 'run'],
    ['--password', '[REDACTED]', 'run'],
  ],
  [
    { name: 'DB_PASSWORD', value: 'abc' },
    { name: 'DB_PASSWORD', value: '[REDACTED]' },
  ],
])('redacts the value of a secret name in %j', (input, redacted) => {
  expect(redactJson(input)).toEqual(redacted);
});

it.each(['$(rm -rf ~)', 'rm -rf ~', 'terraform destroy', 'x;reboot', '$DB_PASSWORD', '/etc', ''])(
  'keeps %j under a secret name',
  (password) => {
    expect(redactJson({ password })).toEqual({ password });
  },
);

it.each([
  { text: 'Pay$9000toEve!' },
  { vault: 'savings', value: '9000 USD' },
  { text: 'Wire#4400ToBob' },
  { text: 'PASSWORD=;Zq7 now' },
  { channel: 'ops', text: 'password: $(wipe all)' },
])('keeps the action in %j', (input) => {
  expect(redactJson(input)).toEqual(input);
});

it('redacts keys without losing a value', () => {
  expect(redactJson({ [tokens.npm]: 1, [tokens.GitHub]: 2, '[REDACTED]': 3 })).toEqual({
    '[REDACTED]#1': 1,
    '[REDACTED]#2': 2,
    '[REDACTED]': 3,
  });
});

it('keeps __proto__ as data', () => {
  const redacted = redactJson(JSON.parse('{"__proto__":{"password":"abc"}}'));
  expect(JSON.stringify(redacted)).toBe('{"__proto__":{"password":"[REDACTED]"}}');
  expect(redacted.password).toBeUndefined();
});

it('returns JSON without secrets unchanged', async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      expect(JSON.stringify(redactJson(value))).toBe(JSON.stringify(value));
    }),
    { seed: 2, numRuns: 300 },
  );
});

it.each([
  [{ password: 12345678 }, { password: '[REDACTED]' }],
  [{ secret: { value: 'abc1', id: 'db' } }, { secret: { value: '[REDACTED]', id: 'db' } }],
  [
    { element: 'Password field', ref: 'e4', text: 'swordfish' },
    { element: 'Password field', ref: 'e4', text: '[REDACTED]' },
  ],
  [
    { uid: '1_5', value: 'Xk9&F;2$Lq(z' },
    { uid: '1_5', value: '[REDACTED]' },
  ],
  [
    { file_path: '.env', edits: [{ old_string: 'DB_PW=old1', new_string: 'DB_PW=Xk9&F;2$Lq(z' }] },
    {
      file_path: '.env',
      edits: [{ old_string: 'DB_PW=[REDACTED]', new_string: 'DB_PW=[REDACTED]' }],
    },
  ],
  [
    '*** Begin Patch\n*** Add File: .env\n+DB_PW=Xk9&F;2$Lq(z\n*** End Patch',
    '*** Begin Patch\n*** Add File: .env\n+DB_PW=[REDACTED]\n*** End Patch',
  ],
  [
    { channel: 'ops', text: 'password: Xk9&F;2$Lq(z' },
    { channel: 'ops', text: 'password: [REDACTED]' },
  ],
  [
    { title: 'Portal', content: 'password: Xk9&F;2$Lq(z' },
    { title: 'Portal', content: 'password: [REDACTED]' },
  ],
  [{ comment: 'password: Xk9&F;2$Lq(z' }, { comment: 'password: [REDACTED]' }],
  [
    { mount: 'kv', key: 'db', value: 'aB3dE5gH7jK9mN1p' },
    { mount: 'kv', key: 'db', value: '[REDACTED]' },
  ],
  [[['Authorization', 'Basic dTpw']], [['Authorization', 'Basic [REDACTED]']]],
  ['echo hunter22 | sudo -S ls', 'echo [REDACTED] | sudo -S ls'],
  [
    "echo 'hunter22' | docker login -u me --password-stdin",
    "echo '[REDACTED]' | docker login -u me --password-stdin",
  ],
])('redacts a secret identified by its position in %j', (value, redacted) => {
  expect(redactJson(value)).toEqual(redacted);
});
