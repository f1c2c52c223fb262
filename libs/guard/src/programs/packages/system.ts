import { defineProgram, type Program } from '../../program.js';
import { define, queries } from '../../rule.js';
import { installsGlobally } from '../project.js';

export const removesSoftware = define.dangerous(
  'package.remove-system',
  'Let the user remove software that other work may depend on.',
);

const removeVerbs =
  'remove|rm|purge|erase|uninstall|del|autoremove|autopurge|auto-remove|groupremove|untap|zap';
const readVerbs = `list|ls|search|show|info|policy|depends|rdepends|madison|provides|repolist|outdated|deps|uses|leaves|doctor|check-update|desc|version`;

const defineManager = (names: string, dryRun: string, valueFlags = ''): Program => ({
  names,
  valueFlags: `${valueFlags} --option --repository --enablerepo --disablerepo`,
  hasHelp: true,
  cases: [
    { rule: queries, when: (cmd) => cmd.isEnabled(dryRun) && !cmd.hasOption('-o --option') },
    { rule: removesSoftware, words: removeVerbs },
    { rule: removesSoftware, words: 'group|groups|module remove' },
    { rule: queries, words: readVerbs, unless: '-o --option' },
    { rule: queries, words: 'services list' },
    { rule: queries, flags: '--prefix --cellar', when: ({ name }) => name === 'brew' },
  ],
  fallback: installsGlobally,
});

export const systemPackages: Program[] = [
  defineManager(
    'apt apt-get apt-cache aptitude apk',
    '-s --simulate --dry-run --just-print',
    '-o -t -c',
  ),
  defineManager('brew dnf yum microdnf zypper snap flatpak port pkg', '--dry-run --assumeno'),
  defineManager('choco winget scoop', '--noop'),
  defineProgram('pacman yay paru', { fallback: installsGlobally }, [
    { rule: removesSoftware, flags: '-R --remove', unless: '-p --print' },
    { rule: queries, flags: '-Q --query' },
    { rule: queries, flags: '-s -i --search --info', unless: '-y -u -U' },
  ]),
  defineProgram('dpkg dpkg-query', { fallback: installsGlobally }, [
    { rule: removesSoftware, flags: '-r -P --remove --purge', unless: '--dry-run --no-act' },
    { rule: queries, flags: '-l -L -s -S -W --list --status --print-architecture' },
  ]),
  defineProgram('rpm', { fallback: installsGlobally }, [
    { rule: removesSoftware, flags: '-e --erase', unless: '--test' },
    { rule: queries, flags: '-q --query', unless: '--pipe --eval -E' },
  ]),
  {
    names: 'nvm fnm pyenv rbenv asdf volta corepack',
    hasHelp: true,
    cases: [{ rule: queries, words: 'list|ls|current|version|versions|which|use' }],
    fallback: installsGlobally,
  },
];
