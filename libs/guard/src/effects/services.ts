import { loopbackHost } from '../compiled-settings.js';
import type { Effect } from '../effect.js';
import type { Invocation } from '../program.js';
import { hasUnknown, splitWords, toWordSet } from '../text.js';
import { describeExternalChange, describeLocalChange, formatCommand } from './command.js';
import { type EffectDescriber, getProgram, listWords, productionName } from './command.js';
import { findHost } from './hosts.js';

/** Programs that manage containers, machines or emulators on this host by default. */
const localPrograms = toWordSet(`docker podman nerdctl finch buildah crictl docker-compose
  podman-compose colima limactl lxc incus multipass orb orbctl ctr distrobox minikube kind k3d
  kustomize vagrant awslocal tflocal cdklocal`);
/** Subcommands that change only the client's own state. */
const localSubcommand =
  /^(?:log(?:in|out)|init|link|unlink|use|completion|port-forward|proxy|local|emulators:\w+|(?:auth|sso) (?:log(?:in|out)|configure-docker)|config (?:use-context|set-context)|repo add|workspace select|migration new)(?: |$)/;
const localContext =
  /^(?:kind-.*|k3d-.*|minikube|default|colima|orbstack|(?:docker|rancher)-desktop|desktop-linux)$/;

const deployVerb = /(?:^|[:-])(?:deploy|redeploy|promote|rollback|rollout)(?:$|[:-])|^deployment$/;
const deployVerbsByProgram: [RegExp, RegExp][] = [
  [/^(?:kubectl|k|kubecolor|oc)$/, /^(?:apply|replace|set image)\b/],
  [/^helm(?:file)?$/, /^(?:install|upgrade|apply|sync)\b/],
  [/^(?:terraform|tofu|terragrunt|tf|pulumi|cdktf|railway|azd)$/, /\b(?:apply|up|update)\b/],
  [
    /^(?:fly|flyctl|wrangler|argocd|cf|heroku)$/,
    /^(?:launch|publish|app sync|push|container:release)\b/,
  ],
  [/^(?:vercel|vc)$/, /^(?:$|\.)/],
  [/^ansible-playbook$/, /^/],
];
const paymentWords =
  /^(?:post \/v1\/)?(?:charges|refunds|payment_intents|payouts|transfers|subscriptions|invoices pay)\b/;

function isLocalService(cmd: Invocation): boolean {
  const program = getProgram(cmd);
  const words = listWords(cmd).slice(0, 3).join(' ');
  const target = program.getValue('--context --kube-context -H --host');
  if (localSubcommand.test(words) || cmd.isEnabled('--local')) return true;
  if (program.name === 'supabase') return /^(?:start|stop|functions serve)\b/.test(words);
  if (!localPrograms.has(program.name))
    return target !== undefined && target !== 'default' && localContext.test(target);
  const address = target ?? cmd.frame.scope.getVariable('DOCKER_HOST') ?? '';
  if (target === undefined && !address.includes('://')) return true;
  return localContext.test(address) || address.startsWith('unix:');
}

function getServiceAction(cmd: Invocation): Effect['action'] {
  const { name } = getProgram(cmd);
  const words = listWords(cmd).slice(0, 3);
  const text = words.join(' ');
  if (name === 'stripe' && paymentWords.test(text)) return 'pay';
  if (name === 'twilio' && text.includes('messages:create')) return 'message';
  if (name === 'aws' && /^(?:sesv?2? send|sns publish)/.test(text)) return 'message';
  // In `kubectl scale deploy web`, the word is a noun.
  const verbs = deployVerbsByProgram[0]![0].test(name) ? words.slice(0, 1) : words;
  const isDeployment =
    verbs.some((word) => deployVerb.test(word)) ||
    deployVerbsByProgram.some(([program, verb]) => program.test(name) && verb.test(text));
  return isDeployment ? 'deploy' : 'change';
}

export const describeServiceChange: EffectDescriber = (cmd) =>
  isLocalService(cmd)
    ? describeLocalChange(cmd)
    : [{ action: getServiceAction(cmd), resource: formatCommand(cmd), reach: 'external' }];

export const describeDeployment: EffectDescriber = (cmd) => {
  const resource = formatCommand(cmd);
  return [{ action: 'deploy', resource, reach: isLocalService(cmd) ? undefined : 'external' }];
};

export const describeImageRelease: EffectDescriber = (cmd) => [
  {
    action: 'publish',
    resource: cmd.getValue('-t --tag') ?? cmd.operands.at(-1) ?? 'image',
    reach: 'external',
  },
];

const connectionVariables = splitWords('DATABASE_URL PGHOST MYSQL_HOST MONGODB_URI REDIS_URL');
const environmentVariables = splitWords(
  'RAILS_ENV NODE_ENV APP_ENV MIX_ENV DJANGO_SETTINGS_MODULE',
);
const hostOption = /^(?:-h|-S|--host|--server|--bootstrap-server)$/;

/** Whether the command names a database on another host, or one that is known only at run time. */
function isRemoteDatabase(cmd: Invocation): boolean {
  const { name, args } = getProgram(cmd);
  if (/^(?:sqlite3?|duckdb|litecli)$/.test(name)) return false;
  const readValues = (names: string[]): string[] =>
    names
      .map((each) => cmd.frame.scope.getVariable(each) ?? '')
      .filter((value) => value && !hasUnknown(value));
  const isRemote = (address: string): boolean =>
    !/^(?:\/|file:|sqlite:)/.test(address) && !loopbackHost.test(findHost(address) ?? address);
  const addresses = args.flatMap((arg, index) => {
    if (hostOption.test(args[index - 1] ?? '')) return arg;
    const isAddress = /^[a-z+]+:\/\//.test(arg) || (arg.length === 1 && hasUnknown(arg));
    return isAddress ? arg : (/(?:^(?:--|.* )?host=|^-h|^--ur[il]=)(\S+)/.exec(arg)?.[1] ?? []);
  });
  const names = [...args.filter((arg) => !/\s/.test(arg)), ...readValues(environmentVariables)];
  return (
    [...addresses, ...readValues(connectionVariables)].some(isRemote) ||
    names.some((each) => productionName.test(each))
  );
}

export const describeDatabaseChange: EffectDescriber = (cmd) =>
  isRemoteDatabase(cmd) ? describeExternalChange(cmd) : describeLocalChange(cmd);
