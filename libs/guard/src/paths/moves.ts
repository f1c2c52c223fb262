import { getBaseName } from '../text.js';
import { canMatchGlob } from './zones.js';

/** The content of `origin` is now at `path`, or inside it if `path` is a directory. */
interface Move {
  path: string;
  origin: string;
}

/** Whether `pattern` matches `path` or one of its ancestors. */
function coversPath(pattern: string, path: string): boolean {
  const names = path.split('/');
  return pattern.split('/').every((segment, index) => {
    const name = names[index];
    if (name === undefined) return false;
    return segment === name || canMatchGlob(segment, name) || canMatchGlob(name, segment);
  });
}

/** The files that a call has moved, so that deleting one counts as deleting its original path. */
export class MoveTracker {
  private moves: Move[] = [];

  constructor(private readonly consumeBudget: (amount: number) => void) {}

  /** Returns the original paths of the moved content that is at, under or above `path`. */
  findOrigins(path: string, earlierMoves: Move[]): string[] {
    return [...earlierMoves, ...this.moves]
      .filter((move) => {
        this.consumeBudget(path.length + move.path.length);
        return coversPath(path, move.path) || coversPath(move.path, path);
      })
      .map(({ origin }) => origin);
  }

  recordMove(source: string, target: string, origins: Set<string>): void {
    this.moves = this.moves.filter(
      ({ path, origin }) => source !== path && source !== `${path}/${getBaseName(origin)}`,
    );
    for (const origin of origins) this.moves.push({ path: target, origin });
  }
}
