import type { Predicate, Program } from '../program.js';
import { builds, runsCode } from '../rule.js';
import { tasks } from './builds/tasks.js';
import { toolchains } from './builds/toolchains.js';
import { checkCwd } from './project.js';

const outputs = `-o --output --output-file --outfile --outFile --outdir --outDir --out-dir
  --outputFile --junitxml --junit-xml`;
const valueFlags = `${outputs} --config --env-file --ignore-path --ignore-pattern --exclude --grep --testNamePattern`;

function defineBuildTool(names: string, overrides: Partial<Program> = {}): Program {
  return { names, valueFlags, outputs, inspect: checkCwd, fallback: builds, ...overrides };
}

/** Defines a tool that writes its operands if `rewritesFiles` is true, and else reads them. */
const defineFormatter = (names: string, rewritesFiles: Predicate): Program =>
  defineBuildTool(names, {
    inspect(cmd) {
      checkCwd(cmd);
      cmd.checkAccess(rewritesFiles(cmd) ? 'write' : 'read', cmd.operands);
    },
  });

/** Defines a tool for which only the subcommands in `words` are routine builds. */
const defineFramework = (names: string, words: string): Program =>
  defineBuildTool(names, { hasHelp: true, cases: [{ rule: builds, words }], fallback: runsCode });

export const buildTools: Program[] = [
  ...tasks,
  ...toolchains,
  defineFormatter(
    `prettier eslint biome oxlint stylelint standard xo markdownlint markdownlint-cli2 gofmt gofumpt
      goimports golangci-lint shfmt clang-format clang-tidy rubocop standardrb autopep8 yapf ruff
      swiftlint ktlint codespell typos sqlfluff`,
    (cmd) =>
      cmd.hasOption('-w --write --fix -i --in-place -a -A --autocorrect --apply') ||
      (/^(?:format|fmt|fix)$/.test(cmd.operands[0] ?? '') && !cmd.hasOption('--check --diff')),
  ),
  defineFormatter(
    'black isort rustfmt dprint stylua taplo swiftformat php-cs-fixer phpcbf pint',
    (cmd) => !cmd.hasOption('--check --check-only --diff --dry-run'),
  ),
  defineBuildTool(
    `tsc tsgo vue-tsc svelte-check mypy pyright basedpyright ty pyrefly flake8 pylint pycodestyle
      bandit shellcheck hadolint actionlint yamllint staticcheck govulncheck revive phpstan phpcs psalm
      knip madge publint cspell commitlint tflint rustc javac kotlinc scalac swiftc ghc protoc`,
    { operands: 'read' },
  ),
  defineBuildTool('gcc g++ cc c++ clang clang++', {
    operands: 'read',
    cases: [{ rule: runsCode, arg: /^-(?:wrapper|fplugin)/ }],
  }),
  defineBuildTool(`jest vitest mocha ava tap jasmine karma rspec phpunit pest ctest bats tox nox ginkgo
    vite webpack rollup esbuild parcel tsup tsdown swc babel postcss tailwindcss sass typedoc sphinx-build`),
  defineBuildTool('pytest py.test', {
    valueFlags: `${valueFlags} -k -m -p --basetemp`,
    outputs: '--junitxml --junit-xml',
    inspect(cmd) {
      checkCwd(cmd);
      // pytest deletes the contents of `--basetemp` at start-up.
      cmd.checkAccess('wipe', cmd.getValues('--basetemp'));
    },
  }),
  defineFramework(
    'next nuxt nuxi astro ng nest remix gatsby storybook react-scripts svelte-kit mkdocs jekyll buf',
    'build|dev|start|serve|preview|lint|test|check|sync|typecheck|generate|format',
  ),
  defineFramework('playwright cypress', 'test|run|install|show-report'),
  defineFramework('pre-commit prek lefthook', 'run|validate-config'),
  defineFramework('coverage', 'report|html|xml|json|combine|erase'),
];
