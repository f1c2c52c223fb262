import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { LedgerStore, LedgerWrite, SaltedPayload, WriteContext, WriteResult } from '#engine';
import { createSaltedPayload } from '#engine';
import type { GlobalEventBody, GlobalState, LedgerEvent } from '#kernel';
import { formatPolicyLabel, getRootAgentId, initialGlobalState, systemChainId } from '#kernel';
import { type ActiveConfiguration, LedgerWriter, newId } from '#ledger';
import { isEarlierVersion } from '#policy';
import { redactText } from '#redaction';
import { listWindowDigests } from '#rules';
import { Runtime } from '../platform/runtime.js';
import { withSpan } from '../platform/telemetry/instruments.js';
import { LedgerRepository } from './ledger.repository.js';

const settingsActor = { key_id: 'settings', name: 'STANDING_POLICY' };

interface AppendOptions extends Pick<LedgerWrite, 'about' | 'idempotencyKey'> {
  /** Selects the chain: that of this agent's root. */
  agent_id: string;
  /** The payload that `execute` records, which counts towards the queue's limits. */
  text?: SaltedPayload;
}

/** The erasable payload of an operator's event. */
export const createReasonPayload = (reason?: string | null): SaltedPayload | undefined =>
  reason ? createSaltedPayload({ reason: redactText(reason) }) : undefined;

/** Every feature's access to the writer, which batches concurrent writes into one commit. */
@Injectable()
export class LedgerService implements LedgerStore, OnModuleInit {
  constructor(
    private readonly runtime: Runtime,
    private readonly writer: LedgerWriter,
    private readonly repository: LedgerRepository,
  ) {}

  /** Applies a changed `STANDING_POLICY`. Neither a restart nor an upgrade undoes an admin's switch. */
  async onModuleInit(): Promise<void> {
    const overridden = await this.repository.findOverriddenSource();
    if (overridden === undefined || !isEarlierVersion(overridden, this.runtime.configured.policy))
      await this.applyConfiguredPolicy();
    await this.reload();
  }

  private async applyConfiguredPolicy(): Promise<void> {
    const { policy, source } = this.runtime.configured;
    await this.repository.storePolicy(policy, source);
    const { digest } = policy;
    const label = formatPolicyLabel(policy);
    const windows = listWindowDigests(policy);
    const body = {
      type: 'policy',
      label,
      digest,
      from_settings: true,
      windows,
      by: settingsActor,
    } as const;
    await this.changeGlobalState((state) => (state.settingsDigest === digest ? undefined : body));
  }

  get activeConfiguration(): ActiveConfiguration {
    return this.writer.activeConfiguration;
  }

  /** Loads the policy and the global state, which another replica may have changed. */
  reload(): Promise<ActiveConfiguration> {
    return this.writer.reload();
  }

  /** The engine's write, for a decision. */
  write(write: LedgerWrite): Promise<WriteResult> {
    return withSpan('ledger.write', () => this.writer.write(write));
  }

  /** Any other write. `execute` is as in `LedgerWrite`, and also gets the id for its event. */
  append(
    { agent_id, text, ...options }: AppendOptions,
    execute: (context: WriteContext, id: string) => LedgerEvent | undefined,
  ): Promise<WriteResult> {
    const id = newId();
    const write = {
      ...options,
      id,
      root: getRootAgentId(agent_id),
      characterCount: text?.text.length,
    };
    return this.writer.write({ ...write, execute: (context) => execute(context, id) });
  }

  /** Appends to the system chain the event, if any, that `change` returns for the latest state. */
  async changeGlobalState(
    change: (globalState: GlobalState, context: WriteContext) => GlobalEventBody | undefined,
    text?: SaltedPayload,
  ): Promise<LedgerEvent | undefined> {
    const agent_id = systemChainId;
    const { event } = await this.append({ agent_id }, (context, id) => {
      const body = change(context.state.facts.regime ?? initialGlobalState, context);
      return body && context.record({ ...body, id, agent_id }, text);
    });
    return event;
  }

  /** `DatabaseModule` creates the writer, so that `auth` can await replication without this module. */
  onApplicationShutdown(): Promise<void> {
    return this.writer.close();
  }
}
