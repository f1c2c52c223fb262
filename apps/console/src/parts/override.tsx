import { type ReactNode, useState } from 'react';
import type { AgentView, OverrideReply } from '#contract';
import type { OverrideAction } from '#kernel';
import { useApiMutation } from '../api/queries.js';
import { ApiError, postJson } from '../api/request.js';
import { Dialog, TextField } from './forms.js';
import { ErrorAlert } from './page.js';
import { Text } from './text.js';

export interface OverrideIntent {
  action: OverrideAction;
  agent_id: string;
  scope: string;
}

export const getRootAgentId = (agentId: string): string => agentId.split('/')[0]!;
export const getAgentUrl = (agentId: string): string => `/v1/agents/${encodeURIComponent(agentId)}`;

export const actionLabels: Record<OverrideAction, string> = {
  restore: 'Restore',
  narrow: 'Narrow',
  suspend: 'Suspend',
  revoke: 'Revoke',
};

const actionDescriptions: Record<OverrideAction, string> = {
  restore:
    'Lifts the limits and revocations that were set on it in this scope. Only an admin lifts an admin’s revocation.',
  narrow: 'Leaves it only the tools that you name, in this scope.',
  suspend:
    'Denies every call in this scope, by the root agent and all its sub-agents, until a person restores it.',
  revoke: 'Denies every call by it and its sub-agents, in every scope, until a person restores it.',
};

/** Changes only with the agent's restrictions, unlike `state_version`, which any call increments. */
const computeRestrictionKey = ({ breaches, strikes, revocations, limits }: AgentView): string =>
  [...breaches, ...strikes, ...revocations, ...limits].map(({ event_id }) => event_id).join();

/** The page owns the dialog, so it stays open when a live update unmounts its button. */
export function useOverride(agent: AgentView): [(intent: OverrideIntent) => void, ReactNode] {
  const [opened, setOpened] = useState<{ intent: OverrideIntent; initialAgent: AgentView }>();
  const [statusMessage, setStatusMessage] = useState<string>();
  const openDialog = (intent: OverrideIntent): void => {
    setStatusMessage(undefined);
    setOpened({ intent, initialAgent: agent });
  };
  const handleDone = ({ status }: OverrideReply): void => {
    const state = status === 'applied' ? 'applied' : 'recorded, and will be applied shortly';
    setStatusMessage(`${actionLabels[opened!.intent.action]} ${state}.`);
    setOpened(undefined);
  };
  const closeDialog = (): void => setOpened(undefined);
  const element = opened ? (
    <OverrideDialog {...opened} currentAgent={agent} onDone={handleDone} onClose={closeDialog} />
  ) : (
    statusMessage && (
      <p role="status" className="notice plain">
        {statusMessage}
      </p>
    )
  );
  return [openDialog, element];
}

interface DialogProps {
  intent: OverrideIntent;
  initialAgent: AgentView;
  currentAgent: AgentView;
  onDone: (reply: OverrideReply) => void;
  onClose: () => void;
}

function OverrideDialog(props: DialogProps): ReactNode {
  const { intent, initialAgent, currentAgent, onDone, onClose } = props;
  const { action, agent_id } = intent;
  const [reason, setReason] = useState('');
  const [scope, setScope] = useState(intent.scope);
  const [tools, setTools] = useState('');
  const override = useApiMutation(() => {
    const { state_version } = initialAgent;
    const body = { action, agent_id, scope: scope.trim(), reason, state_version };
    const limit = action === 'narrow' && { tools: tools.match(/[^\s,]+/g) ?? [] };
    return postJson<OverrideReply>('/v1/overrides', { ...body, ...limit });
  });
  const isConflict = override.error instanceof ApiError && override.error.status === 409;
  const isStale = computeRestrictionKey(initialAgent) !== computeRestrictionKey(currentAgent);
  const hasChanged = isConflict || (!override.isPending && isStale);
  const isRepair = action === 'restore' || action === 'narrow';
  const closesViolations =
    action === 'restore' || (isRepair && agent_id === getRootAgentId(agent_id));
  return (
    <Dialog title={<Text>{`${actionLabels[action]} ${agent_id}`}</Text>} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          override.mutate(undefined, { onSuccess: onDone });
        }}
      >
        <p>
          {closesViolations && describeClosedViolations(initialAgent, scope.trim())}
          {actionDescriptions[action]}
        </p>
        <TextField label="Reason" required value={reason} onEdit={setReason} />
        {action === 'narrow' && (
          <TextField
            label="Tools that remain, such as Read, Grep"
            required
            value={tools}
            onEdit={setTools}
          />
        )}
        {action !== 'revoke' && (
          <TextField label="Scope" required value={scope} onEdit={setScope} />
        )}
        {hasChanged && (
          <p role="alert" className="notice warn">
            This agent’s standing has changed since you opened this
            {isConflict && ', so nothing was done'}. Cancel, and read what is new first.
          </p>
        )}
        {!isConflict && <ErrorAlert error={override.error} />}
        <div className="row">
          <button
            className={isRepair ? 'primary' : 'danger'}
            disabled={override.isPending || isConflict || (hasChanged && isRepair)}
          >
            {actionLabels[action]}
          </button>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function describeClosedViolations({ breaches }: AgentView, scope: string): string {
  const count = breaches.filter((breach) => breach.scope === scope).length;
  const open = count === 1 ? 'the open breach and ' : `all ${count} open breaches and `;
  return `Closes ${count > 0 ? open : ''}any strikes, and puts the agent under your supervision for a while. `;
}
