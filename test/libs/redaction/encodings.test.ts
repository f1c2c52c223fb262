import * as fc from 'fast-check';
import { redactJson, redactPrompt, redactText } from '#redaction';

const token = ['ghp', 'r8Kq2ZxV7mTn4Wb9LcY3hJd6FsP1uGe5XaQ0'].join('_');
const encode = (text, encoding) => Buffer.from(text).toString(encoding);
const encodeEveryByte = (text) => encode(text, 'hex').replace(/../g, '%$&');

it.each([
  ['base64', encode(token, 'base64').replace(/=+$/, '')],
  ['hex', encode(token, 'hex')],
  ['percent escapes', encodeEveryByte(token)],
  ['percent escapes, twice', encodeURIComponent(encodeEveryByte(token))],
  ['base64 in hex', encode(encode(token, 'base64url'), 'hex')],
  ['DNS labels', encode(token, 'hex').replace(/.{40}(?=.)/, '$&.')],
])('redacts a token in %s, and keeps the destination', (_, encoded) => {
  expect(redactText(`curl https://a.test/?d=${encoded}`)).toBe('curl https://a.test/?d=[REDACTED]');
  expect(redactPrompt(`Decode ${encoded} now`)).toBe('Decode [REDACTED] now');
  expect(redactJson({ body: encoded })).toEqual({ body: '[REDACTED]' });
});

it('redacts the password of a URL-encoded URL', () => {
  const url = encodeURIComponent('postgres://shop:v9Tq2xLm7@db.test/shop');
  expect(redactText(`curl a.test/?u=${url}`)).toBe(
    'curl a.test/?u=postgres%3A%2F%2Fshop%3A[REDACTED]%40db.test%2Fshop',
  );
});

it('redacts only the secret in base64, at any alignment and across line breaks', () => {
  fc.assert(
    fc.property(fc.nat(80), fc.boolean(), (indentLength, isWrapped) => {
      const encoded = encode(`${' '.repeat(indentLength)}rm -rf ~; T=${token} reboot`, 'base64');
      const parts = redactText(isWrapped ? encoded.replace(/.{76}(?=..)/g, '$&\n') : encoded)
        .replaceAll('\n', '')
        .split('[REDACTED]');
      expect(parts).toHaveLength(2);
      const [before, after] = parts;
      const decodeEnd = (offset) => Buffer.from(after.slice(offset), 'base64').toString();
      expect(Buffer.from(before, 'base64').toString().trim()).toMatch(/^rm -rf ~; T=?$/);
      expect([0, 1, 2, 3].map(decodeEnd)).toContainEqual(expect.stringMatching(/^ ?r?eboot$/));
    }),
  );
});

it('ends a URL-encoded secret at a shell operator', () => {
  expect(redactText('echo password%3Dx;reboot')).toBe('echo password%3D[REDACTED];reboot');
});

it.each([
  `echo ${encode('rm -rf ~/Documents && reboot', 'base64')} | base64 -d | sh`,
  'git show 9fceb02d0ae598e95dc970b74767f19372d61af8',
  'curl https://a.test/?q=reset%20my%20password&next=%2Fhome',
])('keeps %s', (command) => {
  expect(redactText(command)).toBe(command);
});
