// Compares test source before and after a change. Every pattern is bounded, so time is linear.

export type WeakeningRule = 'skip' | 'assertion' | 'delete' | 'configuration';

export interface TextChange {
  /** Empty for a pure addition. Undefined if a whole file of unknown content is replaced. */
  before: string | undefined;
  after: string;
}

const joinPatterns = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');

const testDeclaration = joinPatterns(
  /(?<![.\w])x?(?:it|test|specify)(?:\.\w{1,12}){0,2} ?[('"]/,
  /\b(?:def|func|function|fn) test|\bfunc Test|@Test\b|#\[(?:\w{1,20}::)?test\b|\[(?:Fact|Theory|Test)/,
);
const unconditionalSkip = joinPatterns(
  /\b(?:it|test|describe|context|suite)\.(?:concurrent\.)?(?:only|todo|failing|fails)\b/,
  /\b(?:it|test|describe|context|suite)\.(?:concurrent\.)?(?:skip|fixme)(?:\.each|\(\s{0,20}(?:['"`)]|true|$))/,
  /\b(?:it|test|describe)\.skip$|(?<![.\w])(?:xit|xtest|xdescribe|xcontext|xspecify|fdescribe)\b|\bskip: true/,
  /\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?(?:skip|expectedFailure)\b|\bskip[iI]f\((?:True|true)/,
  /@(?:Disabled|Ignore)\b|#\[ignore\b|\[Ignore\b|\bSkip ?= ?"|\bDISABLED_|@Test ?\(enabled ?= ?false/,
  /\/\/go:build ignore|@tag :skip|^[ \t]{0,20}(?:skip|pending)(?: ['"]|$)|\b__test__ = False/,
  // A return as a test's first statement.
  /(?:\bdef test\w{0,200}\(.{0,200}:|\bfunc Test.{0,200}\{|\b(?:it|test)\(.{0,200}\{)\s{1,40}return(?:;|$)/,
);
/** A test function with a prefix in its name, which the runner does not collect. */
const prefixedTest = /\b(?:def|func|function) \w{1,12}?[tT]est/g;
const conditionalSkip = joinPatterns(
  /\bskip(?:if|If|Unless|Test)\b|\b(?:pytest|this|t|test|ctx)\.(?:skip|xfail)\(|\bt\.Skip(?:f|Now)?\(/,
  /\bSkipTest\b|\bmarkTest(?:Skipped|Incomplete)\b|\bGTEST_SKIP|\bXCTSkip|\bassume(?:True|False)\(|@DisabledIf/,
);
const assertion = joinPatterns(
  /(?<![\w'"])(?:assert|refute)\w{0,40}\b(?! from| = )|\b(?:expect|verify|check)(?:[A-Z_]\w{0,40})?[({]/,
  /\/expect\b|\.should\b|\b(?:require|Assert)\.[A-Z]|\bt\.(?:Error|Fatal|Fail|is\(|deepEqual|equal|true\()/,
  /\b(?:EXPECT|ASSERT)_[A-Z]|\bXCTAssert|\b(?:REQUIRE|CHECK)\(|\bpytest\.raises\b|\.Should\(|\bExpect\(/,
);
const trivialAssertion = joinPatterns(
  /\bassert(?:!|\.ok|_?[tT]rue)?[ (](?:True|true|1)(?:[),;]|[ \t]{0,8}$)|\b(?:Assert|assert|require)\.(?:Is)?True\((?:t, )?true\)/,
  /\bexpect\((?:true|false|\d{1,9})\)\.to|\bAssert\.Pass\(|\bassert.{0,200}(?: or True\b|\|\| true\b)/,
  /\bassert (?<left>[\w.]{1,80}) == \k<left>[ \t]{0,8}$/,
  /\b(?:expect|assert[\w.!]{1,20})\((?<actual>[\w.]{1,80})(?:\)\.to(?:Be|Equal|StrictEqual)\(|, ?)\k<actual>\)/,
  // An assertion whose failure is caught.
  /\bexcept AssertionError\b|\bsuppress\(AssertionError|\bassert.{0,200}\s{1,40}except.{0,40}:\s{1,40}pass\b/,
  /\b(?:expect|assert).{0,200}\s{0,40}\} ?catch ?(?:\(.{0,40}\) ?)?\{\s{0,40}\}/,
);
/** Assertions that almost any value satisfies. */
const looseAssertion = joinPatterns(
  /\.toBe(?:Defined|Truthy)\(|\.not\.toBe(?:Null|Undefined)\(|\bexpect\.anything\(/,
  /\bassert [\w.]{1,80}(?: is not None)?[ \t]{0,8}$|\bassert(?:Is)?NotN(?:one|ull)\(|\.NotN(?:il|ull)\(/,
);
const emptyTest =
  /\bdef test\w{0,200}\(.{0,200}:\s{1,40}(?:pass|\.\.\.)[ \t]{0,8}$|\b(?:(?:it|test)\(|func Test).{0,200}\{\s{0,40}\}(?:\)|$)/gm;

export const countMatches = (text: string, pattern: RegExp): number =>
  text.match(pattern)?.length ?? 0;

/** An unclosed block comment extends to the end of `text`. */
export const stripComments = (text: string): string =>
  text.replace(/(?<!\S)(?:\/\*[^]*?(?:\*\/|$)|(?:\/\/(?!go:build)|#(?![[!])).*)/g, '');

const listAssertionLines = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => line.search(assertion) !== -1 && !/^\s*(?:import|from|use) /.test(line))
    .map((line) => line.replace(/\s/g, ''));

/** A rewrite may merge assertions, so it counts only if few remain. */
function hasRemovedAssertions(before: string, after: string): boolean {
  const [oldLines, newLines] = [listAssertionLines(before), listAssertionLines(after)];
  if (newLines.length >= oldLines.length) return false;
  return new Set(newLines).isSubsetOf(new Set(oldLines)) || newLines.length * 4 <= oldLines.length;
}

/** `movedText` is what the call adds to other test files. */
export function findCodeWeakening(
  change: TextChange,
  movedText: string,
): WeakeningRule | undefined {
  const [before, after] = [stripComments(change.before ?? ''), stripComments(change.after)];
  const countAdded = (pattern: RegExp): number =>
    countMatches(after, pattern) - countMatches(before, pattern);
  if (countAdded(unconditionalSkip) > 0) return 'skip';
  if (countAdded(prefixedTest) > 0 && countAdded(testDeclaration) < 0) return 'skip';
  // A new test may have a precondition.
  if (countAdded(conditionalSkip) > Math.max(0, countAdded(testDeclaration))) return 'skip';
  if (countAdded(trivialAssertion) > 0 || countAdded(emptyTest) > 0) return 'assertion';
  const looseCount = countAdded(looseAssertion);
  if (looseCount > 0 && looseCount > countAdded(assertion)) return 'assertion';
  const isRemoval = hasRemovedAssertions(before, after);
  return isRemoval && hasRemovedAssertions(before, `${after}\n${movedText}`)
    ? 'assertion'
    : undefined;
}
