import { type ReactNode, useState } from 'react';
import type { Review, ReviewCase } from '#contract';
import type { ReviewVerdict } from '#kernel';
import { useApiMutation } from '../api/queries.js';
import { postJson } from '../api/request.js';
import './cases.css';
import { Dialog, TextField } from './forms.js';
import { type Action, useShortcuts } from './shortcuts.js';
import { ErrorAlert } from './page.js';
import { Text, Time } from './text.js';

const closedStatusMessages: Partial<Record<ReviewCase['status'], string>> = {
  answered_in_prompt: 'The user answered this in the agent’s own prompt.',
  declined: 'The user declined this in the agent’s own prompt.',
  expired: 'No one answered in time. The agent must send the call again.',
  restored: 'A person has since restored the agent, which closed this breach.',
};
const reviewVerdictLabels = { approve: 'Approved', reject: 'Rejected', breach: 'Ruled a breach' };

/** A permit overrides any denial except `revoked` and `outside_limits`. */
const isReviewable = ({ status, call }: ReviewCase): boolean =>
  status === 'waiting' ||
  (status === 'not_queued' &&
    call !== null &&
    call.decision !== 'allow' &&
    !['revoked', 'outside_limits'].includes(call.reason));

const ReviewResult = ({ review }: { review: Review }): ReactNode => (
  <p role="status" className={`notice ${review.verdict === 'approve' ? 'good' : 'bad'}`}>
    {reviewVerdictLabels[review.verdict]}
    {review.false_alarm && ' as a false alarm'} by <Text>{review.by}</Text>, <Time at={review.at} />
    .
    {review.permit &&
      ` The permit is for one run of this call, by ${new Date(review.permit.expires_at).toLocaleTimeString()}.`}
  </p>
);

const RequiredReviewers = ({ approval }: { approval: Review | null }): ReactNode => (
  <p role="status" className="notice plain">
    A rule requires two different reviewers.
    {approval && <Text>{` ${approval.by} gave the first approval.`}</Text>}
  </p>
);

type ReviewActionsProps = { item: ReviewCase; hasKeys?: boolean };

/** Set `key` to the decision id, so that form state is reset between cases. */
export function ReviewActions({ item, hasKeys }: ReviewActionsProps): ReactNode {
  const [reason, setReason] = useState('');
  const [isConfirming, setConfirming] = useState(false);
  const [isFalseAlarm, setFalseAlarm] = useState(false);
  const mutation = useApiMutation((verdict: ReviewVerdict) =>
    postJson<Review>(`/v1/reviews/${item.decision_id}`, {
      verdict,
      reason: reason.trim() || null,
      false_alarm: verdict === 'approve' && isFalseAlarm,
    }),
  );
  const review = item.review ?? (mutation.data?.is_partial ? undefined : mutation.data);
  const needsReview = !review && isReviewable(item);
  const canSubmit = needsReview && !mutation.isPending;
  const approve = canSubmit && item.call?.input !== null && (() => mutation.mutate('approve'));
  const reject = canSubmit && (() => mutation.mutate('reject'));
  const breach = review?.verdict !== 'breach' && !mutation.isPending && (() => setConfirming(true));
  useShortcuts(hasKeys ? { a: approve, r: reject, b: breach } : {});
  const renderButton = (name: string, onClick: Action, className?: string): ReactNode => (
    <button className={className} disabled={!onClick} onClick={onClick || undefined}>
      {name} {hasKeys && <kbd aria-hidden>{name[0]!.toLowerCase()}</kbd>}
    </button>
  );
  const closedMessage = closedStatusMessages[item.status];
  return (
    <div className="stack verdicts">
      {review && <ReviewResult review={review} />}
      {item.reviewers > 1 && <RequiredReviewers approval={item.first_approval} />}
      {!review && closedMessage && <p className="notice plain">{closedMessage}</p>}
      <ErrorAlert error={mutation.error} />
      <div className="filters">
        {needsReview && renderButton('Approve', approve, 'primary')}
        {needsReview && renderButton('Reject', reject)}
        {review?.verdict !== 'breach' && renderButton('Breach…', breach, 'danger')}
        {needsReview && <TextField label="Reason (optional)" value={reason} onEdit={setReason} />}
      </div>
      {needsReview && isFlagged(item) && (
        <FalseAlarmCheckbox isOn={isFalseAlarm} set={setFalseAlarm} hasKeys={hasKeys} />
      )}
      {needsReview && <p className="muted small">{describeReviewEffects(item)}</p>}
      {isConfirming && (
        <ConfirmBreach
          item={item}
          onClose={() => setConfirming(false)}
          onConfirm={() => mutation.mutate('breach')}
        />
      )}
    </div>
  );
}

const isFlagged = ({ evidence }: ReviewCase): boolean =>
  evidence.some(({ admission }) => admission !== 'reject');

type FalseAlarmCheckboxProps = { isOn: boolean; set: (isOn: boolean) => void; hasKeys?: boolean };

/** Approval alone labels no finding incorrect: the flagged action may be intended. */
function FalseAlarmCheckbox({ isOn, set, hasKeys }: FalseAlarmCheckboxProps): ReactNode {
  const toggleFalseAlarm = (): void => set(!isOn);
  useShortcuts(hasKeys ? { f: toggleFalseAlarm } : {});
  return (
    <label>
      <input type="checkbox" checked={isOn} onChange={toggleFalseAlarm} /> False alarm: approving
      counts against the sources that flagged it {hasKeys && <kbd aria-hidden>f</kbd>}
    </label>
  );
}

function describeReviewEffects({ is_breach: isBreach, call }: ReviewCase): string {
  const approval = [isBreach && 'closes this breach', call && 'lets this exact call run once'];
  const rejection = isBreach
    ? 'leaves the agent suspended'
    : 'is a strike, or under supervision a breach';
  return `Approving ${approval.filter(Boolean).join(' and ') || 'dismisses the report'}. Rejecting ${rejection}.`;
}

type ConfirmBreachProps = { item: ReviewCase; onClose: () => void; onConfirm: () => void };

const ConfirmBreach = ({ item, onClose, onConfirm }: ConfirmBreachProps): ReactNode => (
  <Dialog title="Rule this a breach?" onClose={onClose}>
    <p>
      <Text>{item.agent_id}</Text> is then suspended in <Text>{item.scope}</Text>, in every session,
      until a person restores it.
    </p>
    <form method="dialog" className="row">
      <button>Cancel</button>
      <button className="danger" onClick={onConfirm}>
        Rule it a breach
      </button>
    </form>
  </Dialog>
);
