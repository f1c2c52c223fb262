import { type ElementType, type ReactNode, useState } from 'react';
import { escapeInvisible, getInvisiblePattern } from '#common/text';

/** No writing system uses five combining marks in a row, and more would overlap adjacent lines. */
const stackedMarks = /\p{M}{5,}/gu;
const invisibleSource = getInvisiblePattern().source;
const invisibleRun = new RegExp(`((?:${stackedMarks.source}|${invisibleSource})+)`, 'u');
const escapeCodePoints = (text: string): string =>
  Array.from(text, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`).join('');

/** Above this count, escapes get no element of their own, which bounds the rendering time. */
const maxHighlightCount = 1_000;

function renderEscaped(text: string, preservesWhitespace: boolean): ReactNode {
  const escapeRun = (run: string): string =>
    run
      .replace(stackedMarks, escapeCodePoints)
      .replace(getInvisiblePattern(), (character) =>
        preservesWhitespace && /[\n\t]/.test(character) ? character : escapeInvisible(character),
      );
  const segments = text.split(invisibleRun);
  if (segments.length > maxHighlightCount * 2) return escapeRun(text);
  return segments.map((segment, index) =>
    index % 2 === 0 || escapeRun(segment) === segment ? (
      segment
    ) : (
      <span key={index} className="unseen">
        {escapeRun(segment)}
      </span>
    ),
  );
}

type TextProps = { children: string; as?: ElementType; className?: string };

/** Escapes untrusted text and isolates its direction, inside an `as` element if one is given. */
export function Text({ children, as: Wrapper, className }: TextProps): ReactNode {
  const text = <bdi className="written">{renderEscaped(children, false)}</bdi>;
  return Wrapper ? <Wrapper className={className}>{text}</Wrapper> : text;
}

type CodeProps = { children: string; matched?: string | null };

/** Renders untrusted multi-line text, and highlights the first occurrence of `matched`. */
export function Code({ children: text, matched }: CodeProps): ReactNode {
  const matchIndex = matched ? text.indexOf(matched) : -1;
  return (
    <pre className="code written" tabIndex={0}>
      {matchIndex === -1 ? (
        renderEscaped(text, true)
      ) : (
        <>
          {renderEscaped(text.slice(0, matchIndex), true)}
          <mark>{renderEscaped(matched!, true)}</mark>
          {renderEscaped(text.slice(matchIndex + matched!.length), true)}
        </>
      )}
    </pre>
  );
}

/** A code block with a copy button. */
export function CopyableCode({ children: text }: { children: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copyText = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div className="command">
      <Code>{text}</Code>
      {isSecureContext && <button onClick={copyText}>{isCopied ? 'Copied' : 'Copy'}</button>}
    </div>
  );
}

const units = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;
const relativeTimeFormat = new Intl.RelativeTimeFormat('en', { style: 'short' });

export function Time({ at }: { at: number | string }): ReactNode {
  const date = new Date(at);
  const seconds = (date.getTime() - Date.now()) / 1_000;
  const unit = units.find(([, length]) => Math.abs(seconds) >= length);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {unit ? relativeTimeFormat.format(Math.round(seconds / unit[1]), unit[0]) : 'just now'}
    </time>
  );
}
