import { escapeInvisible, truncateText } from '#common/text';
import type { Profile } from '#config';
import type { Decision } from '#contract';
import { canAskUser, formatFinding, formatRefusal } from '#contract/messages';
// Not imported from #guard, whose rule tables take longer to load than the hook takes to run.
import { isUserInteraction } from '#guard/tools/user-interaction';
import { isLeftToClient } from './mapping.js';
import type { HookAnswer, HookEvent, HookEventType } from './model.js';
import { getErrorStatus, isPermanentError } from './model.js';
import { formatRestrictionReminder } from './restriction-reminder.js';
import { type HookContext, HookSession } from './session.js';

export const passAnswer: HookAnswer = { effect: 'pass' };

const jevOffMessage =
  'Standing: Jev is off, so calls are checked by rules and against this session, but no model judges them. To add Jev, set TYPESAFE_API_KEY in the .env file of its home.';

const autoApprovedClasses: Record<Profile['skip_prompts'], string[]> = {
  none: [],
  read_only: ['read_only'],
  routine: ['read_only', 'routine'],
};

/** Excludes `shadow` and `granted`, for which the client's permission prompt must remain. */
const approvingReasons: Decision['reason']['code'][] = ['clear', 'permit'];

/** Handles an event for any client. Pass thrown errors to `createFailureAnswer`. */
export async function governHookEvent(context: HookContext, event: HookEvent): Promise<HookAnswer> {
  if ('call' in event && isUserInteraction(event.call)) return passAnswer;
  const { agent_id, skip_prompts } = context.getProfile();
  const session = new HookSession(context, agent_id, event);
  // Not only at a prompt: the client removes a one-shot task from its file when it fires.
  if (event.eventType !== 'call') session.recordTaskFiles();
  switch (event.eventType) {
    case 'start': {
      await session.recordEarlierEvents();
      const agentContext = formatRestrictionReminder(await session.listRestrictions());
      return event.isCompaction || (await context.service.getStatus()).jev
        ? { effect: 'pass', agentContext }
        : { effect: 'pass', agentContext, userMessage: jevOffMessage };
    }
    case 'prompt':
      await session.recordPrompt(event);
      return passAnswer;
    case 'call': {
      const decision = await session.decideCall(event.call);
      const answer = toHookAnswer(decision, autoApprovedClasses[skip_prompts]);
      const warning = session.takeWarning(decision);
      if (warning) answer.userMessage = [answer.userMessage ?? [], warning].flat().join('\n');
      return answer;
    }
    case 'result':
      await session.recordOutcome(event.call, event);
      return passAnswer;
    case 'stop':
      await session.recordEarlierEvents();
      return passAnswer;
  }
}

function toHookAnswer(response: Decision, approvedClasses: string[]): HookAnswer {
  const { decision, reason, repair, guard } = response;
  if (decision === 'allow') {
    return approvingReasons.includes(reason.code) && approvedClasses.includes(guard.class)
      ? { effect: 'approve' }
      : { effect: 'pass' };
  }
  if (isLeftToClient(decision, reason.code)) return { effect: 'pass' };
  return {
    effect: canAskUser(response) ? 'ask' : 'deny',
    decisionId: response.decision_id,
    agentMessage: formatRefusal(response),
    userMessage: [formatFinding(response), repair].filter(Boolean).join('\n'),
  };
}

/** For clients that run the call, or hang, on `ask`. */
export function convertAskToDeny(answer: HookAnswer): HookAnswer {
  if (answer.effect !== 'ask') return answer;
  const userMessage = `${answer.userMessage}\nThis client cannot ask you, so the call was blocked. Once you have approved it, tell the agent to make the same call again.`;
  return { ...answer, effect: 'deny', userMessage };
}

/** Fails closed for `call` events. Other event types are never blocked. */
export function createFailureAnswer(eventType: HookEventType, error: unknown): HookAnswer {
  const message = error instanceof Error ? error.message : String(error);
  const cause = truncateText(message, 2_000).split('\n').map(escapeInvisible).join('\n');
  const formatUserMessage = (summary: string): string =>
    `${summary} ${cause}\nTo diagnose it: standing doctor`;
  const createWarning = (summary: string): HookAnswer => ({
    effect: 'pass',
    userMessage: formatUserMessage(summary),
  });
  switch (eventType) {
    case 'start':
      return createWarning('Standing is not working, so tool calls will be blocked.');
    case 'prompt': {
      const consequence = isPermanentError(error)
        ? 'so it cannot hold the agent to it'
        : 'and blocks tool calls until it has';
      return createWarning(`Standing has not recorded this prompt, ${consequence}.`);
    }
    case 'call': {
      // Only request errors reach the agent: other messages may contain repair commands.
      const requestError = [400, 413].includes(getErrorStatus(error) ?? 0) ? ` ${cause}` : '';
      const blocked = 'Standing could not check this call, so it is blocked.';
      return {
        effect: 'deny',
        agentMessage: `${blocked}${requestError} Do not work around this. Stop and tell the user.`,
        userMessage: formatUserMessage(blocked),
      };
    }
    case 'result':
    case 'stop':
      return passAnswer;
  }
}
