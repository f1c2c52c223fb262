import { z } from 'zod';
import { guardClasses, namePattern, namePatternMessage } from '#kernel';

const guardClass = z.enum(guardClasses);
const text = z.string().trim().min(1, 'must not be empty');
const paths = z.array(text).default([]);

const customRule = z
  .strictObject({
    id: z.string().regex(/^[\w.-]{1,64}$/, 'expected up to 64 letters, digits, ".", "_" or "-"'),
    class: guardClass,
    advice: text,
    program: z
      .string()
      .regex(/^[^\s/]+$/, "expected a program's name, without a folder")
      .optional(),
    words: text.transform((words) => words.split(/\s+/).join(' ')).optional(),
    flags: z.array(z.string().regex(/^-\S+$/, 'expected an option, such as --force')).optional(),
    tool: text.regex(namePattern, namePatternMessage).optional(),
  })
  .refine(
    ({ program, tool }) => (program === undefined) !== (tool === undefined),
    'a rule names either a program or a tool',
  )
  .refine(
    ({ tool, words, flags }) => tool === undefined || (words ?? flags) === undefined,
    'words and flags go with a program, not with a tool',
  );

const host = text
  .toLowerCase()
  .regex(/^(\*\.)?[\w.-]+$/, 'expected a host such as example.com or *.example.com');

/** The `guard` section of a policy. */
export const protectedPaths = z.strictObject({ read: paths, write: paths }).prefault({});

export const guardSettings = z.strictObject({
  enabled: z.boolean(),
  rules: z.array(customRule).default([]),
  protect: protectedPaths,
  trusted_hosts: z.array(host).default([]),
  reclass: z.record(z.string(), guardClass).default({}),
});
