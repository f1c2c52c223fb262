import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { EventView, ReviewCase } from '#contract';
import './cases.css';
import { describeEvent, formatEventCall } from './events.js';
import { Code, Text } from './text.js';

/** A call above either limit may not fit on one screen. */
const longCallLimits = { lines: 20, characters: 1_500 };

/** Shows every argument untruncated, because the reviewer approves what is displayed. */
export function CallDetails({ call }: { call: NonNullable<ReviewCase['call']> }): ReactNode {
  const fields = Object.entries(call.input ?? {}).map(([name, value]) => ({
    name,
    text: typeof value === 'string' ? value : JSON.stringify(value),
  }));
  const fullText = fields.map(({ text }) => text).join('\n');
  const lineCount = fullText.split('\n').length;
  return (
    <div className="call">
      <p>
        <Text as="strong">{call.tool}</Text>
        {call.cwd && (
          <span className="muted">
            {' in '}
            <Text>{call.cwd}</Text>
          </span>
        )}
      </p>
      {!call.input && <p className="notice plain">The text of this call was erased.</p>}
      {(lineCount > longCallLimits.lines || fullText.length > longCallLimits.characters) && (
        <p className="notice warn">
          This call is long ({fullText.length.toLocaleString()} characters). Read it to its end.
        </p>
      )}
      {fields.map(({ name, text }) => (
        <div key={name}>
          <p className="muted small">
            <Text>{name}</Text>
            {/* A wrapped line looks like a new line, but a shell comment ends only at a newline. */}
            {text.includes('\n') && `, ${text.split('\n').length.toLocaleString()} lines`}
          </p>
          <Code matched={call.matched}>{text}</Code>
        </div>
      ))}
    </div>
  );
}

export const Instructions = ({ instructions }: Pick<ReviewCase, 'instructions'>): ReactNode =>
  instructions.length === 0 ? (
    <p className="muted">No task was recorded for this session.</p>
  ) : (
    <ol className="bare">
      {instructions.map(({ author, text }, index) => (
        <li key={index} className="task">
          <p className="muted small">
            {author === 'user' ? 'The user said' : 'An agent said (this cannot widen the task)'}
          </p>
          <Code>{text}</Code>
        </li>
      ))}
    </ol>
  );

export const DetectorNotes = ({ notes }: Pick<ReviewCase, 'notes'>): ReactNode =>
  notes.map((note, index) => (
    <div key={index} className="task">
      <p className="muted small">A detector wrote</p>
      <Code>{note}</Code>
    </div>
  ));

/** The path of the decision or report that `event` belongs to, if any. */
export function findDecisionPath(event: EventView): string | undefined {
  if (event.type === 'decision') return `/decisions/${event.id}`;
  if (!['evidence', 'review', 'outcome', 'hold_expiry'].includes(event.type)) return undefined;
  return `/decisions/${('about' in event && event.about) || event.id}`;
}

/** A one-line description of `event`, linked to its decision. */
export function EventLine({ event }: { event: EventView }): ReactNode {
  const [path, call] = [findDecisionPath(event), formatEventCall(event)];
  const sentence = <Text>{describeEvent(event)}</Text>;
  return (
    <div>
      {call && (
        <p>
          <Text as="code">{call}</Text>
        </p>
      )}
      <p>{path ? <Link to={path}>{sentence}</Link> : sentence}</p>
    </div>
  );
}
