import { InvalidArgumentError, Option } from 'commander';

/** Imports the handler module when the command runs, to keep startup fast. */
export function createLazyAction<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => unknown>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => void (await (await load())[name](...(args as never[])));
}

export function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text)))
    throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

export const collectValues = (value: string, values: string[] = []): string[] => [...values, value];
export const parseList = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
export const createJsonOption = (): Option => new Option('--json', 'print JSON');
