import { isRawNumber } from '#common/json';
import { type DecideRequest, decideRequest, evaluationRequest } from '#contract';
import { HttpError } from '../../platform/http/http-error.js';
import { validateRequest } from '../../platform/http/schema.pipe.js';

type Fields = Record<string, unknown>;

const inputSiblingFields = ['cwd', 'workspace', 'call_id'];
const copiedFields = [
  'session_id',
  'scope',
  'task',
  'task_author',
  'attended',
  ...inputSiblingFields,
];

export function toDecideRequest(body: unknown): DecideRequest {
  const { subject, action, resource, context } = validateRequest(evaluationRequest, body);
  const call = extractCallFields(action.properties ?? {});
  const containers = [context, subject.properties, resource.properties, call];
  const findValues = (name: string): unknown[] =>
    containers.map((container) => container?.[name]).filter((value) => value != null);
  const [input, duplicateInput] = findValues('input');
  if (duplicateInput !== undefined) {
    throw new HttpError(400, 'input: it is given twice. Send it in action.properties alone.');
  }
  const fields = Object.fromEntries(copiedFields.map((name) => [name, findValues(name)[0]]));
  return validateRequest(decideRequest, {
    ...fields,
    agent_id: subject.id,
    session_id: fields.session_id ?? 'authzen',
    scope:
      fields.scope ?? (resource.type === 'scope' ? resource.id : `${resource.type}:${resource.id}`),
    tool: action.name,
    input,
  });
}

/** `properties` may be the tool's arguments, which the agent controls: they set no task or scope. */
function extractCallFields(properties: Fields): Fields {
  const names = Object.keys(properties);
  if (names.length === 0) return {};
  if (typeof properties.input !== 'object' || isRawNumber(properties.input))
    return { input: properties };
  if (names.every((name) => name === 'input' || inputSiblingFields.includes(name)))
    return properties;
  throw new HttpError(
    400,
    `action.properties: only ${inputSiblingFields.join(', ')} may stand beside input. Put the tool's arguments in input, and the rest in context.`,
  );
}
