import type { ReactNode } from 'react';
import type { PolicyView } from '#contract';
import { ErrorAlert } from '../../parts/page.js';
import { Text } from '../../parts/text.js';
import type { PolicyValidation } from './draft.js';

const editorId = 'policy-source';
const issuesId = 'policy-faults';
const maxIssues = 20;

type EditorProps = Pick<PolicyValidation, 'faults'> & {
  source: string;
  onChange: (source: string) => void;
};

export function Editor({ source, faults, onChange }: EditorProps): ReactNode {
  const lines = source.split('\n');
  const invalidLines = new Set(faults.map(({ line }) => line));
  return (
    <div className="policy-editor">
      <div className="policy-gutter" aria-hidden>
        {lines.map((_, index) => (
          <div key={index} className={invalidLines.has(index + 1) ? 'faulty' : undefined}>
            {invalidLines.has(index + 1) && '✕ '}
            {index + 1}
          </div>
        ))}
      </div>
      <textarea
        id={editorId}
        className="source"
        aria-label="Policy text"
        aria-invalid={faults.length > 0}
        aria-describedby={issuesId}
        rows={lines.length + 1}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        value={source}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}

function selectLine(line: number): void {
  const editor = document.getElementById(editorId) as HTMLTextAreaElement;
  const lines = editor.value.split('\n');
  const end = lines.slice(0, line).join('\n').length;
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  editor.previousElementSibling!.children[line - 1]?.scrollIntoView({ block: 'nearest' });
}

type ValidationProps = { check: PolicyValidation; activePolicy: PolicyView };

export const ValidationIssues = ({ check, activePolicy }: ValidationProps): ReactNode => (
  <div id={issuesId} role="status" className="policy-faults">
    <ErrorAlert error={check.error} />
    {check.faults.slice(0, maxIssues).map(({ line, message }, index) => (
      <p key={index} className="notice bad">
        <button onClick={() => selectLine(line)}>Line {line}</button> <Text>{message}</Text>
      </p>
    ))}
    {check.faults.length > maxIssues && <p>And {check.faults.length - maxIssues} more.</p>}
    <ValidationStatus check={check} activePolicy={activePolicy} />
  </div>
);

function ValidationStatus({ check, activePolicy }: ValidationProps): ReactNode {
  const { valid, faults, error } = check;
  if (faults.length > 0 || error) return null;
  if (!valid) return <p className="notice plain">Checking…</p>;
  if (valid.digest === activePolicy.digest)
    return <p className="notice plain">These are the settings in force.</p>;
  return valid.label === activePolicy.label ? (
    <p className="notice warn">No errors. Raise its version before you put it in force.</p>
  ) : (
    <p className="notice good">
      No errors in <Text>{valid.label}</Text>.
    </p>
  );
}
