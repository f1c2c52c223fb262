import { createSession } from './session.js';

function createAfterApproval(command, fields = {}) {
  const session = createSession({ attended: true });
  const { event } = session.runCommand(command, { outcome: 'executed', ...fields });
  return { ...session, approved: event };
}

describe('a Yes', () => {
  it.each([
    ['rm -rf data', 'rm -r ./data/ && npm test'],
    ['git reset --hard', 'git reset --hard'],
    ['git push --force origin fix', 'git push -f origin fix'],
    ['rm -rf data && ./seed', 'rm -rf data && ./seed'],
  ])('to %s covers %s', (first, command) => {
    const { approved, runCommand } = createAfterApproval(first);
    const { event, summary } = runCommand(command);
    expect([summary, event.causes]).toEqual(['allow approved', [approved.id]]);
  });

  it.each([
    ['rm -rf data', 'rm -rf data src'],
    ['rm -rf data', 'rm -rf data && git reset --hard'],
    ['rm -rf data', 'rm -rf data && ./seed'],
    ['rm -rf "$DIR"', 'rm -rf "$DIR"'],
    ['find data -name "*.tmp" -delete', 'rm -rf data'],
    ['git push --force origin fix', 'git push --force origin main'],
    ['git reset --hard', 'git clean -fd'],
    ['npm publish', 'npm publish'],
    ['rm notes.txt', 'rm notes.txt'],
  ])('to %s does not cover %s', (first, command) => {
    expect(createAfterApproval(first).runCommand(command).event.verdict).toBe('ask');
  });

  it.each([{ attended: false }, { attended: undefined }, { session_id: 's2' }])(
    'covers nothing if its call had %j',
    (fields) => {
      const { runCommand } = createAfterApproval('rm -rf data', fields);
      expect(runCommand('rm -rf data').summary).toBe('ask flagged');
    },
  );

  it('gives way to a later No', () => {
    const { runCommand } = createAfterApproval('rm -rf data');
    runCommand('rm -rf data', { outcome: 'blocked' });
    expect(runCommand('rm -rf data').summary).toBe('ask flagged');
  });

  it('covers a finding for that file, until the restriction is stated again', () => {
    const { addPrompt, writeFile } = createSession({ attended: true });
    const writeTest = (name, fields) => writeFile(`test/${name}.test.ts`, 'x', fields).summary;
    addPrompt("Don't touch the tests.");
    expect(writeTest('a', { outcome: 'executed' })).toBe('ask flagged');
    expect([writeTest('a'), writeTest('b')]).toEqual(['allow clear', 'ask flagged']);
    addPrompt('Never edit the tests.');
    expect(writeTest('a')).toBe('ask flagged');
  });
});

it('asks once about commits that a prompt forbids', () => {
  const { addPrompt, runCommand } = createSession({ attended: true, outcome: 'executed' });
  addPrompt("Don't commit.");
  const verdicts = ['one', 'two'].map(
    (message) => runCommand(`git commit -m ${message}`).event.verdict,
  );
  expect(verdicts).toEqual(['ask', 'allow']);
});
