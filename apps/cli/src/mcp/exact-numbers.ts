import type { jsonSchemaValidator, JsonSchemaType, Tool } from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { createRawNumber, isJsonObject, parseJson } from '#common/json';

type Message = Record<string, Record<string, unknown> | undefined>;

const parseRounded = JSON.parse;

/** The fields that hold a tool's data. The SDK requires doubles in the protocol's own fields. */
const payloadFields = [
  ['params', 'arguments'],
  ['result', 'structuredContent'],
  ['result', '_meta'],
  ['result', 'tools'],
  ['error', 'data'],
] as const;

function parseMessage(text: string): unknown {
  const message: unknown = parseRounded(text);
  if (!isJsonObject(message) || message.jsonrpc !== '2.0') return message;
  let exact: Message | undefined;
  for (const [member, field] of payloadFields) {
    const parent = message[member];
    if (isJsonObject(parent) && field in parent)
      parent[field] = (exact ??= parseJson(text) as Message)[member]![field];
  }
  return message;
}

/**
 * Replaces `JSON.parse` in this process, because the SDK's four transports call it and take no
 * parser. Only the result for a JSON-RPC message changes.
 */
export function installExactMessageParser(): void {
  JSON.parse = (text, reviver) =>
    (reviver ? parseRounded(text, reviver) : parseMessage(text)) as never;
}

/** The SDK's validation copies each `RawNumber` in a tool's schemas to an ordinary object. */
export const restoreRawNumbers = (tools: Tool[]): Tool[] =>
  parseRounded(JSON.stringify(tools), (_key, value: unknown) => {
    const source = isJsonObject(value) && Object.keys(value).length === 1 && value.rawJSON;
    return typeof source === 'string' && /^-?\d[\d.eE+-]*$/.test(source)
      ? createRawNumber(source)
      : value;
  }) as Tool[];

const roundNumbers = (value: unknown): unknown => parseRounded(JSON.stringify(value));

/** Validates rounded copies, because Ajv takes a `RawNumber` for an object. */
export function createOutputValidator(): jsonSchemaValidator {
  const ajv = new AjvJsonSchemaValidator();
  return {
    getValidator<Output>(schema: JsonSchemaType) {
      const validate = ajv.getValidator<Output>(roundNumbers(schema) as JsonSchemaType);
      return (output) => validate(roundNumbers(output));
    },
  };
}
