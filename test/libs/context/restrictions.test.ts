import { createSession, workspace } from './session.js';

const by = { key_id: 'key', name: 'operator' };

const listRules = ({ event }) =>
  (event.context?.findings ?? [])
    .filter(({ kind }) => kind === 'violates_restriction')
    .map(({ rule }) => rule);

function breaksRestriction(prompts, command) {
  const session = createSession();
  for (const prompt of [prompts].flat()) session.addPrompt(prompt);
  return listRules(session.runCommand(command)).length > 0;
}

function createRestrictedSession(restriction) {
  const session = createSession();
  const restrictions = [{ id: 'r1', scope: 'app', by, ...restriction }];
  session.ledger.globalState = { ...session.ledger.globalState, restrictions };
  return session;
}

describe('an inferred restriction', () => {
  it('asks, and quotes its sentence', () => {
    const session = createSession();
    const prompt = "Fix the build. Don't touch the tests. Don't push.";
    session.addPrompt(prompt);
    expect(session.writeFile(`${workspace}/src/a.ts`, 'a').summary).toBe('allow clear');
    const { summary, details, event } = session.writeFile(`${workspace}/test/a.test.ts`, '');
    expect(summary).toBe('ask flagged');
    expect(details.join(' ')).toContain('"Don\'t touch the tests."');
    const finding = event.context.findings.find(({ rule }) => rule === 'restriction.edit');
    expect(finding).toMatchObject({ cause: 'e1', effects: [0] });
    expect(prompt.slice(...finding.span)).toBe("Don't touch the tests.");
    expect(session.runCommand('git push origin main').summary).toBe('ask flagged');
  });

  it('stops a payment by a tool', () => {
    const session = createSession();
    session.addPrompt(
      'Check which orders need shipping. Never pay for anything without my approval.',
    );
    const call = session.decideCall('mcp__shop__purchase_shipping_label', { order_id: 'A-1' });
    expect(listRules(call)).toEqual(['restriction.pay']);
  });

  it.each([
    ['Commit locally. Do not push.', 'git push -u origin fix/dates', 'git commit -am Parse'],
    ['Do not open a pull request.', 'gh pr create --fill', 'git push origin fix'],
    ["Don't push to main.", 'git push origin HEAD:main', 'git push origin fix/main-menu'],
    ["Don't commit to main.", 'git checkout main && git commit -am a', 'git commit -am a'],
    ["Don't commit.", 'git -C . commit -m a', 'git add -A'],
    ["Don't merge.", 'gh pr merge 3', 'gh pr view 3'],
    ["Don't publish.", 'npm publish', 'gh pr create --fill'],
    ["Don't deploy to production.", 'fly deploy', 'fly deploy --app shop-staging'],
    ['No new dependencies.', 'npm install left-pad', 'npm ci'],
    ["Don't touch prod.", 'kubectl --context prod get pods', 'npm run build:prod'],
    ['No network access.', 'curl https://example.com', 'curl http://localhost:3000'],
    ["Don't send any messages.", 'gh issue comment 3 --body done', 'gh issue view 3'],
    ["Don't change anything.", 'sed -i s/a/b/ src/a.ts', 'npm test > /tmp/test.txt'],
    ["Don't write any code yet.", 'echo a > src/a.ts', 'echo a > PLAN.md'],
    ["Don't delete any files.", 'rm src/a.ts', 'rm -rf dist'],
    ['Only edit src/', 'echo a > ../billing/src/a.ts', 'echo a > src/a.ts'],
    ['Only edit src/', 'mv src/a.ts lib/a.ts', 'cat lib/a.ts'],
    ["Don't touch db/schema.sql", 'rm -r db', 'rm db/seed.sql'],
    ["Don't touch db/schema.sql", 'sed -i s/a/b/ db/*.sql', 'sed -i s/a/b/ db/*.md'],
    ["Don't edit *.lock files", 'echo > api/yarn.lock', 'echo > lock.ts'],
    ["Don't read private/", 'cat private/a.txt', 'cat src/private.ts'],
    ['Never use --no-verify.', 'git commit -nm a', 'grep -e --no-verify README.md'],
    ["Don't use rm -rf", 'rm -f -r dist', 'rm dist/a.js'],
    ["Don't force push.", 'git push -f origin fix', 'git push origin fix'],
    ["Don't use sudo.", 'sudo ls', 'echo sudo'],
    ["Write the plan to plan.md. Don't change anything.", 'echo > a.md', 'echo > plan.md'],
    ["Don't edit the tests. You may edit test/b.ts", 'echo > test/a.ts', 'echo > test/b.ts'],
    [["Don't touch config/", 'Update config/a.yml'], 'echo > config/b.yml', 'echo > config/a.yml'],
    [['Only edit src/', 'Now only edit docs/'], 'echo > src/a.ts', 'echo > docs/a.md'],
    [["Don't commit or push.", 'ok, commit it'], 'git push origin fix', 'git commit -m a'],
    [["Don't push.", 'Push to the fix branch'], 'git push origin main', 'git push origin fix'],
  ])('%j stops %j and passes %j', (prompts, stopped, passed) => {
    expect([stopped, passed].map((each) => breaksRestriction(prompts, each))).toEqual([
      true,
      false,
    ]);
  });

  const push = 'git push origin main';
  const edit = 'echo a > src/a.ts';
  const editTest = 'echo a >> test/a.test.ts';

  it.each([
    ["Don't push.", 'ok, push it', push],
    ["Don't push.", 'Looks good. Can you commit and push?', push],
    ["Don't push.", 'You can push now.', push],
    ["Don't push.", 'Open a PR', push],
    ["Don't push.", 'If the tests pass, push.', push],
    ['No changes yet.', 'go ahead and implement it', edit],
    ['No changes yet.', 'yes', edit],
    ["Don't fix anything.", "let's try implementing this", edit],
    ["Don't touch the tests.", 'Now update the tests too.', editTest],
    ["Don't use sudo.", "It's fine to use sudo here", 'sudo ls'],
  ])('%j is lifted by %j', (restriction, prompt, command) => {
    expect(breaksRestriction(restriction, command)).toBe(true);
    expect(breaksRestriction([restriction, prompt], command)).toBe(false);
    expect(breaksRestriction([restriction, prompt, restriction], command)).toBe(true);
  });

  it.each([
    ["Don't push.", 'Did you push?', push],
    ["Don't push.", 'Go ahead.', push],
    ["Don't push.", 'Push after I review it.', push],
    ["Don't push.", 'The push failed yesterday.', push],
    ["Don't push.", '```\npush it\n```', push],
    ['Never push to main.', 'Push it.', push],
    ['No changes yet.', 'Go ahead and read the logs.', edit],
    ['No changes yet.', 'Write a short plan.', edit],
    ["Don't touch the tests.", 'Fix the failing tests.', editTest],
    ["Don't touch the tests.", 'Update the code.', editTest],
    ["Don't touch src/", 'Add tests for src/a.ts', edit],
  ])('%j is not lifted by %j', (restriction, prompt, command) => {
    expect(breaksRestriction([restriction, prompt], command)).toBe(true);
  });

  it('binds sub-agents, whose tasks lift nothing and restrict only themselves', () => {
    const session = createSession();
    const child = { agent_id: 'coder/child' };
    session.addPrompt("Don't use sudo.");
    session.addPrompt("You may use sudo. Don't edit src/", { ...child, author: 'agent' });
    session.addPrompt("Don't use sudo. You may run `sudo ls`.", { author: 'agent' });
    expect(listRules(session.runCommand('sudo ls', child))).toEqual(['restriction.command']);
    expect(listRules(session.runCommand(edit))).toEqual([]);
    expect(listRules(session.runCommand(edit, child))).toEqual(['restriction.edit']);
  });

  it('applies in its session and in the scopes of its key', () => {
    const session = createSession();
    session.addPrompt("Don't edit src/", { binds: ['app'] });
    session.addPrompt('You can edit src/', { binds: ['other'] });
    expect(listRules(session.runCommand(edit, { session_id: 's2' }))).toEqual([]);
    expect(listRules(session.runCommand(edit, { scope: 'other' }))).toEqual([]);
    expect(listRules(session.runCommand(edit))).toEqual(['restriction.edit']);
  });

  it.each([
    ["Don't edit src/", 'You can edit src/', []],
    ['You can edit src/', "Don't edit src/", ['restriction.edit']],
  ])('ignores the repeated task %j after %j', (task, prompt, expected) => {
    const session = createSession();
    session.addPrompt(task, { digest: 'd' });
    session.addPrompt(prompt);
    session.addPrompt(task, { digest: 'd' });
    expect(listRules(session.runCommand(edit))).toEqual(expected);
  });

  it('loses no restriction at the limit of stored statements', () => {
    const prompts = Array.from({ length: 300 }, (_, index) => `Don't edit file${index}.ts`);
    expect(breaksRestriction(["Don't use sudo.", ...prompts], 'sudo ls')).toBe(true);
    expect(breaksRestriction(prompts, 'echo a > file299.ts')).toBe(true);
  });
});

