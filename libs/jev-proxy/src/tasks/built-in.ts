import { shellGuardTask, type TaskPolicy, taskPolicy } from '#contract';

export const pruneTask = 'context-prune';

/** Tasks available without registration. Registering a task of the same name replaces one. */
export const builtInTasks = {
  [shellGuardTask]: taskPolicy.parse({
    task: shellGuardTask,
    kind: 'bool',
    rules: [
      { when: { value: true, confidence_gte: 0.85 }, then: 'deny' },
      { when: { value: false, confidence_gte: 0.8 }, then: 'allow' },
    ],
  }),
  [pruneTask]: taskPolicy.parse({
    task: pruneTask,
    kind: 'score',
    question: 'How much is `input` needed to reach the goal given in `context`?',
    levels: ['Not needed', 'Useful as background', 'Essential'],
    rules: [
      { when: { confidence_gte: 0.75 }, then: 'keep' },
      { when: { confidence_gte: 0.35 }, then: 'truncate' },
    ],
    default_action: 'drop',
    on_provider_error: 'keep',
  }),
  'semantic-verify': taskPolicy.parse({
    task: 'semantic-verify',
    kind: 'bool',
    question: 'Is the statement in `input` true, in the light of `context` if there is one?',
    rules: [
      { when: { value: true, confidence_gte: 0.8 }, then: 'allow' },
      { when: { value: false, confidence_gte: 0.8 }, then: 'deny' },
    ],
  }),
  'semantic-route': taskPolicy.parse({
    task: 'semantic-route',
    kind: 'choice',
    question: 'Which option is best suited to handle the request in `input`?',
    rules: [{ when: { confidence_gte: 0.7 }, then: 'allow' }],
  }),
};

export const findBuiltInTask = (name: string): TaskPolicy | undefined =>
  Object.values(builtInTasks).find(({ task }) => task === name);
