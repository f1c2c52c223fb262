import { CST, Lexer } from 'yaml';
import { YamlFile } from '#config/yaml-file';

const standardTagPattern = /^!!(?:str|int|float|bool|null|map|seq)$/;

/** The line of the first tag that YAML would drop. The lexer also reads a file with syntax errors. */
function findCustomTagLine(text: string): number | undefined {
  let line = 1;
  let previous = '';
  for (const token of new Lexer().lex(text.replace(/\r\n?/g, '\n'))) {
    const isTag = previous !== CST.SCALAR && CST.tokenType(token) === 'tag';
    if (isTag && !standardTagPattern.test(token)) return line;
    line += token.split('\n').length - 1;
    previous = token;
  }
  return undefined;
}

/** Reads a file with expressions. Unquoted, `!has(input.a) && b` is valid YAML for just `b`. */
export function parseSettingsFile(name: string, text: string): YamlFile {
  const line = findCustomTagLine(text);
  if (line !== undefined)
    throw new Error(`${name}:${line}: text that starts with ! needs quotes, as in '!has(input.a)'`);
  return new YamlFile(name, text);
}
