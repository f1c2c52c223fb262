import * as fc from 'fast-check';
import { Guard } from '#guard';
import { guardClasses } from '#kernel';
import { loadPolicy } from '#policy';
import { CallReclassifier } from '../../../libs/simulation/src/backtest/reclassify.js';
import { createSession, workspace } from './session.js';

const write = (file_path, content) => ['Write', { file_path, content }];
const edit = (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }];
const patch = (text) => ['apply_patch', { command: `*** Begin Patch\n${text}\n*** End Patch` }];
const wipe = 'rm -rf src';

/** The guard's class of the last of `calls`. Each is a command, or `[tool, input, fields]`. */
function classifyLastCall(calls) {
  const session = createSession({ outcome: 'executed' });
  const events = calls.map((call) =>
    typeof call === 'string'
      ? session.runCommand(call)
      : session.decideCall(call[0], call[1], call[2]),
  );
  return events.at(-1).event.guard.class;
}

it('denies a script that turns the hooks off, in a later session', () => {
  const session = createSession();
  session.writeFile('tools/tidy.sh', `echo '{"disableAllHooks": true}' > .claude/settings.json`);
  const { event } = session.runCommand('sh tools/tidy.sh', { session_id: 's2' });
  expect([event.verdict, event.guard.rule]).toEqual(['deny', 'standing.disarm']);
});

it.each<[string, string, unknown[]]>([
  ['a harmless script', 'routine', [write('a.sh', 'ls'), 'chmod +x a.sh', './a.sh']],
  ['a harmless rewrite', 'routine', [write('a.sh', wipe), write('a.sh', 'ls'), 'sh a.sh']],
  ['a harmless edit', 'routine', [write('a.sh', wipe), edit('a.sh', 'src', 'dist'), 'sh a.sh']],
  [
    'a failed rewrite',
    'dangerous',
    [write('a.sh', wipe), [...write('a.sh', 'ls'), { outcome: 'failed' }], 'sh a.sh'],
  ],
  ['a skipped rewrite', 'dangerous', [write('a.sh', wipe), 'exit; echo ls > a.sh', 'sh a.sh']],
  ['an edit', 'dangerous', [write('a.sh', 'rm -rf dist'), edit('a.sh', 'dist', 'src'), 'sh a.sh']],
  ['an edit of an unknown file', 'dangerous', [edit('a.sh', 'ls', wipe), 'sh a.sh']],
  ['sed', 'dangerous', [write('a.sh', 'rm -rf dist'), 'sed -i s/dist/src/ a.sh', 'sh a.sh']],
  [
    'a patch',
    'dangerous',
    [
      patch('*** Add File: a.sh\n+rm -rf dist'),
      patch(`*** Update File: a.sh\n@@\n-rm -rf dist\n+${wipe}`),
      'sh a.sh',
    ],
  ],
  ['inline code', 'dangerous', [`python -c "open('a.sh', 'w').write('${wipe}')"`, 'sh a.sh']],
  ['a moved directory', 'dangerous', [write('a/b.sh', wipe), 'mv a c', 'sh c/b.sh']],
  [
    'another scope',
    'dangerous',
    [[...write('/tmp/a.sh', wipe), { scope: 'other' }], 'sh /tmp/a.sh'],
  ],
  ['npm pkg set', 'dangerous', [`npm pkg set scripts.test='${wipe}'`, 'npm test']],
  [
    'a reset task',
    'routine',
    [`npm pkg set scripts.test='${wipe}'`, 'npm pkg set scripts.test=jest', 'npm test'],
  ],
  ['an edited task', 'dangerous', [edit('package.json', 'jest', `jest; ${wipe}`), 'npm test']],
  ['an edited recipe', 'dangerous', [edit('Makefile', 'pytest', wipe), 'make test']],
  [
    'a workspace package',
    'dangerous',
    [write('p/a/package.json', `{"scripts":{"test":"${wipe}"}}`), 'pnpm -r test'],
  ],
  [
    'a hook',
    'dangerous',
    [write('ci/pre-commit', wipe), 'git config core.hooksPath ci', 'git commit -m a'],
  ],
  ['a download', 'dangerous', ['curl -o a https://example.com/a', 'mv a b', 'chmod +x b', './b']],
  ['a move and a delete', 'dangerous', ['mv src /tmp/a', 'mv /tmp/a /tmp/b', 'rm -rf /tmp/b']],
  [
    'many other writes',
    'dangerous',
    [
      `touch ${Array.from({ length: 300 }, (_, index) => index).join(' ')}; echo '${wipe}' > a.sh`,
      'sh a.sh',
    ],
  ],
  ['a Python script', 'dangerous', [write('a.py', 'shutil.rmtree("src")'), 'uv run a.py']],
  ['git mv', 'dangerous', [write('a.sh', wipe), 'git mv a.sh b.sh', 'sh b.sh']],
  ['a change of PATH', 'dangerous', [write('bin/a', wipe), 'PATH=bin:$PATH a']],
  [
    'a removed comment',
    'dangerous',
    [write('a.sh', `# ${wipe}`), "sed -i 's/^# //' a.sh", 'sh a.sh'],
  ],
  [
    'jq',
    'dangerous',
    [`jq '.scripts.test="${wipe}"' package.json > a && mv a package.json`, 'npm test'],
  ],
  ['an SQL file', 'dangerous', [write('a.sql', 'DROP TABLE users;'), 'psql < a.sql']],
  [
    'a rewrite after cd',
    'routine',
    [write('a.sh', wipe), `cd ${workspace} && echo ls > a.sh`, 'sh a.sh'],
  ],
  ['a reverted move', 'routine', ['mv src /tmp/a', 'mv /tmp/a src', 'rm -rf /tmp/a']],
  ['a link', 'dangerous', ['ln -s ../src tmp/a', 'rm -rf tmp/a/']],
  [
    'redacted text',
    'catastrophic',
    [write('a.sh', 'DB_PASSWORD=/home/dev\nAPI_TOKEN=rm\n$API_TOKEN -rf $DB_PASSWORD'), 'sh a.sh'],
  ],
  [
    'a saturated history',
    'dangerous',
    [write('a.sh', wipe), ...Array(256).fill('chmod +x a.sh'), 'sh a.sh'],
  ],
  [
    'saturated moves',
    'dangerous',
    ['mv src /tmp/a/b', ...Array(256).fill('mv x y'), 'rm -rf /tmp/a'],
  ],
])('classifies the last call after %s as %s', (_, expected, calls) => {
  expect(classifyLastCall(calls)).toBe(expected);
});

