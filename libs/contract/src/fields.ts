import { z } from 'zod';
import { roundRawNumber } from '#common/json';
import { isAgentId, namePattern, namePatternMessage } from '#kernel';
import { limits } from '#contract/limits';

export { limits };

export const defaultScope = 'default';

const required = {
  error: ({ input }: { input: unknown }) => (input === undefined ? 'is required' : undefined),
};

export const identifier = z
  .string(required)
  .min(1, 'must not be empty')
  .max(limits.idCharacters, `is over the limit of ${limits.idCharacters} characters`)
  .refine(
    (text) => !/[\p{Cc}\p{Cs}]/u.test(text),
    'must not hold control characters or lone surrogates',
  );

export const agentId = identifier
  .refine(
    (path) => !/(^|\/)\.{0,2}(\/|$)/.test(path) || path === '',
    'must be a name, or a path of names such as coder/explorer-1',
  )
  .refine(isAgentId, 'must not start with a dot')
  .describe('An agent, or a sub-agent as a path under its parent');

export const pattern = identifier
  .regex(namePattern, namePatternMessage)
  .describe('A name, or a prefix that ends in *');

/** A check for a name that is compared literally, where a pattern would match nothing. */
export const literalName = z.regex(/^[^*]*$/, 'must be literal text, not a pattern with *');

export const recordId = z.guid('must be an id that Standing gave').toLowerCase();

export const nonEmptyText = z.string(required).trim().min(1, 'must not be empty');

/** Rounded, because some encoders write a double with more digits than it has. */
export const probability = z.preprocess<unknown, z.ZodNumber, number>(
  roundRawNumber,
  z.number(required).min(0).max(1),
);

export const timestamp = z.iso.datetime({ offset: true });

export const pageSize = z.coerce.number().int().min(1).max(limits.pageItems).default(100);

/** For a short list, which is one page by default. */
export const listQuery = z.object({
  cursor: z.coerce.number().int().min(0).default(0),
  limit: pageSize.unwrap().default(limits.pageItems),
});
export type ListQuery = z.infer<typeof listQuery>;

export interface Page<Item> {
  items: Item[];
  /** Pass it as `cursor` for the next page; null on the last. */
  next: string | null;
}

export const createPageSchema = (item: z.ZodType): z.ZodType =>
  z.object({ items: z.array(item), next: z.string().nullable() });

export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
});
export type ProblemDocument = z.infer<typeof problem>;
