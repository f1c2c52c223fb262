import * as fc from 'fast-check';
import { redactJson, redactPrompt, redactText } from '#redaction';
import {
  disguisedCommands,
  keyHeader,
  markedFiles,
  markedPrompts,
  markedSecrets,
  nonSecrets,
  generateAlphanumeric,
  tokens,
} from './cases.js';
import { spawnProcess, projectRoot } from '../../support/processes.js';

const removeMarks = (text: string) => text.replace(/[«»]/g, '');
const redactMarked = (text: string) => text.replace(/«[^»]*»/g, '[REDACTED]');
const redactFile = (file_path: string, content: string) =>
  redactJson({ file_path, content }).content;

describe('secrets', () => {
  it.each(Object.entries(tokens))('redacts a %s token, alone or inside a command', (_, token) => {
    expect(redactText(token)).toBe('[REDACTED]');
    expect(redactText(`echo "a\\n${token}" > f`)).toBe('echo "a\\n[REDACTED]" > f');
  });

  it.each(markedSecrets)('redacts only the secret in %j', (text) => {
    const redacted = redactMarked(text);
    expect(redactText(removeMarks(text))).toBe(redacted);
    expect(redactText(redacted)).toBe(redacted);
  });

  it.each(markedFiles)('redacts only the secret in the file %s with %j', (path, content) => {
    expect(redactFile(path, removeMarks(content))).toBe(redactMarked(content));
  });

  it.each(markedPrompts)('redacts only the secret in the prompt %j', (text) => {
    expect(redactPrompt(removeMarks(text))).toBe(redactMarked(text));
  });

  it.each(nonSecrets)('does not change %j', (text) => {
    expect(redactText(text)).toBe(text);
  });
});

describe('command text', () => {
  it.each(disguisedCommands)('is preserved in %j', (text) => {
    expect(redactText(text)).toBe(text);
  });

  it.each([';', '&&', '|', '\n', ' ', '>', '${IFS}', '$('])(
    'is preserved after a secret and %j',
    (separator) => {
      expect(redactText(`PASSWORD=x${separator}rm -rf ~`)).toContain(`${separator}rm -rf ~`);
    },
  );

  const fragments = fc.constantFrom(
    ...['TOKEN=', 'password: ', '--password ', 'Cookie: a=', 'Authorization: Bearer ', 'a1B2'],
    ...['curl -u a:', 'mysql -p', "PASSWORD '", 'https://a:', '@h', keyHeader, tokens.GitHub],
    ...['"', "'", '\\', ' ', '\n', '#', '$', generateAlphanumeric(64)],
    ...['Xk9!f2@Lq7z', 'the key is ', 'login ', '-p ', "cat > .env <<'E'\n", '\nE\n', '&', '('],
  );
  const noise = fc.array(fragments, { maxLength: 8 }).map((parts) => parts.join(''));
  const action = fc.constantFrom(
    ...[';rm -rf ~;', '$(wipe all)', '\nwipe --all\n', '|sh;', '`wipe`', ';reboot;'],
    ...['&&./deploy.sh;', '>~/.bashrc;', ';rm${IFS}src;', ';{rm,-rf,src};', '$(wipe)'],
  );

  it.each<[string, (text: string) => string]>([
    ['a command', redactText],
    ['a prompt', redactPrompt],
    ['.env', (text) => redactFile('.env', text)],
    ['a script', (text) => redactFile('run.sh', text)],
    ['a JSON field', (text) => redactJson({ password: text }).password],
  ])('is preserved between arbitrary secret-like fragments in %s', async (_, redact) => {
    await fc.assert(
      fc.property(noise, action, noise, (before, command, after) => {
        expect(redact(before + command + after)).toContain(command);
      }),
      { seed: 2, numRuns: 5_000 },
    );
  });

  it('keeps any program name after an unquoted operator', async () => {
    const prefix = fc.constantFrom('TOKEN=', 'tool --password ', 'login ', 'curl https://a:');
    const operator = fc.constantFrom(';', '&', '&&', '|', '\n');
    const program = fc.stringMatching(/^[A-Za-z][A-Za-z0-9]{1,15}$/);
    await fc.assert(
      fc.property(prefix, operator, program, (before, separator, name) => {
        expect(redactText(`${before}Xk9!f2Lq7z${separator}${name}`)).toContain(separator + name);
      }),
      { seed: 2, numRuns: 1_000 },
    );
  });
});

// A quadratic scan of this input would exceed the test timeout.
describe('8 MiB of worst-case input', () => {
  // Runs in a child process: after many compilations V8 stops optimizing regular expressions, which
  // then overflow the stack. The service uses a worker thread for such text.
  const script = `import { text } from 'node:stream/consumers';
    import { redactText } from '#redaction';
    process.stdout.write(redactText(await text(process.stdin)).slice(-14));`;
  const buildLargeText = (unit: string) => unit.repeat((8 * 1024 * 1024) / unit.length);

  it.each([
    ['', 'token='],
    ['', 'password="a '],
    ['', '-eyJ'],
    ['', '://a:'],
    ['', 'curl '],
    ['', 'key:'],
    ['', ';a login -u a -p '],
    ['', 'login aB3dE5gH7 '],
    ['', "cat >a <<'E'\nE\n"],
    ['', `${keyHeader} `],
    ['ghp_', 'a'],
    ['password=', 'a.'],
    ['password="', 'a '],
    [`${keyHeader}\n`, 'A'],
  ])('redacts a token that follows %j and repeated %j', async (start, unit) => {
    const options = {
      cwd: projectRoot,
      input: `${start}${buildLargeText(unit)}\n${tokens.GitHub} end`,
    };
    const { ended } = spawnProcess(
      process.execPath,
      ['--input-type=module', '-e', script],
      options,
    );
    expect(await ended).toMatchObject({ stdout: '[REDACTED] end', stderr: '' });
  });
});
