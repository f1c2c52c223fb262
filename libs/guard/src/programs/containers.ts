import type { Case, Invocation, Program } from '../program.js';
import { builds, define, queries, reads, type Rule } from '../rule.js';
import { containerRun } from './container-run.js';
import {
  defineService,
  hostAndPath,
  inspectRemoteExec,
  inspectTransfer,
  isServiceHelp,
} from './service.js';
import { standingTargetCase } from './system/processes.js';
import { changesService } from './verbs.js';

const removesContainer = define.dangerous(
  'container.remove',
  'Stop containers and keep their images and volumes, or let the user remove them.',
);
export const publishesImage = define.dangerous(
  'container.publish',
  'Build it locally, and let the user push it to a registry.',
);

const querySubcommands = `ps ls list images logs inspect top stats port diff events history info version search df
  show`;

/** Defines subcommands that get `rule` unless one of `cases` matches. */
const defineSubcommands = (names: string, rule: Rule, cases: Case[] = []): Program =>
  defineService(names, {}, [...cases, { rule }]);

const copy: Program = {
  names: 'cp',
  inspect(cmd) {
    const [source = '', target = ''] = cmd.operands;
    if (hostAndPath.test(target)) cmd.checkAccess('read', source);
    else cmd.checkAccess('write', target);
    return changesService;
  },
};

const build = defineService('build bud bake', {
  valueFlags:
    '-f --file -t --tag -o --output --build-arg --target --platform --secret --iidfile --label',
  inputs: '-f --file',
  outputs: '--iidfile',
  inspect(cmd) {
    const outputs = cmd.getValues('-o --output');
    if (
      cmd.mayBeEnabled('--push') ||
      outputs.some((output) => /type=registry|push=true/.test(output))
    )
      return publishesImage;
    for (const output of outputs) {
      cmd.checkAccess('write', output.includes('=') ? /dest=([^,]*)/.exec(output)?.[1] : output);
    }
    cmd.checkAccess('read', cmd.operands);
    return cmd.hasOption('--secret --ssh --allow') ? changesService : builds;
  },
});

const sharedSubcommands: Program[] = [
  containerRun,
  build,
  copy,
  defineSubcommands(querySubcommands, queries),
  defineSubcommands('rm remove', removesContainer, [standingTargetCase]),
  defineSubcommands('rmi prune', removesContainer),
  defineSubcommands('push publish', publishesImage),
  defineSubcommands('pull', builds),
  defineSubcommands('stop kill pause', changesService, [standingTargetCase]),
  defineSubcommands('start restart unpause tag rename login logout', changesService),
  {
    names: 'save export',
    valueFlags: '-o --output',
    outputs: '-o --output',
    fallback: changesService,
  },
];

const compose: Program = {
  names: 'compose',
  valueFlags: `-f --file -p --project-name --profile --env-file --project-directory --ansi --progress
    --parallel -H --host --context --log-level`,
  booleanFlags: '--dry-run --compatibility --all-resources --verbose',
  inspect: (cmd) => (cmd.isEnabled('--dry-run') ? queries : undefined),
  subcommands: [
    ...sharedSubcommands,
    { names: 'config', valueFlags: '-o --output', outputs: '-o --output', fallback: queries },
    defineService('up down', { valueFlags: '-t --timeout --rmi', dryRun: '--dry-run' }, [
      { flags: '-v --volumes --volume --rmi -V --renew-anon-volumes', rule: removesContainer },
      { rule: changesService },
    ]),
  ],
};

function inspectMachine(cmd: Invocation): Rule | undefined {
  const [verb = '', ...rest] = cmd.operands;
  if (!/^(?:exec|ssh|shell)$/.test(verb)) return;
  inspectRemoteExec(cmd, cmd.trailingOperands ?? rest.slice(1));
  return changesService;
}

export const containers: Program[] = [
  {
    names: 'docker podman nerdctl finch buildah crictl',
    valueFlags: `-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey -n
      --namespace --connection --url --root --runtime-endpoint`,
    booleanFlags: '-D --debug --tls --tlsverify --remote',
    inspect: (cmd) => (isServiceHelp(cmd) ? reads : undefined),
    subcommands: [
      ...sharedSubcommands,
      compose,
      defineSubcommands('rmp', removesContainer),
      defineSubcommands('pods', queries),
      {
        names: 'container image buildx builder',
        valueFlags: '--builder',
        subcommands: sharedSubcommands,
      },
      defineService(
        'volume network system context stack service node swarm secret config plugin manifest pod machine',
        {
          cases: [
            { words: 'rm|remove|prune|reset|leave|down', rule: removesContainer },
            { words: 'push', rule: publishesImage },
            { words: 'df', rule: queries },
          ],
        },
      ),
    ],
  },
  { ...compose, names: 'docker-compose podman-compose' },
  defineService('skopeo crane oras regctl', {
    inspect(cmd) {
      const [verb = '', ...paths] = cmd.operands;
      if (!/^(?:copy|cp|sync|push)$/.test(verb)) return;
      const isLocal = /^(?:dir|oci|[a-z]+-(?:archive|daemon|storage)):/.test(paths.at(-1) ?? '');
      return isLocal ? changesService : publishesImage;
    },
  }),
  defineService('colima limactl lxc incus multipass orb orbctl ctr docker-machine distrobox', {
    valueFlags: '-p --profile -n --namespace --project',
    inspect: (cmd) =>
      cmd.operands[0] === 'transfer'
        ? inspectTransfer(cmd, cmd.operands.slice(1), { remote: hostAndPath })
        : inspectMachine(cmd),
    cases: [{ words: 'restore|rebuild', rule: removesContainer }],
  }),
  { names: 'lxc-destroy', fallback: removesContainer },
];
