import { getNodePath, getNodeValue, type Node, stripComments } from 'jsonc-parser';
import { stringify } from 'safe-stable-stringify';
import type { JsonPath } from './json-text.js';
import { findNode, insertValue, isEmpty, parseJsonTree, removeNode } from './json-text.js';

export interface SettingsEntry {
  path: JsonPath;
  value: unknown;
}

export interface HookHandler {
  command?: string;
  bash?: string;
  url?: string;
  headers?: Record<string, string>;
}

export interface HookEntry {
  event: string;
  handler: HookHandler;
  node: Node;
}

const bom = '\uFEFF';
const mcpServerPath = ['mcpServers', 'standing'];

const stripBom = (text: string): string => (text.startsWith(bom) ? text.slice(1) : text);

/** A file with only whitespace and comments is treated as `{}`. */
function normalizeSettings(text: string): string {
  const body = stripBom(text);
  if (stripComments(body).trim() !== '') return body;
  return body.trim() === '' ? '{}\n' : `${body}\n{}\n`;
}

const transformSettings = (text: string, change: (body: string) => string): string =>
  (text.startsWith(bom) ? bom : '') + change(normalizeSettings(text));

export function getJsonValue(text: string, path: JsonPath): unknown {
  const node = findNode(parseJsonTree(normalizeSettings(text)), path);
  return node && getNodeValue(node);
}

export const getHandlerTarget = ({ command, bash, url }: HookHandler): string =>
  command ?? bash ?? url ?? '';

export const isStandingHook = ({ handler }: HookEntry): boolean =>
  /\bstanding(\.js'?)? hook [a-z]|\/v1\/hooks\/claude$/.test(getHandlerTarget(handler));

/** Lists hooks, both ungrouped and grouped under matchers. */
export function listHooks(text: string): HookEntry[] {
  const events = findNode(parseJsonTree(normalizeSettings(text)), ['hooks']);
  if (events?.type !== 'object') return [];
  return events.children!.flatMap(({ children: [name, list] = [] }) =>
    (list?.type === 'array' ? list.children! : [])
      .flatMap((item) => findNode(item, ['hooks'])?.children ?? [item])
      .filter((node) => node.type === 'object')
      .map((node) => ({
        event: name!.value as string,
        handler: getNodeValue(node) as HookHandler,
        node,
      })),
  );
}

function findStandingNodes(text: string): Node[] {
  const server = findNode(parseJsonTree(normalizeSettings(text)), mcpServerPath);
  const hooks = listHooks(text).filter(isStandingHook);
  const nodes = hooks.map(({ node }) =>
    isAloneInGroup(node) ? node.parent!.parent!.parent! : node,
  );
  return nodes.concat(server ?? []);
}

const isAloneInGroup = (handler: Node): boolean =>
  getNodePath(handler).length > 3 && handler.parent!.children!.length === 1;

/** Independent of key order, which clients change when they save the file. */
export const serializeStandingEntries = (text: string): string[] =>
  findStandingNodes(text)
    .map((node) => stringify([getNodePath(node)[1], getNodeValue(node)]))
    .sort();

/** An existing key, such as `version`, keeps its value. */
export const addEntries = (text: string, entries: SettingsEntry[]): string =>
  transformSettings(text, (body) =>
    entries.reduce(
      (result, { path, value }) =>
        findNode(parseJsonTree(result), path) ? result : insertValue(result, path, value),
      body,
    ),
  );

export function removeStandingEntries(text: string): string {
  if (findStandingNodes(text).length === 0) return text;
  return removeStandingEntries(
    transformSettings(text, (body) => pruneNode(body, findStandingNodes(body)[0]!)),
  );
}

/** Removes `node` and any ancestors that become empty. */
function pruneNode(text: string, node: Node): string {
  const parentPath = getNodePath(node).slice(0, -1);
  const remaining = removeNode(text, node);
  const parent = parentPath.length > 0 ? findNode(parseJsonTree(remaining), parentPath) : undefined;
  return parent && isEmpty(remaining, parent) ? pruneNode(remaining, parent) : remaining;
}

export const createMcpEntry = (value: unknown): SettingsEntry => ({ path: mcpServerPath, value });
