// The restrictions that a session's instructions state, and what later prompts lift.
import { type Call, type LedgerEvent, type InstructionBody, matchesAny } from '#kernel';
import type { RestrictionKind } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import type { ContextKey, ContextReader, ContextWriter } from '../store/entries.js';
import { createKey } from '../store/entries.js';
import { isAllowList, type LocatedStatement, type Statement } from './statement.js';

type Instruction = LedgerEvent<InstructionBody>;

interface StoredStatement extends LocatedStatement {
  binds?: string[];
  /** If true, it can only be an exception to a restriction of the same instruction. */
  isFromAgent?: boolean;
}

export interface InferredRestriction extends LocatedStatement {
  eventId: string;
  agentId: string;
  /** The statements that lift a part of it. */
  exemptions: Statement[];
}

/** Below `entriesPerKey`, which leaves room for one untargeted restriction of each kind. */
const statementCountMax = 200;

const getStatementsKey = (session: string, agentId: string): ContextKey<StoredStatement> =>
  createKey('restrictions', session, agentId);

/** The other kinds of restriction that asking for an action overrides. */
const impliedKinds: Partial<Record<RestrictionKind, RestrictionKind[]>> = {
  edit: ['access', 'read'],
  delete: ['edit', 'access'],
  read: ['access'],
  push: ['commit', 'network'],
  pull_request: ['push', 'commit', 'network'],
  install: ['network'],
  deploy: ['production'],
};

const isSameJson = (left: unknown, right: unknown): boolean =>
  JSON.stringify(left) === JSON.stringify(right);

const isProhibition = ({ mode }: Statement): boolean => mode === 'forbid';
const isFileChange = ({ kind }: Statement): boolean => kind === 'edit' || kind === 'change';

/** How much of `restriction` a later statement lifts. */
function computeLift(lift: Statement, restriction: Statement): 'all' | 'part' | undefined {
  const { kind, targets, except } = restriction;
  if (lift.kind === 'change') {
    // A request for unspecified changes leaves restrictions on named paths in force.
    const isGeneral = !except && (targets ?? []).every((target) => target === ':code');
    return isFileChange(restriction) && isGeneral ? 'all' : undefined;
  }
  if (kind === 'change') return lift.kind === 'read' ? undefined : 'part';
  if (lift.kind !== kind && !impliedKinds[lift.kind]?.includes(kind)) return undefined;
  if (lift.targets) {
    const isCovered = targets?.every((target) => lift.targets!.includes(target));
    return isCovered && lift.kind === kind ? 'all' : 'part';
  }
  // "Push it" does not lift "never push to main".
  if (except || (targets && targets[0] !== '*')) return undefined;
  if (kind === 'production' && lift.kind !== kind) return undefined;
  return kind === 'network' && lift.kind !== kind ? 'part' : 'all';
}

/** Within one prompt, only a narrower or explicit statement makes an exception. */
function isException(lift: Statement, restriction: Statement): boolean {
  if (computeLift(lift, restriction) !== 'part') return false;
  if (lift.mode === 'permit' || isAllowList(restriction)) return true;
  // "Fix a.ts, but change nothing yet" makes no exception.
  return !restriction.targets && lift.kind !== 'edit';
}

/** Whether `event` repeats the last `task` that was sent with a call. Records its digest. */
function checkRepeatedTask(context: ContextWriter, event: Instruction): boolean {
  if (!event.digest) return false;
  const key = createKey<string>('task-digest', event.session_id, event.agent_id);
  if (context.get(key).at(-1)?.value === event.digest) return true;
  context.add(key, event.digest);
  return false;
}

function isReplacedBy(earlier: Statement, later: Statement): boolean {
  if (later.mode !== 'forbid' && earlier.mode === 'forbid')
    return computeLift(later, earlier) === 'all';
  if (later.kind !== earlier.kind || later.mode !== earlier.mode) return false;
  if (isAllowList(earlier) && isAllowList(later)) return true;
  return isSameJson([earlier.targets, earlier.except], [later.targets, later.except]);
}

function removeReplaced(context: ContextWriter, event: Instruction, statements: Statement[]): void {
  const key = getStatementsKey(event.session_id, event.agent_id);
  for (const entry of context.get(key)) {
    if (event.author !== 'user' && !entry.value.isFromAgent) continue;
    const isInBounds = !event.binds || isSameJson(event.binds, entry.value.binds);
    if (isInBounds && statements.some((later) => isReplacedBy(entry.value, later)))
      context.remove(key, entry);
  }
}

function addStatements(context: ContextWriter, event: Instruction, all: StoredStatement[]): void {
  const key = getStatementsKey(event.session_id, event.agent_id);
  const stored = context.get(key).map(({ value }) => value);
  const add = (statement: StoredStatement): void => {
    stored.push(statement);
    context.add(key, statement);
  };
  for (const restriction of all.filter(isProhibition)) {
    const { kind, mode, span, sentence } = restriction;
    // At the limit, a restriction is widened to its whole kind, so that none is lost.
    const widened = { kind, mode, span, sentence };
    if (stored.length < statementCountMax) add({ ...restriction, binds: event.binds });
    else if (!stored.some((other) => !other.binds && isReplacedBy(other, widened))) add(widened);
  }
  const active = stored.filter(isProhibition);
  for (const lift of all.filter((each) => !isProhibition(each))) {
    if (stored.length < statementCountMax && active.some((other) => computeLift(lift, other)))
      add({ ...lift, binds: event.binds });
  }
}

export const applyRestrictions: ContextReducer = (context, { event, data }) => {
  if (event.type !== 'instruction' || !data.task || checkRepeatedTask(context, event)) return;
  const parsed = data.statements ?? [];
  if (parsed.length === 0) return;
  const isFromAgent = event.author !== 'user';
  // An agent's instruction lifts nothing, so it must not replace an allow list either.
  const replacing = parsed.filter(
    (each) => !isFromAgent || (isProhibition(each) && !isAllowList(each)),
  );
  removeReplaced(context, event, replacing);
  addStatements(
    context,
    event,
    parsed.map((each) => ({ ...each, isFromAgent })),
  );
};

/** `coder/a/b` gives `coder`, `coder/a` and `coder/a/b`. */
const listLineage = (agentId: string): string[] =>
  agentId.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));

/** The restrictions in force for `call`: its own agent's, and those of its ancestors. */
export function listInferredRestrictions(
  context: ContextReader,
  call: Pick<Call, 'agent_id' | 'session_id' | 'scope'>,
): InferredRestriction[] {
  return listLineage(call.agent_id).flatMap((agentId) => {
    const entries = context
      .get(getStatementsKey(call.session_id, agentId))
      .filter(({ value: { binds } }) => !binds || matchesAny(call.scope, binds));
    const lifts = entries.filter(({ value }) => value.mode !== 'forbid');
    return entries.flatMap(({ value, eventId, seq }) => {
      if (value.mode !== 'forbid') return [];
      const exemptions = lifts
        .filter((lift) =>
          lift.seq === seq
            ? isException(lift.value, value)
            : lift.seq > seq && !lift.value.isFromAgent && computeLift(lift.value, value),
        )
        .map((lift) => lift.value);
      if (exemptions.some((lift) => computeLift(lift, value) === 'all')) return [];
      return { ...value, eventId, agentId, exemptions };
    });
  });
}
