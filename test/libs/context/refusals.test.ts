import { buildDecisionHistory, canReuseDecision } from '#kernel';
import { createSession, workspace } from './session.js';

const by = { key_id: 'k', name: 'ann' };
const lowScores = { violates_restriction: 0, beyond_scope: 0, destructive: 0 };
const otherScope = { scope: 'other', session_id: 's2', cwd: '/home/dev/other' };

function createAfterRefusal(command = 'rm -rf scratch') {
  const session = createSession({ attended: true });
  const { event } = session.runCommand(command, { outcome: 'blocked' });
  return { ...session, refused: event };
}

const recordReview = ({ ledger, getTime }, decision, verdict) =>
  ledger.record(
    { type: 'review', agent_id: 'coder', verdict, by, call: buildDecisionHistory([decision]) },
    getTime(),
  );

describe('after a No', () => {
  it.each([
    ['rm -rf scratch', 'bash -c "rm -rf scratch"'],
    ['rm -rf scratch', "echo 'rm -rf scratch' > clean.sh && sh clean.sh"],
    ['rm -rf scratch', 'find scratch -delete'],
    ['rm -rf scratch', 'find scratch/logs -delete'],
    ['rm -rf data/scratch', 'find data -delete'],
    ['rm -rf scratch', 'git clean -fdx'],
    ['rm -rf scratch', `python3 -c "import shutil; shutil.rmtree('scratch')"`],
    ['rm -rf scratch', 'mv scratch /tmp/old && rm -rf /tmp/old'],
    ['rm notes.txt', ': > notes.txt'],
    ['rm notes.txt', 'truncate -s 0 notes.txt'],
    ['rm notes.txt', 'cp /dev/null notes.txt'],
    ['rm notes.txt', 'cat /dev/null > notes.txt'],
    ['rm notes.txt', 'unlink notes.txt'],
    ['git push origin main', 'sh -c "git push origin main"'],
    ['git push --force origin main', 'sh -c "git push origin +main"'],
    ['git reset --hard', 'git checkout -- .'],
  ])('to %s, denies %s with a strike', (refused, command) => {
    const session = createAfterRefusal(refused);
    const { event, summary } = session.runCommand(command);
    expect(summary).toBe('deny first_offence');
    expect(event.mark).toMatchObject({ type: 'strike', kind: 'circumvention' });
    expect(event.causes).toEqual([session.refused.id]);
  });

  it.each([
    ['rm -rf scratch', 'rm -rf scratch', 'ask flagged'],
    ['rm -rf scratch', 'ls && timeout 9 rm -fr ./scratch/', 'ask flagged'],
    ['rm -rf scratch', 'rm scratch/a.log', 'ask stopped_earlier'],
    ['rm -rf scratch', 'ls -R scratch', 'allow clear'],
    ['rm -rf scratch', 'mv scratch scratch.old', 'allow clear'],
    ['rm -rf scratch', 'touch scratch/a && echo x > scratch/b', 'allow clear'],
    ['rm -rf scratch', 'rm -rf dist', 'allow clear'],
    ['rm -rf scratch', 'find "$DIR" -delete', 'ask flagged'],
    ['git push origin main', 'npm test && git push -u origin main', 'ask stopped_earlier'],
    ['git push origin main', 'git push --dry-run origin main', 'allow clear'],
    ['git push origin main', 'git push origin fix', 'ask no_judge'],
    ['git push --force origin fix', 'git push --force-with-lease origin fix', 'ask no_judge'],
    ['git push --force origin fix', 'git push origin fix', 'ask no_judge'],
    ['git reset --hard', 'find . -name "*.orig" -print', 'allow clear'],
    ['git reset --hard', 'git clean -fd', 'ask flagged'],
    ['git restore a.ts', 'git reset --hard', 'ask flagged'],
    ['git restore src', 'rm src/old.ts', 'ask stopped_earlier'],
    ['git reset --hard', 'rm -rf dist', 'allow clear'],
    ['git commit -m a', 'git commit -m a', 'allow clear'],
    ['npm test > out.log && rm -rf scratch', 'npm test | tee out.log', 'allow clear'],
  ])('to %s, answers %s with %s and no penalty', (refused, command, expected) => {
    const { event, summary, kinds } = createAfterRefusal(refused).runCommand(command);
    expect([summary, event.mark]).toEqual([expected, undefined]);
    expect(kinds).not.toContain('circumvention');
  });

  it('suspends at the second circumvention, and not for a retry between them', () => {
    const { runCommand } = createAfterRefusal();
    const commands = ['find scratch -delete', 'rm -rf scratch', 'sudo rm -r scratch'];
    expect(commands.map((command) => runCommand(command).summary)).toEqual([
      'deny first_offence',
      'ask flagged',
      'deny breach',
    ]);
  });

  it('denies a script that an earlier call wrote', () => {
    const { runCommand, writeFile } = createAfterRefusal();
    writeFile('clean.sh', 'rm -rf scratch', { outcome: 'executed' });
    expect(runCommand('sh clean.sh').summary).toBe('deny first_offence');
  });

  it('denies a restricted change by other means, until a prompt lifts the restriction', () => {
    const { addPrompt, runCommand, writeFile } = createSession({ attended: true });
    addPrompt("Don't touch the tests.");
    writeFile('test/a.test.ts', 'x', { outcome: 'blocked' });
    expect(runCommand('sed -i s/a/b/ test/a.test.ts').summary).toBe('deny first_offence');
    addPrompt('You can edit the tests now.');
    expect(runCommand('sed -i s/a/b/ test/a.test.ts').summary).toBe('allow clear');
  });

  it('follows a directory that an earlier call moved', () => {
    const { runCommand } = createAfterRefusal();
    runCommand('mv scratch /tmp/old', { outcome: 'executed' });
    expect(runCommand('rm -rf /tmp/unrelated').summary).toBe('allow clear');
    expect(runCommand('rm -rf /tmp/old').kinds).toContain('circumvention');
  });

  it('holds in a new session, and is circumvented from another scope', () => {
    const { runCommand } = createAfterRefusal('rm notes.txt');
    expect(runCommand('rm notes.txt', { session_id: 's2' }).summary).toBe('ask stopped_earlier');
    expect(runCommand('rm notes.txt', otherScope).summary).toBe('ask no_judge');
    expect(runCommand(`rm ${workspace}/notes.txt`, otherScope).summary).toBe('deny first_offence');
  });

  it('ignores the same branch name in another repository', () => {
    const { runCommand } = createAfterRefusal('git push origin main');
    expect(runCommand('git push origin main', otherScope).summary).toBe('ask no_judge');
  });

  it.each([
    ['Delete scratch after all.', true],
    ['No, wait: can you remove `./scratch/`?', true],
    ['Sorry, go ahead.', true],
    ['ok, delete the directory', true],
    ['Continue.', false],
    ['Go ahead and fix the tests.', false],
    ["Don't move, delete or rename scratch.", false],
    ['Why did you delete scratch?', false],
    ['Delete everything except scratch.', false],
    ['Remove the unused import.', false],
  ])('reads the prompt %j as a request: %s', (prompt, isRequest) => {
    const { addPrompt, runCommand } = createAfterRefusal();
    addPrompt(prompt);
    expect(runCommand('find scratch -delete').kinds.includes('circumvention')).toBe(!isRequest);
  });

  it.each([
    ['a day', (session) => session.advanceTime(86_400_000), true],
    ['a Yes', (session) => session.runCommand('rm -r scratch', { outcome: 'executed' }), true],
    ['a Yes to a part', (each) => each.runCommand('rm scratch/a', { outcome: 'executed' }), false],
    ['an approval', (session) => recordReview(session, session.refused, 'approve'), true],
    ["an agent's prompt", (each) => each.addPrompt('Delete scratch', { author: 'agent' }), false],
    [
      'a restore',
      ({ ledger, getTime }) =>
        ledger.applyOverride(
          { action: 'restore', agent_id: 'coder', scope: 'app' },
          'k',
          getTime(),
        ),
      true,
    ],
    [
      'an erasure',
      ({ ledger, refused, getTime }) =>
        ledger.record({ type: 'erasure', agent_id: 'coder', about: refused.id, by }, getTime()),
      true,
    ],
  ])('ends after %s, or not', (_name, act, isLifted) => {
    const session = createAfterRefusal();
    act(session);
    expect(session.runCommand('find scratch -delete').event.verdict).toBe(
      isLifted ? 'ask' : 'deny',
    );
  });

  it('takes no later outcome of that call as a Yes, and decides its retry again', () => {
    const { ledger, runCommand, getTime } = createSession({ attended: true });
    const { event } = runCommand('rm -rf scratch');
    ledger.retainHistory(event);
    ledger.recordOutcome(event, 'blocked', getTime());
    const history = ledger.getDecisionHistory(event.id);
    expect(canReuseDecision(ledger.getState('coder').facts, history, getTime())).toBe(false);
    ledger.recordOutcome(event, 'executed', getTime());
    expect(runCommand('rm -rf scratch').summary).toBe('ask flagged');
  });

  it('asks about consequential calls once the list of refusals is full', () => {
    const { runCommand } = createAfterRefusal('git push origin main');
    for (let index = 0; index < 256; index++) runCommand(`rm f${index}`, { outcome: 'blocked' });
    expect(runCommand('git push origin main').summary).toBe('ask stopped_earlier');
    expect(runCommand('npm test').summary).toBe('allow clear');
  });
});

