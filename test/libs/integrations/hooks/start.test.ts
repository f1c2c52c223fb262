import { registerCleanup, runStanding } from '../../../support/processes.js';
import { createSession } from './support.js';

test('with an empty home, the hook starts the service and uses the generated key', async () => {
  const session = createSession('claude', { STANDING_PORT: '0' });
  registerCleanup(() => runStanding(['stop'], { env: session.env }));
  const answers = await Promise.all([session.call('ls'), session.call('git push --force')]);
  expect(answers.map(({ verdict }) => verdict)).toEqual([undefined, 'ask']);
});
