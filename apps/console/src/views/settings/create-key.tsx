import { type ReactNode, useState } from 'react';
import type { NewKey, Role } from '#contract';
import { useApiMutation } from '../../api/queries.js';
import { postJson } from '../../api/request.js';
import { Dialog, Field, TextField } from '../../parts/forms.js';
import { ErrorAlert } from '../../parts/page.js';
import { CopyableCode } from '../../parts/text.js';

const roleDescriptions: Record<Role, string> = {
  agent: 'Asks for decisions, as one agent and its sub-agents.',
  gateway: 'Asks for decisions, as any agent.',
  source: 'Reports evidence from a detector of your own.',
  reviewer: 'For a person: reviews calls and repairs agents.',
  admin: 'May do everything, in every scope.',
};

function buildKeyRequest(form: HTMLFormElement): object {
  const readField = (name: string): string | undefined =>
    (new FormData(form).get(name) as string | null)?.trim() || undefined;
  return {
    role: readField('role'),
    name: readField('name'),
    agent_id: readField('agent_id'),
    source: readField('source'),
    reliability: readField('reliability') && Number(readField('reliability')),
    scopes: readField('scopes')
      ?.split(',')
      .map((scope) => scope.trim())
      .filter(Boolean),
  };
}

export function CreateKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const mutation = useApiMutation((body: object) => postJson<NewKey>('/v1/keys', body));
  return (
    <Dialog title="New key" onClose={onClose}>
      {mutation.data ? (
        <>
          <p role="status" className="notice warn">
            Copy it now. It is not shown again.
          </p>
          <CopyableCode>{mutation.data.key}</CopyableCode>
          <button autoFocus onClick={onClose}>
            Done
          </button>
        </>
      ) : (
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            mutation.mutate(buildKeyRequest(event.currentTarget));
          }}
        >
          <KeyFields />
          <ErrorAlert error={mutation.error} />
          <div className="row">
            <button className="primary" disabled={mutation.isPending}>
              Make key
            </button>
            <button type="button" onClick={onClose}>
              Cancel
            </button>
          </div>
        </form>
      )}
    </Dialog>
  );
}

function KeyFields(): ReactNode {
  const [role, setRole] = useState<Role>('agent');
  return (
    <>
      <Field label="Role">
        <select name="role" value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {Object.keys(roleDescriptions).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </Field>
      <p className="muted">{roleDescriptions[role]}</p>
      {role === 'agent' && <TextField label="Agent's id" name="agent_id" required />}
      {role === 'source' && (
        <>
          <TextField label="Source's id" name="source" required />
          <TextField
            label="Reliability, from 0 to 1"
            name="reliability"
            type="number"
            min={0}
            max={1}
            step="any"
            required
          />
        </>
      )}
      <TextField label="Name (optional)" name="name" placeholder="Who or what holds it" />
      {role !== 'admin' && (
        <TextField
          label="Only in these scopes (optional)"
          name="scopes"
          placeholder="repo:shop, deploy:*"
        />
      )}
    </>
  );
}
