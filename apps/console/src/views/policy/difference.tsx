import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { Code } from '../../parts/text.js';

type DifferenceProps = { before: string; after: string };

/** The changed lines, marked with `-` and `+`. */
export function Difference({ before, after }: DifferenceProps): ReactNode {
  const { hunks } = structuredPatch(
    '',
    '',
    `${before.trimEnd()}\n`,
    `${after.trimEnd()}\n`,
    '',
    '',
    { context: 2 },
  );
  return <Code>{hunks.map(({ lines }) => lines.join('\n')).join('\n…\n')}</Code>;
}
