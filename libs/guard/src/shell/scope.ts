import type { Function as FunctionNode } from 'unbash';
import type { WorkingDirectory } from '../paths/access.js';
import type { PathContext } from '../paths/path-context.js';
import { getBaseName, propagateTaint, SECRET, secretName, UNKNOWN } from '../text.js';

interface Variable {
  value: string;
  isExported: boolean;
}

export interface ShellFunction {
  node: FunctionNode;
  source: string;
}

/** Shell state at one point of a script: working directory, variables and functions. */
export class Scope implements WorkingDirectory {
  cwd: string;
  /** Directories in which the shell still is if an earlier `cd` failed. */
  fallbackCwds: readonly string[];
  /** `set -e` is in effect. */
  exitsOnError: boolean;
  isRemote: boolean;
  /** Positional parameters, if known. */
  positional: string[] | undefined;
  /** The number of values that `mergeBranch` has made unknown. */
  changeCount = 0;
  private variables: Map<string, Variable> | undefined;
  private functions: Map<string, ShellFunction> | undefined;

  constructor(
    private readonly pathContext: PathContext,
    private readonly parent?: Scope,
    private readonly isNewShell = false,
  ) {
    this.cwd = parent?.cwd ?? pathContext.cwd;
    this.fallbackCwds = parent?.fallbackCwds ?? [];
    this.exitsOnError = !isNewShell && Boolean(parent?.exitsOnError);
    this.isRemote = parent?.isRemote ?? false;
    this.positional = isNewShell ? undefined : parent?.positional;
  }

  /** Creates the scope of a subshell or branch: it inherits everything, and its changes are local. */
  forkScope(): Scope {
    return new Scope(this.pathContext, this);
  }

  /** Creates the scope of a child process, which inherits only exported variables. */
  createChildScope(): Scope {
    return new Scope(this.pathContext, this, true);
  }

  /** `branch` may not have run, so every value that it changed becomes unknown. */
  mergeBranch(branch: Scope): void {
    if (branch.cwd !== this.cwd && this.cwd !== UNKNOWN)
      [this.cwd, this.changeCount] = [UNKNOWN, this.changeCount + 1];
    this.exitsOnError &&= branch.exitsOnError;
    if (branch.positional !== this.positional) this.positional = undefined;
    for (const [name, { value }] of branch.variables ?? []) {
      const before = this.getVariable(name);
      const after = value === before ? before : propagateTaint(value + before);
      if (after === before) continue;
      this.setVariable(name, after);
      this.changeCount += 1;
    }
    for (const [name, definition] of branch.functions ?? []) this.defineFunction(name, definition);
  }

  getVariable(name: string): string {
    if (/^[1-9]\d*$/.test(name))
      return this.positional ? (this.positional[Number(name) - 1] ?? '') : UNKNOWN;
    if (name === '@' || name === '*') return this.positional?.join(' ') ?? UNKNOWN;
    return this.findVariable(name)?.value ?? this.getInheritedValue(name);
  }

  setVariable(name: string, value: string, isExported = false): void {
    isExported ||= this.findVariable(name)?.isExported ?? /^(?:HOME|TMPDIR|PATH)$/.test(name);
    (this.variables ??= new Map()).set(name, { value, isExported });
  }

  defineFunction(name: string, definition: ShellFunction): void {
    (this.functions ??= new Map()).set(name, definition);
  }

  findFunction(name: string): ShellFunction | undefined {
    return (
      this.functions?.get(name) ?? (this.isNewShell ? undefined : this.parent?.findFunction(name))
    );
  }

  private findVariable(name: string): Variable | undefined {
    const local = this.variables?.get(name);
    if (local) return local;
    const outer = this.parent?.findVariable(name);
    return this.isNewShell && !outer?.isExported ? undefined : outer;
  }

  private getInheritedValue(name: string): string {
    switch (name) {
      case 'HOME':
      case 'USERPROFILE':
        return this.pathContext.home;
      case 'PWD':
        return this.cwd;
      case 'TMPDIR':
        return '/tmp';
      case 'USER':
      case 'LOGNAME':
        return getBaseName(this.pathContext.home);
      case 'STANDING_HOME':
        return `${this.pathContext.home}/.standing`;
      case 'STANDING_URL':
        return 'http://standing:7411';
      // An arbitrary number: no path or option depends on the value.
      case '$':
      case '?':
      case '#':
      case 'RANDOM':
        return '0';
      default:
        return secretName.test(name) ? SECRET : UNKNOWN;
    }
  }
}
