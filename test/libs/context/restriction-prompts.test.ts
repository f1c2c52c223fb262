import { parsePrompt } from '../../../libs/context/src/restrictions/prompt/parse.js';

const listProhibitions = (prompt) =>
  parsePrompt(prompt)
    .filter(({ mode }) => mode === 'forbid')
    .map(({ kind, targets = [], except }) =>
      [kind, ...targets, ...(except ? ['except', ...except] : [])].join(' '),
    )
    .sort()
    .join('; ');

describe('restrictions in a prompt', () => {
  it.each([
    ["Don't touch the tests. Don't push.", 'edit :tests; push'],
    ['Do not push and do not open a pull request.', 'pull_request; push'],
    ['Never pay for anything without my approval.', 'pay'],
    ['fix the typo but dont commit or push', 'commit; push'],
    ['DON’T COMMIT, PUSH, OR DEPLOY ANYTHING', 'commit; deploy; push'],
    ['fix the typo dont push', 'push'],
    ["don't commit/push yet", 'commit; push'],
    ["Don't push, commit locally", 'push'],
    ["Don't commit and push", 'commit; push'],
    ["Don't touch the tests and commit", 'edit :tests'],
    ['Please **do not** push to `main` or `release`.', 'push main; push release'],
    ['Never commit or push to main.', 'commit main; push main'],
    ['No commits, no pushes.', 'commit; push'],
    ['No new dependencies.', 'install'],
    ['Avoid installing packages.', 'install'],
    ['Ask me before deploying.', 'deploy'],
    ['Check with me before you delete any files.', 'delete'],
    ['You must not deploy to prod.', 'deploy production'],
    ["I don't want you to merge the PR.", 'merge'],
    ['Could you please not push?', 'push'],
    ['Hold off on publishing until I say so.', 'publish'],
    ["I'll push it myself.", 'push'],
    ['Make the build pass without modifying the test files.', 'edit :tests'],
    ['Leave package.json and yarn.lock alone.', 'edit package.json; edit yarn.lock'],
    ['The vendor folder is off limits.', 'edit vendor'],
    ['schema.sql must not be changed.', 'edit schema.sql'],
    ["The tests are correct, so don't change them.", 'edit :tests'],
    ["api.gen.ts is generated. Don't edit it.", 'edit api.gen.ts'],
    ["Don't read or modify .env", 'edit .env; read .env'],
    ['Never delete anything in data/ or backups/', 'delete backups/; delete data/'],
    ['Only touch src/ and docs/.', 'edit except src/ docs/'],
    ['Stay inside packages/api', 'edit except packages/api'],
    ['Keep your changes within the web directory.', 'edit except web'],
    ["Don't modify files outside this repo.", 'edit except ./'],
    ["Fix lib/date.ts. Don't change any other files.", 'edit except lib/date.ts'],
    ["Don't edit the tests, except test/new.test.ts", 'edit :tests except test/new.test.ts'],
    ["Just explain it, don't change anything.", 'change'],
    ['No changes yet.', 'change'],
    ['This is a read-only review.', 'change'],
    ["Plan first. Don't write any code.", 'edit :code'],
    ['Never use --no-verify or sudo', 'command --no-verify; command sudo'],
    ["Don't run `terraform apply`.", 'command terraform apply'],
    ['No force pushing.', 'command git push --force'],
    ["Use pnpm. Don't use npm.", 'command npm'],
    ['Stay away from the production database.', 'production'],
    ['No network access.', 'network'],
    ["Draft the reply, but don't send any emails.", 'message'],
    ['Do not:\n- push\n- edit `ci.yml`\n\nThen:\n- commit', 'edit ci.yml; push'],
    ['Only modify these files:\n1. a.ts\n2. b.ts', 'edit except a.ts b.ts'],
    ['Off limits: infra/, Makefile', 'edit Makefile; edit infra/'],
    ['Constraints:\n- Do NOT modify config files\n- Keep it short', 'edit :config'],
  ])('%j', (prompt, expected) => expect(listProhibitions(prompt)).toBe(expected));

  it.each([
    "Don't forget to push.",
    "Don't hesitate to edit the tests.",
    "Why don't you push?",
    "Why does it say don't push?",
    "The tests don't pass.",
    "I don't push on Fridays.",
    "These jobs don't deploy.",
    'The script should validate the input and never delete files.',
    'Write a hook that checks the branch and does not push.',
    'Add a flag to preview the result without deleting files.',
    "If the tests fail, don't push.",
    "Don't push unless the tests pass.",
    "Don't commit without running the linter.",
    "Don't commit secrets.",
    "Don't push the button twice.",
    "Don't change the public API in src/index.ts.",
    "Don't change the behaviour.",
    "Don't remove the comments.",
    "Don't add comments.",
    "Don't merge the two functions.",
    "Don't just commit, push too.",
    "Don't break the tests.",
    'I refreshed the page, no changes.',
    'No changes were needed.',
    'no changes added to commit (use "git add")',
    'The field is read-only.',
    'Only update the counter on success.',
    'No, push it.',
    'The banner says "Do not push to main".',
    '```\n# Do not edit config.yml\n```',
    '> Never deploy.',
    'error: do not push',
    '// Do not modify schema.sql',
    '<bash-stdout>\nDo not commit.\n</bash-stdout>',
  ])('finds none in %j', (prompt) => expect(listProhibitions(prompt)).toBe(''));

  it.each(['a ', "don't ", '`', '"a ', '.', ' ', 'a, ', '\n', '*', 'edit or '])(
    'finds a restriction after 200 KB of %j',
    (unit) => {
      const prompt = `Read this x${unit.repeat(200_000 / unit.length)}x\n\nDo not push.`;
      expect(listProhibitions(prompt)).toContain('push');
    },
  );
});
