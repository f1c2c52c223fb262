/** A line of a script, a task file or a hook. `line` starts at 1. */
export interface SourceLine {
  path: string;
  line: number;
}

/** Finds the command `matchedText` in `textsByPath`. In `package.json` it is a JSON string. */
export function findSourceLine(
  textsByPath: ReadonlyMap<string, string>,
  matchedText: string,
): SourceLine | undefined {
  const firstLine = matchedText.trim().split('\n', 1)[0]!;
  if (firstLine === '') return undefined;
  const forms = [firstLine, JSON.stringify(firstLine).slice(1, -1)];
  const isMatch = (line: string): boolean =>
    !line.trimStart().startsWith('#') && forms.some((form) => line.includes(form));
  for (const [path, text] of textsByPath) {
    const index = text.split('\n').findIndex(isMatch);
    if (index !== -1) return { path, line: index + 1 };
  }
  return undefined;
}
