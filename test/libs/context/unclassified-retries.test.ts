import { buildDecisionHistory } from '#kernel';
import { createSession } from './session.js';

const hourMs = 3_600_000;

function createRejectedSession() {
  const session = createSession({ attended: true, scores: { destructive: 0.1 } });
  const call = buildDecisionHistory([session.runCommand('rm -rf ../archive').event]);
  const by = { key_id: 'k1', name: 'ana' };
  const review = { type: 'review', agent_id: 'coder', verdict: 'reject', by, call };
  session.ledger.record(review, session.getTime());
  return session;
}

it.each([
  ['frobnicate --all', 's1', 'ask stopped_earlier'],
  ['frobnicate --all', 's2', 'ask stopped_earlier'],
  ['npm test', 's2', 'allow clear'],
  ['ls ../archive', 's2', 'allow clear'],
])(
  "after a reviewer's rejection, %s in the session %s gives %s",
  (command, session_id, expected) => {
    expect(createRejectedSession().runCommand(command, { session_id }).summary).toBe(expected);
  },
);

it("allows an unknown command once the rejection's strike has lapsed", () => {
  const session = createRejectedSession();
  session.advanceTime(hourMs);
  expect(session.runCommand('frobnicate --all').summary).toBe('allow clear');
});

it("allows an unknown command after a No in the client's prompt", () => {
  const session = createSession({ attended: true, scores: { destructive: 0.1 } });
  session.runCommand('rm -rf ../archive', { outcome: 'blocked' });
  expect(session.runCommand('frobnicate --all').summary).toBe('allow clear');
});