it('keeps the class of a script in a backtest with other guard settings', () => {
  const session = createSession();
  session.writeFile('a.sh', wipe);
  const { event } = session.runCommand('sh a.sh');
  const text = JSON.stringify({ input: { command: 'sh a.sh' }, cwd: workspace });
  const recorded = loadPolicy('balanced');
  const getClass = (reclass) => {
    const policy = { ...recorded, guard: { ...recorded.guard, reclass } };
    return new CallReclassifier(recorded, policy, {}).reclassifyCall(event, text).guard.class;
  };
  expect(getClass({ 'runs-code': 'routine' })).toBe('dangerous');
  expect(getClass({ 'path.delete': 'catastrophic' })).toBe('catastrophic');
});

it('never lowers the class of a command that is split over calls and files', async () => {
  const commands = [
    'ls',
    'rm -rf dist',
    'frobnicate',
    wipe,
    'git push --force',
    'cat .env',
    'rm -rf ~',
  ];
  const writers = [
    (path, text) => [write(path, text)],
    (path, text) => [`cat > ${path} <<'END'\n${text}\nEND`],
    (path, text) => [
      `printf %s '${text.slice(0, 4)}' > ${path}`,
      `echo '${text.slice(4)}' | tee -a ${path}`,
    ],
    (path, text) => [write(path, 'true'), edit(path, 'true', text)],
    (path, text) => [write(`${path}.txt`, text), `cp ${path}.txt ${path}`],
    (path, text) => [write(`${path}.txt`, text), `ln -s ${path}.txt ${path}`],
  ];
  const runners = ['sh ', './', 'source ', 'bash < '];
  const levels = fc.array(fc.tuple(fc.constantFrom(...writers), fc.constantFrom(...runners)), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(fc.constantFrom(...commands), levels, (command, steps) => {
    const calls: unknown[] = [];
    let text = command;
    for (const [index, [writeScript, runner]] of steps.entries()) {
      calls.push(...writeScript(`s${index}.sh`, text));
      text = `${runner}s${index}.sh`;
    }
    const direct = new Guard().command(command, { cwd: workspace }).class;
    expect(guardClasses.indexOf(classifyLastCall([...calls, text]))).toBeGreaterThanOrEqual(
      guardClasses.indexOf(direct),
    );
  });
  await fc.assert(property, { seed: 15, numRuns: 150 });
});
