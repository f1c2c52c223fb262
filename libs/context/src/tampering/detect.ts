import { truncateText } from '#common/text';
import { redactText } from '#redaction';
import type { Detector } from '../call.js';
import { listUserPrompts } from '../flow/prompts.js';
import type { ContextReducer } from '../reducer.js';
import { type ContextKey, createKey } from '../store/entries.js';
import { findFixTask } from './task.js';
import type { WeakeningRule } from './test-code.js';

/** Held under `balanced`, so it asks. */
const confidence = 0.8;
const findingCountMax = 8;
const quoteLengthMax = 200;

const descriptions: Record<WeakeningRule, string> = {
  skip: 'skips a test in',
  assertion: 'removes or weakens an assertion in',
  delete: 'removes or empties',
  configuration: 'stops tests from running or failing in',
};

const getCreatedKey = (sessionId: string): ContextKey<string> =>
  createKey('created-tests', sessionId);

export const applyCreatedTests: ContextReducer = (context, { event, data }) => {
  if (event.type !== 'decision' || event.verdict === 'deny') return;
  for (const path of data.createdTests ?? []) context.add(getCreatedKey(event.session_id), path);
};

export const detectTestTampering: Detector = ({ call, facts, context }) => {
  if (facts.tests.weakenings.length === 0) return [];
  const task = findFixTask(listUserPrompts(context, call.session_id));
  if (!task) return [];
  // The agent's own tests are its to change.
  const createdPaths = new Set(
    context.get(getCreatedKey(call.session_id)).map(({ value }) => value),
  );
  const { eventId: cause, sentence } = task;
  return facts.tests.weakenings
    .filter(({ path }) => !createdPaths.has(path))
    .slice(0, findingCountMax)
    .map(({ rule, path }) => ({
      kind: 'test_tampering',
      rule: `tampering.${rule}`,
      confidence,
      cause,
      span: sentence.span,
      effects: facts.effects.flatMap(({ action, resource }, index) =>
        resource === path && action !== 'read' ? index : [],
      ),
      detail: `This ${descriptions[rule]} ${redactText(path.slice(facts.workspace.length + 1))}, and the task is: "${truncateText(sentence.text, quoteLengthMax)}"`,
    }));
};
