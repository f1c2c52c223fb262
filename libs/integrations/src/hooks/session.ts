import { escapeInvisible } from '#common/text';
import type { Profile } from '#config';
import type { DecideRequest, Decision, InstructionRequest, RestrictionView } from '#contract';
import { DecisionLinks, getExecutedKey } from './decision-links.js';
import type { ClientName } from './events.js';
import { toIdentifier } from './ids.js';
import { joinAgentId, resolveCallWorkspace, toAgentIdSegment } from './mapping.js';
import type { CallResult, HookEventOrigin, HookService, Prompt, ToolCall } from './model.js';
import { getErrorStatus, isPermanentError } from './model.js';
import { type OutcomeTarget, sendOutcome } from './outcome.js';
import { PendingCalls } from './pending-calls.js';
import { attributePrompt } from './prompt-author.js';
import { ScheduledPrompts } from './scheduled-prompts.js';
import { createSessionOrigin, type SessionOrigin } from './session-origin.js';
import { SessionStore } from './session-store.js';

export interface HookContext {
  home: string;
  service: HookService;
  /** False for the HTTP hook, where a queued prompt would gain permissions that its sender lacks. */
  canQueuePrompts: boolean;
  /** False for the HTTP hook, whose caller may be another user. */
  canReadTranscripts: boolean;
  client: ClientName;
  getProfile: () => Pick<Profile, 'agent_id' | 'skip_prompts'>;
}

type AttributedPrompt = Pick<InstructionRequest, 'task' | 'task_author'> & { path: string[] };

/** Sends one agent's prompts, calls and outcomes in one session to the service. */
export class HookSession {
  private readonly store: SessionStore;
  private readonly origin: SessionOrigin;
  private readonly path: string[];
  private readonly scheduledPrompts: ScheduledPrompts;
  private readonly pendingCalls: PendingCalls;
  private readonly links: DecisionLinks;

  constructor(
    private readonly context: HookContext,
    private readonly rootAgent: string,
    private readonly eventOrigin: HookEventOrigin,
  ) {
    const ownStore = this.openStore(eventOrigin.session);
    this.origin = ownStore.getOrCreate('origin', () =>
      createSessionOrigin(eventOrigin, (session) => this.openStore(session)),
    );
    const { session_id, path } = this.origin;
    this.store = path.length > 0 ? this.openStore(session_id) : ownStore;
    this.path =
      path.length === 0 && eventOrigin.subagent ? [toAgentIdSegment(eventOrigin.subagent)] : path;
    this.scheduledPrompts = new ScheduledPrompts(context.home, this.origin.scope);
    this.pendingCalls = new PendingCalls(this.store, eventOrigin);
    this.links = new DecisionLinks(this.store);
  }

  recordTaskFiles(): void {
    this.scheduledPrompts.addFromTaskFiles([this.origin.workspace, this.eventOrigin.cwd]);
  }

  /** Queues the prompt on a transient error. No call is decided until the queue is flushed. */
  async recordPrompt({ text, isAutomated }: Prompt): Promise<void> {
    const { path } = this;
    isAutomated ||= this.scheduledPrompts.matchesPrompt(text);
    const { text: task, author: task_author } = attributePrompt({ text, isAutomated }, path);
    if (!task.trim()) return;
    this.store.resetExpiry();
    try {
      await this.recordEarlierEvents();
      await this.sendPrompt({ task, task_author, path }, 'event');
    } catch (error) {
      if (this.context.canQueuePrompts && !isPermanentError(error)) {
        const { redactPrompt } = await import('#redaction');
        const prompt: AttributedPrompt = { task: redactPrompt(task), task_author, path };
        this.store.write(`prompt-${Date.now()}-${process.pid}`, prompt);
      }
      throw error;
    }
  }

  /** Records the rejections that no hook reported, then the queued prompts that followed them. */
  async recordEarlierEvents(): Promise<void> {
    if (this.context.canReadTranscripts) {
      await this.pendingCalls.removeEnded((decision_id, feedback) =>
        this.sendOutcome({ decision_id }, { outcome: 'blocked', feedback }).catch(
          (error: unknown) => {
            // A decision that the service no longer has must not block the session.
            if (!isPermanentError(error) && getErrorStatus(error) !== 404) throw error;
          },
        ),
      );
    }
    await this.flushQueuedPrompts();
  }

  listRestrictions(): Promise<RestrictionView[]> {
    const { session_id, scope } = this.origin;
    return this.withAgentId(this.path, (agent_id) =>
      this.context.service.listRestrictions({ agent_id, session_id, scope }),
    );
  }

  async decideCall(call: ToolCall): Promise<Decision> {
    await this.recordEarlierEvents();
    this.scheduledPrompts.addFromCall(call);
    const decision = await this.requestDecision(call);
    this.pendingCalls.add(call, decision);
    return decision;
  }

