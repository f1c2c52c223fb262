import type { ReactNode } from 'react';
import type { BacktestResult } from '#contract';
import { queryClient, useApiMutation } from '../../api/queries.js';
import { postJson } from '../../api/request.js';
import { Dialog } from '../../parts/forms.js';
import { ErrorAlert } from '../../parts/page.js';
import { Text } from '../../parts/text.js';
import { summarizeBacktest } from './backtest-report.js';
import { Difference } from './difference.js';
import type { Draft } from './draft.js';

interface SwitchProps {
  source: string;
  from: Draft['base'];
  to: string;
  backtest: BacktestResult | undefined;
  onClose: () => void;
  onSwitched: () => void;
}

export function SwitchDialog(props: SwitchProps): ReactNode {
  const { source, from, to, backtest, onClose, onSwitched } = props;
  const { mutate, isPending, error } = useApiMutation(async () => {
    // Refetch before `onSwitched` clears the draft, or the editor briefly shows the old policy.
    await postJson('/v1/policies/switch', { source, replaces: from.digest }).finally(() =>
      queryClient.invalidateQueries({ queryKey: ['/v1/policies/current'] }),
    );
    onSwitched();
    onClose();
  });
  return (
    <Dialog title={<Text>{`Put ${to} in force?`}</Text>} onClose={onClose}>
      <p>
        It replaces <Text>{from.label}</Text> for every agent, on every replica. Past decisions and
        open breaches stay as they are.
      </p>
      <Difference before={from.source} after={source} />
      {backtest ? (
        <p className="notice plain">Backtested: {summarizeBacktest(backtest)}</p>
      ) : (
        <p className="notice warn">This text has not been backtested.</p>
      )}
      <ErrorAlert error={error} />
      <div className="row">
        <button onClick={onClose}>Cancel</button>
        <button className="primary" disabled={isPending} onClick={() => mutate(null)}>
          Switch policy
        </button>
      </div>
    </Dialog>
  );
}
