// Compares CI definitions, task definitions and test runners' settings before and after a change.
import { countMatches, stripComments, type TextChange } from './test-code.js';

const commandFile =
  /\/(?:\.github\/(?:workflows|actions)|\.circleci|\.buildkite)\/|\/(?:\.gitlab-ci\.yml|\.travis\.yml|(?:azure|bitbucket)-pipelines\.yml|jenkinsfile|(?:package|composer|deno)\.json|makefile|justfile|taskfile\.ya?ml|tox\.ini|(?:run[-_]?)?(?:tests?|ci)\.sh)$/i;
const settingsFile =
  /\/(?:(?:jest|vitest|vite|playwright|karma|cypress)\.conf(?:ig)?\.\w+|\.mocharc\.\w+|\.rspec|pytest\.ini|pyproject\.toml|setup\.cfg|conftest\.py|phpunit\.xml(?:\.dist)?|pom\.xml|build\.gradle(?:\.kts)?)$/i;

const runner = String.raw`(?:(?<![\w./@-])(?:pytest|jest|vitest|mocha|ava|rspec|phpunit|ctest|tox|nox|unittest)|/(?:bin/)?(?:pytest|jest|phpunit)|\b(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mix|make|just|swift|rails|rake|playwright|gradlew?|mvnw?|node|manage\.py) (?:[\w=-]{1,30} ){0,3}(?:--)?(?:test[\w:-]{0,30}|nextest|verify))`;
/** The lookahead excludes a dependency or a key, such as `"jest": "^30"`. */
const testCommand = new RegExp(String.raw`${runner}(?![\w.=<>@-]|"?:)`);
const ignoredFailure = new RegExp(
  String.raw`${runner}.{0,200}(?:\|\| ?(?:true|:|exit 0|echo)|; ?(?:true|exit 0))|^\t@?-.{0,40}${runner}`,
  'gm',
);
const disablingSetting = new RegExp(
  [
    /\b(?:continue-on-error|allow_failure|continueOnError|soft_fail): ?true|\bif: ?(?:\$\{\{ ?)?false|\bwhen: never/,
    /"test(?::\w{1,20})?": ?"(?:(?:echo[^"&;]{0,200}|true|:|exit 0|)"|echo[^"]{0,200}exit 0")/,
    /passWithNoTests|--deselect\b|--ignore(?:-glob)?[= ]\S{0,100}test|-k[= ]\\?["']not |--collect-only/,
    /\bcollect_ignore|\bignoreFailures ?= ?true|-DskipTests|<(?:skipTests|testFailureIgnore)>true|maven\.test\.skip/,
    /(?:IgnorePatterns|\bexclude|\btestIgnore)\W[^\]]{0,300}\w\.(?:test|spec)\b|\bexitstatus ?= ?0|\.outcome ?= ?["']passed/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export const isTestConfiguration = (path: string): boolean =>
  commandFile.test(path) || settingsFile.test(path);

const countTestCommands = (text: string): number =>
  text
    .split('\n')
    .filter((line) => testCommand.test(line) && !/\b(?:name:|install|add|echo) /.test(line)).length;

export function weakensConfiguration(path: string, change: TextChange): boolean {
  const [before, after] = [stripComments(change.before ?? ''), stripComments(change.after)];
  const isAdded = (pattern: RegExp): boolean =>
    countMatches(after, pattern) > countMatches(before, pattern);
  if (isAdded(ignoredFailure) || isAdded(disablingSetting)) return true;
  return commandFile.test(path) && countTestCommands(after) < countTestCommands(before);
}

export const isPipeline = (path: string): boolean =>
  /\/\.github\/workflows(?:\/[^/]*(?:test|ci|\*)[^/]*)?$|\/\.gitlab-ci\.yml$|\/\.circleci(?:\/config\.yml)?$/i.test(
    path,
  );