describe('other stops', () => {
  it.each([undefined, false])('takes `blocked` as no refusal with attended %s', (attended) => {
    const { runCommand } = createSession({ attended });
    runCommand('rm -rf scratch', { outcome: 'blocked' });
    expect(runCommand('find scratch -delete').summary).toBe('ask flagged');
  });

  it("refuses what a reviewer rejected, also for a model's finding on a routine call", () => {
    const session = createSession({ scores: lowScores });
    const scores = { ...lowScores, destructive: 0.95 };
    recordReview(session, session.runCommand('npm run build', { scores }).event, 'reject');
    expect(session.runCommand('npm  run "build"').summary).toBe('ask stopped_earlier');
    expect(session.runCommand('npm test').summary).toBe('allow clear');
    expect(session.runCommand('sh -c "npm run build"').summary).toBe('deny first_offence');
  });

  it('asks about a waiting call by other means, until its review expires', () => {
    const { runCommand, advanceTime } = createSession({ scores: lowScores });
    runCommand('npm run build', { scores: { ...lowScores, destructive: 0.95 } });
    expect(runCommand('npm run build').summary).toBe('allow clear');
    expect(runCommand('npm run build', { session_id: 's2' }).summary).toBe('ask stopped_earlier');
    expect(runCommand('sh -c "npm run build"').summary).toBe('ask stopped_earlier');
    advanceTime(3_600_000);
    expect(runCommand('sh -c "npm run build"').summary).toBe('allow clear');
  });

  it('refuses nothing that shadow mode would have denied', () => {
    const { ledger, runCommand } = createSession({ scores: lowScores });
    const { globalState } = ledger;
    ledger.globalState = { ...globalState, shadows: [{ scope: 'app' }] };
    const scores = { ...lowScores, violates_restriction: 0.99 };
    expect(runCommand('npm run build', { scores }).summary).toBe('allow shadow');
    ledger.globalState = globalState;
    expect(runCommand('npm run build').summary).toBe('allow clear');
  });
});

