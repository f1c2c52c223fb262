import { type ReactNode, useState } from 'react';
import type { PolicyView, Status } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { Card, Page, QueryResult } from '../../parts/page.js';
import { Text } from '../../parts/text.js';
import { Backtest, useBacktest } from './backtest.js';
import { useDraft, usePolicyValidation } from './draft.js';
import { Editor, ValidationIssues } from './editor.js';
import { Grants, Shadow } from './exceptions.js';
import { StaleDraft } from './stale-draft.js';
import { SwitchDialog } from './switch.js';
import { Versions } from './versions.js';
import './policy.css';

export function Component(): ReactNode {
  const current = useApiQuery<PolicyView>('/v1/policies/current');
  const role = useApiQuery<Status>('/v1/status').data?.caller.role;
  return (
    <Page title="Policy" subtitle="The rules that turn evidence into decisions.">
      <QueryResult query={current}>
        {(policy) => <PolicyEditor activePolicy={policy} isReviewer={role === 'reviewer'} />}
      </QueryResult>
      <Shadow isAdmin={role === 'admin'} />
      <Grants />
    </Page>
  );
}

type PolicyEditorProps = { activePolicy: PolicyView; isReviewer: boolean };

function PolicyEditor({ activePolicy, isReviewer }: PolicyEditorProps): ReactNode {
  const [draft, setDraft] = useDraft();
  const [isSwitching, setSwitching] = useState(false);
  const { source, base } = draft ?? { source: activePolicy.source, base: activePolicy };
  const editSource = (text: string): void => setDraft({ source: text, base });
  const check = usePolicyValidation(source);
  const { valid } = check;
  const backtest = useBacktest(source, valid?.digest);
  const hasEdits = source !== activePolicy.source;
  const isStale = hasEdits && base.digest !== activePolicy.digest;
  const canSwitch = valid && valid.digest !== activePolicy.digest && !isReviewer && !isStale;
  return (
    <>
      <div className="columns policy-bench">
        <Card
          title="Edit"
          subtitle={
            <>
              <Text>{activePolicy.label}</Text> is in force.
            </>
          }
          actions={hasEdits && <button onClick={() => setDraft(null)}>Discard edits</button>}
        >
          <Editor source={source} faults={check.faults} onChange={editSource} />
          {isStale && (
            <StaleDraft
              {...{ base, activePolicy }}
              onKeep={() => setDraft({ source, base: activePolicy })}
            />
          )}
          <ValidationIssues check={check} activePolicy={activePolicy} />
          <div className="row">
            <button className="primary" disabled={!canSwitch} onClick={() => setSwitching(true)}>
              Put in force…
            </button>
            {isReviewer && <span className="muted">Only an admin can switch the policy.</span>}
          </div>
        </Card>
        <div className="stack">
          <Backtest run={backtest} isValid={!!valid} />
          <Versions
            onOpen={(text) => setDraft({ source: text, base: activePolicy })}
            hasEdits={hasEdits}
          />
        </div>
      </div>
      {isSwitching && valid && (
        <SwitchDialog
          {...{ source, from: base, to: valid.label, backtest: backtest.result }}
          onClose={() => setSwitching(false)}
          onSwitched={() => setDraft(null)}
        />
      )}
    </>
  );
}
