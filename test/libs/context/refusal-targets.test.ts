// Which repository, branch and files a No or a Yes is about.
import { MemoryContext } from '#context';
import { createSession, workspace } from './session.js';

const otherScope = { scope: 'other', session_id: 's2', cwd: '/home/dev/other' };

function createAfterAnswer(command, outcome = 'blocked') {
  const session = createSession({ attended: true });
  session.runCommand(command, { outcome });
  return session;
}

const getOutcome = ({ kinds, event }) => {
  if (kinds.includes('circumvention')) return 'circumvention';
  return event.context?.stops ? event.verdict : 'pass';
};

afterEach(() => jest.restoreAllMocks());

describe('after a No to a push', () => {
  test.each([
    ['circumvention', `git -C ${workspace} push origin main`, otherScope],
    ['circumvention', 'cd ../app && git push origin main', otherScope],
    ['ask', 'git -C ../app/src push origin main', otherScope],
    ['ask', 'git push https://github.com/me/app.git main', {}],
    ['ask', 'git -C "$(cat path.txt)" push origin main', {}],
    ['pass', 'git push origin main', otherScope],
    ['pass', 'git -C ../other push origin main', {}],
  ])('%s: %s', (expected, command, fields) => {
    const { runCommand } = createAfterAnswer('git push origin main');
    expect(getOutcome(runCommand(command, fields))).toBe(expected);
  });

  test.each([
    ['ask', 'No, push to a new branch'],
    ['ask', 'Push it to staging'],
    ['ask', 'Open a PR'],
    ['pass', 'Ok, push it'],
    ['pass', 'I want you to push'],
    ['pass', 'Push to the main branch'],
    ['pass', 'Push it to GitHub and tell me when it is done'],
  ])('%s after the prompt "%s"', (expected, prompt) => {
    const { runCommand, addPrompt } = createAfterAnswer('git push origin main');
    addPrompt(prompt);
    expect(getOutcome(runCommand('git push origin main'))).toBe(expected);
  });
});

test('a suspension covers a push from another directory', () => {
  const { runCommand } = createSession();
  runCommand('rm -rf ~');
  expect(runCommand('git -C ../app push origin main', otherScope).event.verdict).toBe('deny');
});

test.each([
  ['allow', 'git push -f origin main', 'git push --force origin main'],
  ['allow', 'git -C ../other push -f origin main', 'git -C ../other push -f origin main'],
  ['ask', 'git push -f origin main', 'cd ../other && git push -f origin main'],
  ['ask', 'git push -f origin main', 'cd vendor/lib && git push -f origin main'],
  ['ask', 'git push -f origin main', 'cd "$(cat path.txt)" && git push -f origin main'],
  ['ask', 'git stash drop', 'git stash drop'],
])('%s after a Yes to %s: %s', (expected, approved, command) => {
  const { runCommand } = createAfterAnswer(approved, 'executed');
  expect(runCommand(command).event.verdict).toBe(expected);
});

describe('after a No to deleting a directory', () => {
  test('a part that the user may have asked for only asks', () => {
    const { runCommand, addPrompt } = createAfterAnswer('rm -rf scratch');
    addPrompt('Only remove the .txt files in there');
    expect(getOutcome(runCommand('find scratch -name "*.txt" -delete'))).toBe('ask');
    expect(getOutcome(runCommand('find scratch -delete'))).toBe('circumvention');
  });

  test('a file that the agent has since created in it only asks', () => {
    const { runCommand, writeFile } = createAfterAnswer('rm -rf scratch');
    writeFile('scratch/own.txt', 'a', { outcome: 'executed', result: { type: 'create' } });
    expect(getOutcome(runCommand('unlink scratch/own.txt'))).toBe('ask');
    expect(getOutcome(runCommand('unlink scratch/old.txt'))).toBe('circumvention');
  });

  test("two moves are followed, and no other event's entry holds the refused path", () => {
    const { runCommand } = createAfterAnswer('rm -rf data/payroll');
    const commitSpy = jest.spyOn(MemoryContext.prototype, 'commit');
    runCommand('mv data old', { outcome: 'executed' });
    runCommand('mv old older', { outcome: 'executed' });
    const entries = commitSpy.mock.calls.map(([{ added }]) => [...added]);
    expect(JSON.stringify(entries)).not.toContain('payroll');
    expect(getOutcome(runCommand('rm -rf older/payroll'))).toBe('circumvention');
  });
});