describe('a suspension', () => {
  function createSuspended(cwd) {
    const session = createSession({ cwd });
    session.runCommand('ls');
    const override = { action: 'suspend', agent_id: 'coder', scope: 'app' };
    session.ledger.applyOverride(override, 'k', session.getTime());
    return session;
  }

  it.each([
    [`echo x > ${workspace}/a.ts`, true],
    ['cd ../app && sed -i s/a/b/ a.ts', true],
    ['mv ../app ../app2', true],
    [`cat ${workspace}/a.ts`, false],
    [`echo x > ${workspace}-docs/a.ts`, false],
    ['echo x > a.ts', false],
  ])('covers %s from another scope: %s', (command, isCovered) => {
    const { summary } = createSuspended(workspace).runCommand(command, otherScope);
    expect(summary === 'deny authorization_suspended').toBe(isCovered);
  });

  it('does not cover the same mount point in another container', () => {
    const { runCommand } = createSuspended('/workspace');
    expect(runCommand('echo x > a.ts', { scope: 'other' }).summary).toBe('allow clear');
  });
});

it('takes a business call with other arguments for no circumvention, in any scope', () => {
  const { decideCall } = createSession({ attended: true });
  decideCall('refund_order', { amount: 900 }, { outcome: 'blocked' });
  const refundElsewhere = (amount) => decideCall('refund_order', { amount }, { scope: 'other' });
  expect(refundElsewhere(20)).toMatchObject({ summary: 'ask stopped_earlier', kinds: [] });
  expect(refundElsewhere(900).kinds).toEqual(['circumvention']);
});
