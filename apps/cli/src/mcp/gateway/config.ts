import { readFileSync } from 'node:fs';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { type Environment, expandTilde } from '#config';

export interface ServerOptions {
  name: string;
  url?: string;
  header?: string[];
  config?: string;
}

type Variables = Record<string, string>;

export type ServerSpec = { name: string } & (
  | { command: string; args: string[]; env: Variables; cwd?: string }
  | { url: URL; headers: Record<string, string>; isSse: boolean }
);

/** Set in upstream servers, to stop infinite recursion if the config lists the gateway itself. */
const configMarker = 'STANDING_GATEWAY_CONFIG';

const stringMapSchema = z.record(z.string(), z.coerce.string()).default({});
const entrySchema = z.object({
  type: z.string().optional(),
  disabled: z.boolean().optional(),
  command: z.string().optional(),
  args: z.array(z.coerce.string()).default([]),
  env: stringMapSchema,
  cwd: z.string().optional(),
  // Clients use different names for the URL field.
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  serverUrl: z.string().optional(),
  headers: stringMapSchema,
});
type ServerEntry = z.infer<typeof entrySchema>;
const entriesSchema = z.record(z.string(), entrySchema).optional();
const fileSchema = z.object({ mcpServers: entriesSchema, servers: entriesSchema });

export function resolveServerSpecs(
  words: string[],
  options: ServerOptions,
  env: Environment,
): ServerSpec[] {
  const { name, url, header = [], config } = options;
  const [command, ...args] = words;
  if ([command, url, config].filter((value) => value !== undefined).length !== 1) {
    throw new Error('Name the servers in one of three ways: -- COMMAND, --url or --config.');
  }
  const inherited = omitStandingVariables(env);
  if (config === undefined) {
    const headers = Object.fromEntries(header.map(parseHeader));
    return [toServerSpec(name, { command, args, url, headers, env: {} }, inherited)];
  }
  if (env[configMarker]) {
    throw new Error(`${env[configMarker]} lists a gateway. Move its servers to another file.`);
  }
  return loadServerEntries(config, inherited).map(([name, entry]) =>
    toServerSpec(name, entry, { ...inherited, [configMarker]: config }),
  );
}

/** An upstream server with Standing's keys could let the agent restore itself. */
function omitStandingVariables(env: Environment): Variables {
  const entries = Object.entries(env).filter(([name]) => !/^(STANDING|TYPESAFE)_/i.test(name));
  return Object.fromEntries(entries) as Variables;
}

function parseHeader(text: string): [string, string] {
  const colon = text.indexOf(':');
  if (colon < 1) throw new Error('--header: expected "Name: value".');
  return [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
}

function toServerSpec(name: string, entry: ServerEntry, inherited: Variables): ServerSpec {
  const { command, args, cwd, headers } = entry;
  if (command) return { name, command, args, cwd, env: { ...inherited, ...entry.env } };
  const url = entry.httpUrl ?? entry.serverUrl ?? entry.url ?? '';
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error(`${name}: expected a command, or a URL that starts with http:// or https://.`);
  }
  return { name, url: new URL(url), headers, isSse: entry.type === 'sse' };
}

function loadServerEntries(path: string, env: Environment): [string, ServerEntry][] {
  const text = new TextDecoder().decode(readFileSync(expandTilde(path)));
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`${path}:${line}: this is not JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  const { data, error } = fileSchema.safeParse(json);
  if (error) throw new Error(`${path}:\n${z.prettifyError(error)}`);
  const servers = data.mcpServers ?? data.servers ?? {};
  const entries = Object.entries(servers).filter(([, { disabled }]) => !disabled);
  if (entries.length === 0) throw new Error(`${path}: "mcpServers" names no server to use.`);
  return entries.map(([name, entry]) => [name, expandVariables(entry, env, `${path}: ${name}`)]);
}

/** Expands `${NAME}`, `${env:NAME}` and `${NAME:-default}`, as MCP clients do. */
function expandVariables(entry: ServerEntry, env: Environment, source: string): ServerEntry {
  const resolveVariable = (_: string, name: string, fallback?: string): string => {
    const value = env[name] || (fallback ?? env[name]);
    if (value === undefined)
      throw new Error(`${source}: ${name} is not set, or is Standing's own.`);
    return value;
  };
  return JSON.parse(JSON.stringify(entry), (_, value: unknown) =>
    typeof value === 'string'
      ? value.replace(/\$\{(?:env:)?(\w+)(?::-([^{}]*))?\}/g, resolveVariable)
      : value,
  ) as ServerEntry;
}
