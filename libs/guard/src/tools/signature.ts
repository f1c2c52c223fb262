import { splitWords } from '../text.js';

export type InputMatcher = (input: Record<string, unknown>) => boolean;

const typeChecks: Record<string, (value: unknown) => boolean> = {
  '[]': Array.isArray,
  '*': () => true,
  '': (value) => typeof value === 'string',
};

/** Gemini CLI adds this scheduling flag to the parameters of its tools. */
const sharedParameters = 'wait_for_previous*?';

/**
 * A name does not identify a client's tool, since any application may define an `update_plan`.
 * Returns a matcher for inputs that have only the parameters in `signature`: `name` is a string,
 * `name[]` an array and `name*` any value. A trailing `?` makes a parameter optional.
 */
export function compileSignature(signature: string): InputMatcher {
  const parameters = splitWords(`${signature} ${sharedParameters}`).map((parameter) => {
    const [, name, type, optional] = /^([\w-]+)(\[\]|\*|)(\??)$/.exec(parameter)!;
    return { name: name!, hasType: typeChecks[type!]!, isOptional: optional !== '' };
  });
  const names = new Set(parameters.map(({ name }) => name));
  return (input) =>
    Object.keys(input).every((name) => names.has(name)) &&
    parameters.every(({ name, hasType, isOptional }) =>
      input[name] == null ? isOptional : hasType(input[name]),
    );
}
