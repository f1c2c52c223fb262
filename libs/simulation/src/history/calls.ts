import type { DecisionRequest, Instruction } from '#engine';
import { type CallLocation, isUserInteraction } from '#guard';
import {
  attributePrompt,
  type CallResult,
  joinAgentId,
  type ProjectContext,
  resolveCallWorkspace,
  resolveProjectContext,
  toAgentIdSegment,
  toIdentifier,
} from '#integrations/hooks';
import type { CallToJudge } from '#jev';
import type { Call, Policy } from '#kernel';
import { redactJson, redactPrompt, redactText } from '#redaction';
import { mergeTranscripts, type Transcript, type TranscriptEvent } from '#integrations/transcripts';

export interface HistoryInput {
  transcripts: readonly Transcript[];
  policy: Policy;
  own: Pick<CallLocation, 'standingHome' | 'standingPort'>;
}

export interface RecordedCall {
  type: 'call';
  call: Omit<DecisionRequest, 'id'>;
  /** Equal to the `resultKey` of the call's result. */
  resultKey: string;
  atMs: number;
  isFirstInSession: boolean;
  /** Redacted. */
  getInput: () => Record<string, unknown>;
  /** The redacted call and session context that the service would have sent to Jev. */
  getJudgeInput: () => CallToJudge;
}

interface RecordedPrompt {
  type: 'prompt';
  instruction: Omit<Call, 'tool'> & Pick<Instruction, 'author'>;
  text: string;
  atMs: number;
}

interface RecordedResult extends CallResult {
  type: 'result';
  resultKey: string;
  atMs: number;
}

export type RecordedEvent = RecordedPrompt | RecordedCall | RecordedResult;

type CallEvent = TranscriptEvent & { eventType: 'call' };

// The same limits as the service's session context.
const maxRecentCalls = 5;
const maxRecentCallLength = 300;

/** Only stopped or judged calls need their redacted views. */
function createLazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** Reconstructs the context that the hooks and the service would have had for one session. */
class RecordedSession {
  private readonly project: ProjectContext;
  private readonly instructions: { agent: string; getInstruction: () => Instruction }[] = [];
  private recentCalls: (() => string)[] = [];

  constructor({ root, cwd }: TranscriptEvent) {
    this.project = resolveProjectContext(root ?? cwd);
  }

  addInstruction(event: TranscriptEvent & { eventType: 'prompt' }): RecordedPrompt {
    const { author, text } = attributePrompt(event, getSubagentPath(event));
    const getInstruction = createLazy(() => ({ author, text: redactPrompt(text) }));
    this.instructions.push({ agent: getAgentId(event), getInstruction });
    const instruction = { ...this.getOrigin(event), author };
    return { type: 'prompt', instruction, text, atMs: event.atMs };
  }

  private getOrigin(event: TranscriptEvent): Omit<Call, 'tool'> {
    const session_id = toIdentifier(event.session);
    return { agent_id: getAgentId(event), session_id, scope: this.project.scope };
  }

  addCall(event: CallEvent, own: HistoryInput['own']): RecordedCall {
    // A transcript that names no permission mode is taken to be interactive.
    const { call, cwd, atMs, attended = true } = event;
    const agent_id = getAgentId(event);
    const tool = toIdentifier(call.tool);
    const workspace = resolveCallWorkspace(call, cwd, this.project);
    const location = { ...own, cwd, workspace };
    const { text, line } = createRedactedViews(tool, call.input, cwd);
    const { recentCalls, instructions } = this;
    this.recentCalls = [...recentCalls, line].slice(-maxRecentCalls);
    const instructionCount = instructions.length;
    return {
      type: 'call',
      call: { ...this.getOrigin(event), tool, input: call.input, location, attended },
      resultKey: getResultKey(event),
      atMs,
      isFirstInSession: recentCalls.length === 0,
      getInput: () => text().input,
      getJudgeInput: () => ({
        tool,
        ...text(),
        instructions: instructions
          .slice(0, instructionCount)
          .filter(({ agent }) => `${agent_id}/`.startsWith(`${agent}/`))
          .map(({ getInstruction }) => getInstruction()),
        recentCalls: recentCalls.map((recent) => recent()),
      }),
    };
  }
}

/** Separate from `addCall`, whose closure scope would keep every earlier call in memory. */
function createRedactedViews(
  tool: string,
  input: Record<string, unknown>,
  cwd: string,
): { text: () => { input: Record<string, unknown>; cwd: string }; line: () => string } {
  const text = createLazy(() => ({ input: redactJson(input), cwd: redactText(cwd) }));
  // Recorded calls all ran, so the verdict is `allow` and no request depends on earlier scores.
  const line = createLazy(
    () => `${tool} (allow) ${JSON.stringify(text()).slice(0, maxRecentCallLength).toWellFormed()}`,
  );
  return { text, line };
}

const getSubagentPath = ({ subagent }: TranscriptEvent): string[] =>
  subagent ? [toAgentIdSegment(subagent)] : [];
const getAgentId = (event: TranscriptEvent): string =>
  joinAgentId(event.client, getSubagentPath(event));

const getResultKey = ({ session, callId }: { session: string; callId?: string }): string =>
  JSON.stringify([session, callId]);

/** Yields each prompt, call and result that a hook would have sent, in time order. */
export async function* readRecordedEvents(
  { transcripts, own }: HistoryInput,
  onDamaged?: (path: string, lineNumber: number) => void,
): AsyncGenerator<RecordedEvent> {
  const sessions = new Map<string, RecordedSession>();
  for await (const event of mergeTranscripts(transcripts, onDamaged)) {
    if (event.eventType === 'end') {
      sessions.delete(event.session);
      continue;
    }
    const session = sessions.getOrInsertComputed(event.session, () => new RecordedSession(event));
    if (event.eventType === 'prompt') yield session.addInstruction(event);
    else if (event.eventType === 'result') {
      const { outcome, result, atMs } = event;
      yield { type: 'result', resultKey: getResultKey(event), outcome, result, atMs };
    } else if (!isUserInteraction(event.call)) yield session.addCall(event, own);
  }
}
