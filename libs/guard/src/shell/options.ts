import type { Syntax } from '../program.js';
import { hasUnknown, toWordSet } from '../text.js';

const optionSets = new Map<string, ReadonlySet<string>>();

/** The cache is bounded: `names` always comes from a rule table or the policy. */
const getOptionSet = (names: string): ReadonlySet<string> =>
  optionSets.getOrInsertComputed(names, toWordSet);

interface Option {
  name: string;
  value?: string | undefined;
  /** The syntax says whether the option takes a value. */
  isListed?: boolean;
  /** The operand that directly follows an option without a value. */
  nextOperand?: string;
  /** The unlisted option that directly precedes this one, and may take it as a value. */
  previousUnlistedName?: string | undefined;
}

const falseValue = /^(?:false|none|no?|off|0|f|)$/i;

/** A command's arguments, parsed into options and operands according to `syntax`. */
export class ParsedArguments {
  readonly operands: string[] = [];
  readonly options: Option[] = [];
  /** The number of operands before `--`, if it is present. */
  separatorIndex: number | undefined;
  /** Indexes of operands that may be the value of an unlisted option. */
  readonly ambiguousIndexes = new Set<number>();
  private readonly valueFlags: ReadonlySet<string>;
  private readonly booleanFlags: ReadonlySet<string>;
  private firstOperandIndex: number | undefined;

  constructor(
    readonly args: string[],
    protected readonly syntax: Syntax,
  ) {
    this.valueFlags = getOptionSet(syntax.valueFlags ?? '');
    this.booleanFlags = getOptionSet(syntax.booleanFlags ?? '');
    let hasOptionsEnded = false;
    /** The previous argument, if it is an option without a value. */
    let previous: Option | undefined;
    for (let index = 0; index < args.length; index += 1) {
      const arg = args[index]!;
      if (hasOptionsEnded || arg.length < 2 || !arg.startsWith('-')) {
        if (previous) previous.nextOperand = arg;
        // npm's boolean options also accept a separate `true` or `false`.
        const isBooleanValue = (arg === 'true' || arg === 'false') && 'subcommands' in syntax;
        if (previous && (!previous.isListed || isBooleanValue))
          this.ambiguousIndexes.add(this.operands.length);
        this.firstOperandIndex ??= index;
        this.operands.push(arg);
        hasOptionsEnded ||= Boolean(syntax.stopsAtOperand ?? 'subcommands' in syntax);
        previous = undefined;
      } else if (arg === '--') {
        [hasOptionsEnded, previous, this.separatorIndex] = [true, undefined, this.operands.length];
      } else {
        const startIndex = this.options.length;
        if (arg.startsWith('--') || syntax.hasWordOptions) this.addLongOption(arg);
        else this.addShortOptions(arg);
        if (previous && !previous.isListed)
          this.options[startIndex]!.previousUnlistedName = previous.name;
        const last = this.options.at(-1)!;
        if (last.value === undefined && this.takesValue(last.name, args[index + 1]))
          last.value = args[++index];
        previous = last.value === undefined ? last : undefined;
      }
    }
  }

  /** If the first operand may be an unlisted option's value, returns `args` without the two. */
  removeAmbiguousOption(): string[] | undefined {
    if (!this.ambiguousIndexes.has(0)) return undefined;
    return this.args.toSpliced(this.firstOperandIndex! - 1, 2);
  }

  hasOption(names: string): boolean {
    const expected = getOptionSet(names);
    return this.options.some(({ name }) => this.matchesName(name, expected));
  }

  /** Whether one of `names` is certainly in effect. For safety options, such as `--dry-run`. */
  isEnabled(names: string): boolean {
    const expected = getOptionSet(names);
    const isOverride = ({ name, value, nextOperand }: Option): boolean => {
      const isNegation = name.startsWith('--no-');
      if (!isNegation && (value ?? nextOperand) !== 'false') return false;
      const prefix = isNegation ? `--${name.slice(5)}` : name;
      return [...expected].some((fullName) => fullName.startsWith(prefix));
    };
    const last = this.options.findLast((option) => expected.has(option.name) || isOverride(option));
    // npm and yargs take the `false` of `--dry-run false` as the value.
    if (!last || !expected.has(last.name) || last.nextOperand === 'false') return false;
    if (last.value !== undefined) return !falseValue.test(last.value) && !hasUnknown(last.value);
    const previous = last.previousUnlistedName;
    if (previous === undefined) return true;
    return (
      this.syntax.booleanFlags === undefined && !this.isAbbreviation(previous, this.valueFlags)
    );
  }

  /** Whether one of `names` may be in effect. For hazardous options, such as `--privileged`. */
  mayBeEnabled(names: string): boolean {
    const expected = getOptionSet(names);
    const last = this.options.findLast(({ name }) => expected.has(name));
    return last !== undefined && !/^(?:false|0|f)$/i.test(last.value ?? '');
  }

  getValues(names: string): string[] {
    const expected = getOptionSet(names);
    return this.options.flatMap(({ name, value }) =>
      value !== undefined && this.matchesName(name, expected) ? value : [],
    );
  }

  getValue(names: string): string | undefined {
    return this.getValues(names).at(-1);
  }

  hasValue(names: string, pattern: RegExp): boolean {
    return this.getValues(names).some((value) => pattern.test(value));
  }

  /** The operands after `--`, or `undefined` if there is no `--`. */
  get trailingOperands(): string[] | undefined {
    return this.separatorIndex === undefined ? undefined : this.operands.slice(this.separatorIndex);
  }

  private addOption(name: string, value: string | undefined): void {
    const isListed = this.isListed(name) || name.startsWith('--no-') || name === '--help';
    this.options.push({ name, value, isListed });
  }

  private addLongOption(arg: string): void {
    const equals = arg.indexOf('=');
    if (equals === -1) this.addOption(arg, undefined);
    else this.addOption(arg.slice(0, equals), arg.slice(equals + 1));
  }

  private addShortOptions(arg: string): void {
    for (let index = 1; index < arg.length; index += 1) {
      const name = `-${arg[index]}`;
      const isValued = this.valueFlags.has(name);
      this.addOption(name, (isValued && arg.slice(index + 1)) || undefined);
      if (isValued) break;
    }
  }

  private isListed(name: string): boolean {
    return this.valueFlags.has(name) || this.booleanFlags.has(name);
  }

  private takesValue(name: string, nextArg = ''): boolean {
    if (this.valueFlags.has(name)) return !this.omitsValue(name, nextArg);
    if (!this.isAbbreviation(name, this.valueFlags)) return false;
    // Whole words may be another option, as `--force` is beside `--force-create`.
    return nextArg.includes(' ') || !this.isAbbreviation(`${name}-`, this.valueFlags);
  }

  private omitsValue(name: string, nextArg: string): boolean {
    // Where the option does require a value, `--help` is that value and the command runs.
    const isOption = /^--?\w/.test(nextArg) && nextArg !== '--help';
    return isOption && getOptionSet(this.syntax.optionalValueFlags ?? '').has(name);
  }

  private matchesName(name: string, expected: ReadonlySet<string>): boolean {
    return expected.has(name) || this.isAbbreviation(name, expected);
  }

  private isAbbreviation(name: string, expected: ReadonlySet<string>): boolean {
    if (!this.syntax.abbreviates || !name.startsWith('--') || this.isListed(name)) return false;
    for (const fullName of expected) if (fullName.startsWith(name)) return true;
    return false;
  }
}
