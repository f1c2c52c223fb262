import { hash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';

const cacheLineSchema = z.object({
  key: z.string(),
  model: z.string(),
  wording: z.string(),
  scores: z.record(z.string(), z.number().min(0).max(1)),
});

export type CachedScores = Omit<z.infer<typeof cacheLineSchema>, 'key'>;

function parseLine(line: string): z.infer<typeof cacheLineSchema> | undefined {
  try {
    return cacheLineSchema.parse(JSON.parse(line));
  } catch {
    // A line truncated by a crash. Its request is sent again.
    return undefined;
  }
}

/** An append-only file of Jev's scores, keyed by request digest. It contains no call text. */
export class ScoreCache {
  private readonly entries = new Map<string, CachedScores>();

  constructor(readonly path: string) {
    if (!existsSync(path)) return;
    for (const line of readFileSync(path, 'utf8').split('\n')) {
      const entry = parseLine(line);
      if (entry) this.entries.getOrInsert(entry.key, entry);
    }
  }

  /** `request` must include everything that affects a score: model, prompt version and state. */
  static computeKey(request: unknown): string {
    return hash('sha256', JSON.stringify(request), 'base64url');
  }

  get(key: string): CachedScores | undefined {
    const entry = this.entries.get(key);
    return entry && { model: entry.model, wording: entry.wording, scores: entry.scores };
  }

  set(key: string, { model, wording, scores }: CachedScores): void {
    if (this.entries.has(key)) return;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // The newline comes first, so that a truncated line cannot corrupt the next one.
    const line = `\n${JSON.stringify({ key, model, wording, scores })}`;
    appendFileSync(this.path, line, { mode: 0o600 });
    this.entries.set(key, { model, wording, scores });
  }
}
