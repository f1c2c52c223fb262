import type { CallLocation } from '#guard';
import { getRootAgentId, type GlobalState, type LedgerEvent, type Policy } from '#kernel';
import { type ArchiveSnapshot, emptyHead, toChainHead } from '#ledger';
import { ChainReplay, type ReplayedEvent } from './chain-replay.js';
import { CommandTranslator } from './command-translator.js';
import { CallReclassifier } from './reclassify.js';

export interface StoredEvent {
  event: LedgerEvent;
  /** The event's payload. Null if it is erased, and undefined if it was not read. */
  text?: string | null;
  /** The `seq` of the last event that references `event`, if any. */
  lastSeq: number | undefined;
  /** The base of the event's chain, if the chain was archived. */
  archived: ArchiveSnapshot | undefined;
}

export interface ReplayResult extends ReplayedEvent {
  /** False for a call that could not be classified again from its text. */
  isExact: boolean;
}

/** Replays agent chains sequentially under one policy. */
export class PolicyReplay {
  private chain: ChainReplay | undefined;
  private readonly translators = new Map<Policy, [CommandTranslator, CallReclassifier]>();

  constructor(
    readonly policy: Policy,
    private readonly serviceLocation: CallLocation,
  ) {}

  /** For an event whose effect its chain's base already includes. */
  addArchivedEvent(stored: StoredEvent): void {
    this.selectChain(stored).trackHistory(stored.event, stored.lastSeq, stored.event);
  }

  replayEvent(stored: StoredEvent, recorded: Policy, globalState: GlobalState): ReplayResult {
    const { policy, serviceLocation } = this;
    const [translator, reclassifier] = this.translators.getOrInsertComputed(recorded, () => [
      new CommandTranslator(recorded, policy),
      new CallReclassifier(recorded, policy, serviceLocation),
    ]);
    let { event } = stored;
    let isExact = true;
    if (event.type === 'decision') {
      const result = reclassifier.reclassifyCall(event, stored.text);
      isExact = result.isExact && (policy.rules.length === 0 || Boolean(stored.text));
      if (result.guard !== event.guard) event = { ...event, guard: result.guard };
    }
    const context = { now: event.at, policy, globalState };
    const replayed = this.selectChain(stored).addEvent(
      event,
      stored.text ?? undefined,
      stored.lastSeq,
      translator,
      context,
    );
    return { event: replayed.event, missingScores: replayed.missingScores, isExact };
  }

  private selectChain({ event, archived }: StoredEvent): ChainReplay {
    const root = getRootAgentId(event.agent_id);
    if (this.chain?.root !== root)
      this.chain = new ChainReplay(
        root,
        (archived ? toChainHead(archived) : emptyHead).state,
        this.policy,
      );
    return this.chain;
  }
}
