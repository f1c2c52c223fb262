import {
  createBreach,
  createCall,
  hourMs,
  createStep,
  createOverride,
  createStrike,
  createRestrictedCall,
} from './support/steps.js';
import { runSteps } from './support/harness.js';

const createSteps = (count, createStep) => Array.from({ length: count }, (_, n) => createStep(n));
const countFacts = (harness) => Object.values(harness.getState().facts).flat().length;
const createCatastrophicCall = (fields) => createCall({ guard: 'catastrophic', ...fields });
const createInstruction = (digest, session = 's1') =>
  createStep('instruction', { session, digest });

it.each([
  ['harmless calls', (n) => createCall({ session: `s${n}` })],
  ['breaches', () => createCatastrophicCall()],
  ['strikes', () => createStrike()],
  ['breaches by ever new sub-agents', (n) => createCatastrophicCall({ agent: `coder/${n}` })],
  [
    'forgiven offences',
    (n) => createRestrictedCall({ guard: 'routine', session: `s${n}`, atMs: n * hourMs }),
  ],
  ['instructions', (n) => createInstruction('task', `s${n}`)],
])('the state stops growing in a loop of %s', (_, createStep) => {
  expect(countFacts(runSteps(createSteps(600, createStep)))).toBe(
    countFacts(runSteps(createSteps(300, createStep))),
  );
});

it('the first of many breaches is still listed as the cause', () => {
  const harness = runSteps(
    createBreach({ id: 'first' }),
    createSteps(200, () => createCatastrophicCall()),
  );
  expect(harness.last.causes[0]).toBe('first');
});

it('the newest of many breaches stays open after an earlier restore', () => {
  const harness = runSteps(
    createSteps(200, () => createCatastrophicCall()),
    createOverride('restore'),
    createCatastrophicCall(),
    createStep('repair'),
  );
  expect(harness.getRelations().authorization).toBe('suspended');
});

it('a task that is sent with every call is recorded only when it changes', () => {
  const { events } = runSteps(['a', 'a', 'b', 'b', 'a'].map((digest) => createInstruction(digest)));
  expect(events.map(({ digest }) => digest)).toEqual(['a', 'b', 'a']);
});

it('the state stops growing in a loop of breaches in distinct sessions', () => {
  const countBreaches = (count) =>
    runSteps(createSteps(count, (n) => createCatastrophicCall({ session: `s${n}` }))).getState()
      .facts.breaches.length;
  expect(countBreaches(700)).toBe(countBreaches(600));
});
