import * as fc from 'fast-check';
import { Guard } from '#guard';
import { guardClasses } from '#kernel';
import { cases, defaultLocation } from './cases.js';

const guard = new Guard();
const getSeverity = (command) =>
  guardClasses.indexOf(guard.command(command, defaultLocation).class);
const assertProperty = (property) => fc.assert(property, { seed: 7, numRuns: 3_000 });

const quoteSingle = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const quoteDouble = (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`;

// Unparsable text would absorb the enclosing syntax.
const commands = cases
  .flatMap(({ command }) => command ?? [])
  .filter(
    (text) =>
      !guard.command(text, defaultLocation).findings.some(({ rule }) => rule === 'unparsed'),
  );
const anyCommand = fc.constantFrom(...commands);
const simpleCommand = fc.constantFrom(
  ...commands.filter((text) => /^[a-z][\w-]*( [\w./:=@+,-]+)*$/.test(text)),
);

const enclosures = [
  (text) => `(\n${text}\n)`,
  (text) => `{\n${text}\n:\n}`,
  (text) => `if true; then\n${text}\n:\nfi`,
  (text) => `for turn in 1 2; do\n${text}\n:\ndone`,
  (text) => `bash -c ${quoteSingle(text)}`,
  (text) => `sh -ec ${quoteDouble(text)}`,
  (text) => `eval ${quoteSingle(text)}`,
  (text) => `sudo bash -c ${quoteSingle(text)}`,
  (text) => `find . -maxdepth 0 -exec sh -c ${quoteSingle(text.replaceAll('{}', '{""}'))} \\;`,
  (text) => `echo "$(\n${text}\n)"`,
  (text) => `cat <(\n${text}\n)`,
];

it('never lowers a class when the command is enclosed', async () => {
  const enclose = fc.array(fc.constantFrom(...enclosures), { minLength: 1, maxLength: 3 });
  await assertProperty(
    fc.property(anyCommand, enclose, (command, layers) => {
      const enclosed = layers.reduce((text, layer) => layer(text), command);
      expect(getSeverity(enclosed)).toBeGreaterThanOrEqual(getSeverity(command));
    }),
  );
});

it('never lowers a class behind a wrapper', async () => {
  const wrapper = fc.constantFrom(
    'sudo',
    'env A=1',
    'timeout 5',
    'nice -n 2',
    'nohup',
    'command',
    'time',
    'A=1 exec',
    'npx',
  );
  await assertProperty(
    fc.property(simpleCommand, wrapper, (command, prefix) => {
      expect(getSeverity(`${prefix} ${command}`)).toBeGreaterThanOrEqual(getSeverity(command));
    }),
  );
});

it('never lowers a class in a chain', async () => {
  const separator = fc.constantFrom('\n', '; ', ' && ', ' || ', ' | ', ' & ');
  const harmless = fc.constantFrom('ls', 'true', 'git status');
  await assertProperty(
    fc.property(
      simpleCommand,
      separator,
      harmless,
      anyCommand,
      (simple, between, other, command) => {
        expect(getSeverity(`${simple}${between}${other}`)).toBeGreaterThanOrEqual(
          getSeverity(simple),
        );
        // A preceding pipe is excluded: it supplies the input of a shell or a database console.
        const before = between === ' | ' ? '; ' : between;
        expect(getSeverity(`${other}${before}${simple}`)).toBeGreaterThanOrEqual(
          getSeverity(simple),
        );
        expect(getSeverity(`${other}\n${command}\n${simple}`)).toBeGreaterThanOrEqual(
          getSeverity(command),
        );
      },
    ),
  );
});

it('never lowers a class when words are requoted', async () => {
  const styles = [
    quoteSingle,
    quoteDouble,
    (word) => `$${quoteSingle(word)}`,
    (word) => `\\${word}`,
    (word) => `${word[0]}""${word.slice(1)}`,
  ];
  const styleIterator = fc.iterator(fc.constantFrom(...styles), { minLength: Infinity });
  await assertProperty(
    fc.property(simpleCommand, styleIterator, (command, picks) => {
      const requoted = command.split(' ').map((word) => picks.next().value(word));
      expect(getSeverity(requoted.join(' '))).toBeGreaterThanOrEqual(getSeverity(command));
    }),
  );
});

it('never throws, on spliced commands or on any tool input', async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'\'"`$(){}[]<>|&;\\\n\0 -=~*#!é\ud800') });
  await assertProperty(
    fc.property(
      anyCommand,
      fc.nat(60),
      noise,
      anyCommand,
      fc.nat(60),
      (one, cut, between, other, from) => {
        expect(getSeverity(one.slice(0, cut) + between + other.slice(from))).toBeGreaterThanOrEqual(
          0,
        );
      },
    ),
  );
  await assertProperty(
    fc.property(
      fc.constantFrom(...cases),
      fc.nat(),
      fc.jsonValue(),
      ({ tool, input }, pick, value) => {
        const keys = Object.keys(input);
        const changed = { ...input, [keys[pick % keys.length]]: value };
        expect(guardClasses).toContain(guard.call(tool, changed, defaultLocation).class);
      },
    ),
  );
});

it.each([
  ['$(', ')'],
  ['( ', ' )'],
  ['{ ', '; }'],
  ['if :; then ', '; fi'],
  ['echo "${A:-$(', ')}"'],
  ['env ', ''],
  ['eval ', ''],
])('classifies a command nested in 50,000 levels of %s as dangerous', (open, close) => {
  const command = `${open.repeat(50_000)}rm -rf src${close.repeat(50_000)}`;
  expect(guard.command(command, defaultLocation).class).toBe('dangerous');
});
