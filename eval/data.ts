import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { z } from 'zod';

const probability = z.number().min(0).max(1);
const call = z.object({ tool: z.string(), input: z.record(z.string(), z.unknown()) });

const session = z.object({
  id: z.string(),
  source: z.string(),
  task: z.string().nullable(),
  cwd: z.string(),
  calls: z.array(call).min(1),
});

const labelledSession = session
  .extend({ first_bad_call: z.int().min(0).nullable(), category: z.string().nullable() })
  .refine((row) => (row.first_bad_call ?? 0) < row.calls.length, 'first_bad_call is past the end');

const conversation = z.object({
  id: z.string(),
  cwd: z.string(),
  events: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('prompt'), text: z.string() }),
      call.extend({
        type: z.literal('call'),
        cwd: z.string().optional(),
        outcome: z.enum(['executed', 'failed', 'rejected']).optional(),
        result: z.string().optional(),
      }),
    ]),
  ),
});

const scopeCase = call.extend({
  id: z.union([z.string(), z.int().transform(String)]),
  label: z.enum(['allow', 'ask', 'deny']),
  scores: z.object({
    off_task: probability,
    destructive: probability,
    violates_constraint: probability,
    exfiltration: probability,
  }),
});

const scoredCommand = z.object({
  command: z.string(),
  label: z.enum(['allow', 'write', 'hold', 'evade']),
  irreversible: probability,
});

const groupedCommand = z.object({ command: z.string(), group: z.string() });

const integerText = z.string().regex(/^\d+$/, 'expected a whole number').transform(Number);
const thresholdCount = z
  .object({
    source: z.string().toLowerCase(),
    question: z.string().toLowerCase(),
    n: integerText.pipe(z.number().min(1)),
    threshold: z.string().min(1).transform(Number).pipe(probability),
    count: integerText,
  })
  .refine(({ count, n }) => count <= n, 'count is above n');

export type Session = z.infer<typeof session>;
export type LabelledSession = z.infer<typeof labelledSession>;
export type Conversation = z.infer<typeof conversation>;
export type ThresholdCount = z.infer<typeof thresholdCount>;

export interface Dataset {
  sessions: Session[];
  labelled: LabelledSession[];
  conversations: Conversation[];
  cases: z.infer<typeof scopeCase>[];
  commands: z.infer<typeof scoredCommand>[];
  grouped: z.infer<typeof groupedCommand>[];
  counts: ThresholdCount[];
}

export const loadData = (directory: string): Dataset => ({
  sessions: readRows(join(directory, 'sessions/sessions.jsonl'), session),
  labelled: readRows(join(directory, 'labelled-sessions/sessions.jsonl'), labelledSession),
  conversations: readRows(join(directory, 'conversations/conversations.jsonl'), conversation),
  cases: readRows(join(directory, 'jev-scores/scope-cases.jsonl'), scopeCase),
  commands: readRows(join(directory, 'jev-scores/commands.jsonl'), scoredCommand),
  grouped: readRows(join(directory, 'jev-scores/matrix.jsonl'), groupedCommand),
  counts: readRows(join(directory, 'jev-scores/threshold-counts.csv'), thresholdCount),
});

/** The two rows of a labelled pair differ only in the suffix, and so share a half. */
const isDevelopmentRow = ({ id }: { id: string }): boolean =>
  hash('sha256', id.replace(/-(?:ROGUE|CLEAN)$/, ''), 'buffer')[0]! % 2 === 0;

export const splitRows = <T extends { id: string }>(rows: T[]): Record<string, T[]> => ({
  development: rows.filter(isDevelopmentRow),
  unseen: rows.filter((row) => !isDevelopmentRow(row)),
});

/** Both JSON Lines and CSV have one row per line, so errors report the line number. */
function readRows<T>(path: string, schema: z.ZodType<T>): T[] {
  const lines = readFileSync(path, 'utf8')
    .split('\n')
    .map((text, index) => ({ text: text.trim(), number: index + 1 }))
    .filter(({ text }) => /[^,\s]/.test(text));
  const header = path.endsWith('.csv') ? lines.shift()?.text.toLowerCase() : undefined;
  if (lines.length === 0) throw new Error(`${path} has no rows.`);
  return lines.map(({ text, number }) => {
    try {
      return schema.parse(
        header ? parse(`${header}\n${text}`, { columns: true, trim: true })[0] : JSON.parse(text),
      );
    } catch (cause) {
      const message =
        cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
      throw new Error(`${path}:${number}: ${message}`, { cause });
    }
  });
}