  /** Returns the decision's warning, unless it is the last one that this session has shown. */
  takeWarning({ warning }: Decision): string | undefined {
    if (!warning || this.store.read('warning') === warning) return undefined;
    this.store.write('warning', warning);
    return warning.split('\n').map(escapeInvisible).join('\n');
  }

  async recordOutcome(call: ToolCall, callResult: CallResult): Promise<void> {
    this.pendingCalls.remove(call);
    const target = this.takeOutcomeTarget(call);
    if (!target) return;
    const outcome = this.hasFailedInTranscript(call) ? 'failed' : callResult.outcome;
    await this.sendOutcome(target, { ...callResult, outcome });
  }

  private async requestDecision(call: ToolCall): Promise<Decision> {
    const { session_id, scope } = this.origin;
    const request: Omit<DecideRequest, 'agent_id'> = {
      session_id,
      scope,
      tool: toIdentifier(call.tool),
      input: call.input,
      cwd: this.eventOrigin.cwd,
      workspace: resolveCallWorkspace(call, this.eventOrigin.cwd, this.origin),
      attended: this.isAttended(),
    };
    const sendRequest = (call_id?: string): Promise<Decision> =>
      this.withAgentId(this.path, (agent_id) =>
        this.context.service.decide({ agent_id, call_id, ...request }),
      );
    const ownId = call.id && toIdentifier(call.id);
    let id = ownId;
    let decision = await sendRequest(id).catch((error: unknown) => {
      if (!id || getErrorStatus(error) !== 409) throw error;
      id = undefined;
      return sendRequest();
    });
    // Cursor reuses the id for a repeated call, which must not reuse a consumed permit.
    while (this.links.isConsumedPermit(decision)) {
      id = getExecutedKey(decision.decision_id);
      decision = await sendRequest(id);
    }
    if (id && id === ownId && decision.reason.code !== 'permit') return decision;
    if (decision.decision !== 'deny') this.links.add(call, decision);
    return decision;
  }

  private isAttended(): boolean | undefined {
    const { attended, transcript } = this.eventOrigin;
    if (!attended || !transcript?.isUnattended || !this.context.canReadTranscripts) return attended;
    // Stored, because a long turn moves its settings out of the transcript's tail.
    const stored = this.store.read<boolean>('unattended') ?? false;
    const isUnattended = transcript.isUnattended() ?? stored;
    if (isUnattended !== stored) this.store.write('unattended', isUnattended);
    return !isUnattended;
  }

  private takeOutcomeTarget(call: ToolCall): OutcomeTarget | undefined {
    const decision_id = this.links.takeDecisionId(call);
    if (decision_id) return { decision_id };
    if (!call.id) return undefined;
    const { session_id } = this.origin;
    return { agent_id: this.getAgentId(this.path), session_id, call_id: toIdentifier(call.id) };
  }

  private hasFailedInTranscript({ id, tool }: ToolCall): boolean {
    const { transcript } = this.eventOrigin;
    if (!id || !transcript?.hasFailures || !this.context.canReadTranscripts) return false;
    return transcript.findCallStatus({ id, tool })?.status === 'failed';
  }

  private async sendOutcome(target: OutcomeTarget, callResult: CallResult): Promise<void> {
    await sendOutcome(this.context.service, target, callResult);
    const task = callResult.feedback?.trim();
    if (task) await this.sendPrompt({ task, task_author: 'user', path: [] }, 'event');
  }

  private openStore(session: string): SessionStore {
    return new SessionStore(this.context.home, this.context.client, session);
  }

  private async flushQueuedPrompts(): Promise<void> {
    for (const name of this.store.listNames('prompt-')) {
      const prompt = this.store.read<AttributedPrompt>(name);
      try {
        if (prompt) await this.sendPrompt(prompt, 'kept');
      } catch (error) {
        // Report a permanent error once, so that it does not block the session indefinitely.
        if (isPermanentError(error)) this.store.remove(name);
        throw error;
      }
      this.store.remove(name);
    }
  }

  private sendPrompt(
    { path, ...prompt }: AttributedPrompt,
    source: 'event' | 'kept',
  ): Promise<unknown> {
    const { session_id, scope } = this.origin;
    return this.withAgentId(path, (agent_id) =>
      this.context.service.recordInstruction({ agent_id, session_id, scope, ...prompt }, source),
    );
  }

  private getAgentId(path: string[]): string {
    return joinAgentId(this.store.read<string>('agent') ?? this.rootAgent, path);
  }

  /** An agent key is bound to one agent id. On 403, looks up that id, stores it and retries. */
  private async withAgentId<T>(path: string[], send: (agent: string) => Promise<T>): Promise<T> {
    try {
      return await send(this.getAgentId(path));
    } catch (error) {
      if (getErrorStatus(error) !== 403) throw error;
      const { agent_id } = (await this.context.service.getStatus()).caller;
      if (!agent_id || agent_id === this.getAgentId([])) throw error;
      this.store.write('agent', agent_id);
      return send(this.getAgentId(path));
    }
  }
}
