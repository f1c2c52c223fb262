import type { Invocation, Program } from '../program.js';
import { reads } from '../rule.js';
import { hasUnknown, LISTING, propagateTaint, toWordSet, UNKNOWN } from '../text.js';
import { inspectSearch } from './secret-search.js';
import { analyzeForEach } from './wrappers.js';

const execActions = toWordSet('-exec -execdir -ok -okdir');
const writeActions = toWordSet('-fprint -fprint0 -fprintf -fls');
const nameTests = toWordSet('-name -iname -path -ipath -wholename');
const narrowingTest =
  /^-(?:[acm](?:time|min)|newer\w*|size|empty|user|group|perm|i?regex|i?l?name|i?path)$/;

/** One operand of `-o`. */
interface Alternative {
  name?: string;
  isPruned?: boolean;
  isEmpty?: boolean;
}

/** File name patterns; `undefined` matches any name. */
type Names = (string | undefined)[];

interface Expression {
  /** Each action's command, and the names that it applies to. */
  actions: { words: string[]; names: Names }[];
  names: Names;
  searchedNames: string[];
}

const isExecTerminator = (args: string[], index: number): boolean =>
  args[index] === ';' || (args[index] === '+' && args[index - 1] === '{}');

function parseExpression(cmd: Invocation, args: string[]): Expression {
  const alternatives: Alternative[] = [{}];
  const expression: Expression = { actions: [], names: [], searchedNames: [] };
  let isNegatedGroup = false;
  const getMatchedNames = (): Names => {
    cmd.analysis.consumeBudget(alternatives.length);
    const active = alternatives.filter((item) => !item.isPruned || item === alternatives.at(-1));
    return isNegatedGroup ? [undefined] : active.map(({ name }) => name);
  };
  for (let index = 0; index < args.length; index += 1) {
    const arg = args[index]!;
    const isNegated = args[index - 1] === '!' || args[index - 1] === '-not';
    const current = alternatives.at(-1)!;
    if (arg === '(' && isNegated) isNegatedGroup = true;
    else if (arg === '-o' || arg === '-or' || arg === ',') alternatives.push({});
    else if (arg === '-prune') current.isPruned = true;
    else if (arg === '-empty') current.isEmpty = !isNegated && !isNegatedGroup;
    else if (arg === '-delete') {
      const removal = alternatives.length === 1 && current.isEmpty ? ['rmdir'] : ['rm', '-r'];
      expression.actions.push({ words: [...removal, '{}'], names: getMatchedNames() });
    } else if (writeActions.has(arg)) cmd.checkAccess('write', args[++index]);
    else if (nameTests.has(arg)) {
      const name = args[++index] ?? '';
      if (!isNegated) expression.searchedNames.push((current.name = name));
    } else if (execActions.has(arg)) {
      const start = index + 1;
      while (index < args.length && !isExecTerminator(args, index)) index += 1;
      expression.actions.push({ words: args.slice(start, index), names: getMatchedNames() });
    }
  }
  return { ...expression, names: getMatchedNames() };
}

/** Builds globs for the results. With `isNarrowed`, they do not cover a whole critical directory. */
function buildGlobs(cmd: Invocation, roots: string[], names: Names, isNarrowed: boolean): string[] {
  cmd.analysis.consumeBudget(roots.length * names.length * 20);
  return roots.flatMap((root) => {
    const { path, zone } = cmd.classifyPath(root);
    const anyName = isNarrowed && zone === 'critical' ? 'some*' : '*';
    const globs = names.map((name) => `${path}/${name?.replaceAll('..', '*') ?? anyName}`);
    for (const glob of globs) cmd.analysis.files.recursiveGlobs.add(glob);
    return globs;
  });
}

function inspectFind(cmd: Invocation): void {
  const firstArgument = cmd.args.findIndex((arg) => !/^-(?:[HLPExsd]|O\d)$/.test(arg));
  const args = cmd.args.slice(Math.max(0, firstArgument));
  const start = args.findIndex((arg) => /^(?:-.|[(!]$)/.test(arg));
  const pathOperands = start === -1 ? args : args.slice(0, start);
  const literalRoots = pathOperands.length > 0 ? pathOperands : ['.'];
  const roots = args.includes('-files0-from') ? [UNKNOWN] : literalRoots;
  const { actions, names, searchedNames } = parseExpression(cmd, args.slice(pathOperands.length));
  const isNarrowed = args.some((arg) => narrowingTest.test(arg));
  inspectSearch(cmd, { patterns: [], roots, names: searchedNames, showsContent: false });
  let actionOutput = '';
  // Without a test, `-delete` removes the roots themselves.
  const deletesRoots = args
    .slice(pathOperands.length)
    .every((arg) => /^-(?:delete|depth|print)$/.test(arg));
  for (const action of actions) {
    const paths = deletesRoots ? roots : buildGlobs(cmd, roots, action.names, isNarrowed);
    analyzeForEach(cmd, action.words, paths, '{}');
    actionOutput += cmd.stdout;
  }
  const isListing =
    actions.length === 0 && !args.some((arg) => hasUnknown(arg) || /^-(?:printf|ls)$/.test(arg));
  cmd.stdout = isListing
    ? LISTING + buildGlobs(cmd, roots, names, isNarrowed).join('\n')
    : propagateTaint(actionOutput);
}

function inspectFd(cmd: Invocation): void {
  const index = cmd.args.findIndex((arg) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(arg));
  const searchCommand = index === -1 ? cmd : cmd.withArgs(cmd.args.slice(0, index));
  const [pattern, ...pathOperands] = searchCommand.operands;
  const roots = pathOperands.length > 0 ? pathOperands : ['.'];
  const extensions = searchCommand.getValues('-e --extension').map((extension) => `*.${extension}`);
  const names = pattern === undefined || pattern === '.' ? extensions : [pattern, ...extensions];
  inspectSearch(cmd, { patterns: [], roots, names, showsContent: false });
  const resultNames = extensions.length > 0 ? extensions : [undefined];
  const globs = buildGlobs(cmd, roots, resultNames, names.length > 0);
  cmd.stdout = LISTING + globs.join('\n');
  const execWords = cmd.args.slice(index + 1).filter((word) => word !== ';');
  if (index !== -1) analyzeForEach(cmd, execWords, globs, '{}');
  for (const program of searchCommand.getValues('--exec --exec-batch -x -X'))
    analyzeForEach(cmd, [program], globs);
}

export const finders: Program[] = [
  { names: 'find gfind', hasWordOptions: true, fallback: reads, inspect: inspectFind },
  {
    names: 'fd fdfind',
    valueFlags: '-e -t -d -E -S -x -X --extension --type --max-depth --exclude --size',
    fallback: reads,
    inspect: inspectFd,
  },
];
