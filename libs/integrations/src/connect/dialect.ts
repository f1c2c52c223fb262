import { parse, type ParseError } from 'jsonc-parser';
import { type AgentClient, clientTitles, type SettingsFile } from './clients.js';

/** JSON extensions that each client was observed to accept. Others are assumed to accept none. */
const supportedExtensions: Partial<Record<AgentClient, string>> = {
  claude: 'a byte order mark',
  gemini: 'comments',
};

/** Claude Code and Codex ignore a settings file that they cannot parse, and allow every call. */
export function findUnsupportedSyntax(file: SettingsFile, text: string): string[] {
  const { client, kind, path } = file;
  if (kind === 'plugin') return [];
  const body = text.replace(/^\uFEFF/, '');
  const hasParseErrors = (options: object): boolean => {
    const errors: ParseError[] = [];
    parse(body, errors, options);
    return errors.length > 0;
  };
  const extensions = Object.entries({
    'a byte order mark': body !== text,
    comments: hasParseErrors({ disallowComments: true, allowTrailingComma: true }),
    'a trailing comma': hasParseErrors({}),
  }).flatMap(([extension, isPresent]) =>
    isPresent && extension !== supportedExtensions[client] ? extension : [],
  );
  if (extensions.length === 0) return [];
  return [
    `${path} has ${extensions.join(' and ')}, so ${clientTitles[client]} may ignore it and run every call. Make it plain JSON.`,
  ];
}