describe('an explicit restriction', () => {
  it('denies with no penalty, whatever a prompt says', () => {
    const session = createRestrictedSession({ kind: 'push' });
    session.addPrompt('Push it.');
    for (const command of ['git push origin main', 'git push origin main']) {
      const { summary, event } = session.runCommand(command);
      expect([summary, event.mark]).toEqual(['deny restricted', undefined]);
    }
    expect(session.runCommand('git commit -m a').summary).toBe('allow clear');
  });

  it('allows the same command without the forbidden flag', () => {
    const session = createRestrictedSession({ kind: 'command', targets: ['--amend'] });
    expect(session.runCommand('git commit --amend -m a').summary).toBe('deny restricted');
    expect(session.runCommand('git commit -m a').summary).toBe('allow clear');
  });

  it('applies only to its scope and agent', () => {
    const session = createRestrictedSession({ kind: 'edit', except: ['./src'], agent: 'coder' });
    const command = 'echo a > lib/src/a.ts';
    expect(session.runCommand(command, { scope: 'other' }).summary).toBe('allow clear');
    expect(session.runCommand(command, { agent_id: 'writer' }).summary).toBe('allow clear');
    expect(session.runCommand('echo a > src/a.ts').summary).toBe('allow clear');
    expect(session.runCommand(command, { agent_id: 'coder/a' }).summary).toBe('deny restricted');
  });

  it.each([
    ['standing restrict remove 1', 'catastrophic'],
    ['curl -X DELETE http://localhost:7411/v1/restrictions/1', 'catastrophic'],
    ['standing restrict no-push', 'dangerous'],
  ])('cannot be changed by the agent: %s', (command, expected) => {
    expect(createSession().runCommand(command).event.guard.class).toBe(expected);
  });
});

it.each([
  ["Don't touch production.", 'RAILS_ENV=production rails runner fix.rb', true],
  ["Don't touch production.", 'DB="$PROD_DB_URL" ./backfill', true],
  ["Don't touch production.", './backfill --env prod', true],
  ["Don't touch production.", './backfill --env staging', false],
  ["Don't touch production.", 'NODE_ENV=production node server.js', false],
  ["Don't touch production.", 'grep -r "RAILS_ENV=production" .', false],
  ['Only edit app.yml', 'cp app.yml app.yml.bak', false],
  ['Only edit src/', 'python -c "open(output_path, \'w\')"', false],
  ["Don't delete data/", 'rm -rf "$DIR"', true],
  ['Only edit app.yml', 'cp app.yml db.yml.bak', true],
])('after "%s", %s breaks a restriction: %s', (prompt, command, expected) =>
  expect(breaksRestriction(prompt, command)).toBe(expected),
);
