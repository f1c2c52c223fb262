import { replacePrefix } from '../../../../libs/local-runtime/src/postgres/conda-prefix.js';

test('replaces every occurrence of the prefix, and preserves string offsets', () => {
  const executable = Buffer.from('a\0/é/env/share\0-I/é/env/x -L/é/env\0b\0');

  replacePrefix(executable, '/é/env', '/fd/4');

  expect(executable.toString()).toBe('a\0/fd/4/share\0\0\0-I/fd/4/x -L/fd/4\0\0\0\0\0b\0');
});

test('rejects a longer prefix', () => {
  expect(() => replacePrefix(Buffer.from('/a/share\0'), '/a', '/fd/4')).toThrow('too short');
});
