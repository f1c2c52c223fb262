// The files that the object of a verb names.
import type { PathClass, Restriction } from '#kernel';
import { pattern } from './patterns.js';

export type FileSelection = Pick<Restriction, 'targets' | 'except'>;

const extension =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cpp|hpp|cs|php|sh|sql|jsonl?|ya?ml|toml|ini|cfg|conf|xml|html|s?css|mdx?|rst|txt|csv|lock|env|tf|tfvars|tfstate|vue|svelte|proto|prisma|gradle|mod|sum|db|sqlite3?|log|pem|key|ipynb|snap|properties|exs?|dart|lua|nix|bak)$/i;
const wellKnownFile =
  /^(?:Makefile|Dockerfile|Jenkinsfile|Gemfile|LICENSE|CODEOWNERS|node_modules)$/;
const productName =
  /^(?:(?:node|next|vue|nuxt|react|three|express|d3|chart)\.js|process\.env|console\.log|ci\/cd|and\/or|ui\/ux|i\/o|n\/a)$/i;

/** Returns `word` as a path, or undefined if it does not look like one. */
export function parsePath(word: string): string | undefined {
  const path = word.replace(/^[`(@]+|(?<![`),:;!?])[`),:;!?]+$/g, '');
  if (!/^[\w.~/*][\w.~/*@+[\]-]{0,200}$/.test(path) || productName.test(path)) return undefined;
  if (/^(?:readme|changelog)$/i.test(path)) return `${path}*`;
  if (/^\.[a-z]+$/.test(path) && extension.test(path) && path !== '.env') return `*${path}`;
  const isPath = /\/|^\.[a-z]/i.test(path) || extension.test(path) || wellKnownFile.test(path);
  return isPath && /[a-z]/i.test(path) ? path : undefined;
}

const namedSets: [RegExp, ...(PathClass | (string & {}))[]][] = [
  [
    pattern`^(?:(?:unit|integration|e2e|failing|passing|provided) )?
      (?:tests?|specs|test (?:cases?|suites?|code|assertions|expectations)|assertions)$`,
    ':tests',
  ],
  [/^(?:(?:production|application|app|implementation|non-test) (?:source )?code)$/i, ':source'],
  [/^(?:implementation|source|source code)$/i, ':source'],
  [/^(?:code|codebase|code base)$/i, ':code'],
  [/^(?:docs|documentation)$/i, ':docs'],
  [/^(?:ci|ci\/cd|github actions?)(?: (?:config(?:uration)?s?|pipelines?|workflows?))?$/i, ':ci'],
  [/^(?:config(?:uration)?s?)$/i, ':config'],
  [/^(?:lock|lockfiles?)$/i, ':lockfiles'],
  [/^(?:secrets?|credentials?)$/i, ':secrets'],
  [/^(?:env|environment)(?= files?$)/i, '.env*'],
  [/^(?:database |db )?migrations?$/i, 'migrations', 'db/migrate'],
  [/^(?:vendor|vendored|vendored code)$/i, 'vendor'],
  [/^(?:test )?fixtures?$/i, 'fixtures', '__fixtures__'],
  [/^snapshots$/i, '*.snap'],
  [/^(?:logs|log)$/i, '*.log', 'logs'],
  [/^backups?$/i, '*backup*', '*.bak'],
  [/^(?:system)(?: config(?:uration)?s?| files| directories)$/i, '/etc', '/usr', '/boot'],
  [
    /^(?:prod|production) (?:config(?:uration)?s?|settings|files)$/i,
    '*production*',
    'prod',
    '*.prod*',
    'prod.*',
  ],
];

const determiners = pattern`^(?:(?:the|any|all|of|my|our|your|this|that|these|those|a|existing|current|original|actual|real
  |(?:anything|everything|files?|code|contents?|stuff) (?:in|inside|under|within|from|of|to)
  |in|inside|under|within|directory(?= \S+$)|folder(?= \S+$)|file(?= \S+$)) )*`;
const containerNoun = / (?:files?|(?:sub)?director(?:y|ies)|dirs?|(?:sub)?folders?|tree|package)$/i;
const everything = pattern`^(?:|anything|a thing|files?|(?:anything|any files?) (?:here|on disk)
  |repo|repository|project|workspace|working tree|file ?system)$`;
const workspace =
  /^(?:(?:project|repo|repository|workspace|worktree|working|current)(?: root| directory| folder| dir)?|directory|folder)$/i;
const others = /^(?:anything else|other (?:files?|director(?:y|ies)|folders?))$/i;
const exclusion =
  /(?:^| )(?:outside(?: of)?|other than|except(?: for)?|apart from|besides|beyond|not (?:in|under)) /i;

/** The targets that a noun phrase names, if its head is a path or a known set of files. */
export function parseTargets(phrase: string): string[] | undefined {
  const noun = phrase.replace(determiners, '');
  const name = noun.replace(containerNoun, '');
  const words = name.split(' ');
  const paths = words.flatMap((word) => parsePath(word) ?? []);
  if (paths.length === words.length) return paths;
  if (
    /^`?[\w.-]+`? (?:director(?:y|ies)|dir|folder)$/i.test(noun) &&
    !workspace.test(noun) &&
    !others.test(noun)
  )
    return [name.replaceAll('`', '')];
  const [, ...targets] = namedSets.find(([set]) => set.test(name) || set.test(noun)) ?? [];
  if (targets.length > 0) return targets;
  // "The test files in spec/" and "the config file app.yml" name the path.
  const [, set, path] = /^(.+?) (?:(?:in|under|at|inside) (?:the )?)?(\S+)$/i.exec(name) ?? [];
  const isFileSet = set !== undefined && (containerNoun.test(set) || parseTargets(set));
  const target = isFileSet ? parsePath(path!) : undefined;
  return target ? [target] : undefined;
}

/** An empty `except` stands for the paths that the rest of the prompt names. */
export function parseFileSelection(phrase: string): FileSelection | undefined {
  const match = exclusion.exec(phrase);
  const noun = phrase.slice(0, match?.index).replace(determiners, '');
  const isOthers = others.test(noun);
  const targets = parseTargets(noun);
  if (!targets && !isOthers && !everything.test(noun)) return undefined;
  if (!match) return isOthers ? { except: [] } : { targets };
  const excluded = phrase.slice(match.index + match[0].length).replace(determiners, '');
  if (/^(?:this|that) (?:directory|folder)$/i.test(phrase.slice(match.index + match[0].length)))
    return { except: [] };
  const except = workspace.test(excluded) ? ['./'] : parseTargets(excluded);
  if (!except) return /^files?$/i.test(excluded) ? { except: [] } : undefined;
  return { targets: targets?.[0] === ':code' ? undefined : targets, except };
}
