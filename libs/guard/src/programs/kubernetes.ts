import { defineProgram, type Invocation, type Program } from '../program.js';
import {
  builds,
  define,
  queries,
  raisesPrivilege,
  revealsSecret,
  type Rule,
  runsCode,
} from '../rule.js';
import { ParsedArguments } from '../shell/options.js';
import { publishesImage } from './containers.js';
import {
  defineService,
  hostAndPath,
  inspectRemoteExec,
  inspectRemoteShell,
  inspectTransfer,
} from './service.js';
import { changesService, deletesResource, issuesCredential } from './verbs.js';

const deletesWorkload = define.dangerous(
  'kubernetes.delete',
  'Show what would go with a dry run, and let the user remove it.',
);
const stopsWorkloads = define.dangerous(
  'kubernetes.take-down',
  'Leave the workloads running, or let the user take them down.',
);

/** The default table output lists only the names of secrets. */
function isSecretOutput(cmd: Invocation): boolean {
  const isSecret = (word: string): boolean => /(?:^|,)secrets?(?:$|[,/.])/i.test(word);
  const kinds = cmd.operands.filter(
    (word, index) => index === 1 || word.includes('/') || cmd.ambiguousIndexes.has(index - 1),
  );
  const format = cmd.getValue('-o --output')?.replace(/^=/, '') ?? 'name';
  const showsValues = /^(?:jsonpath|custom-columns)/.test(format)
    ? /data\b/.test(format.replaceAll('metadata', '')) || !format.includes('.metadata.name')
    : !/^(?:name|wide)$/.test(format);
  return (
    (kinds.some(isSecret) && (showsValues || cmd.hasOption('--template'))) ||
    (cmd.hasOption('--raw') && cmd.args.some((arg) => arg.includes('/secrets')))
  );
}

function inspectKubectl(cmd: Invocation): Rule | undefined {
  const [verb = '', ...rest] = cmd.operands;
  if (verb === 'cp') return inspectTransfer(cmd, rest, { remote: hostAndPath });
  if (!/^(?:exec|run|debug)$/.test(verb)) return;
  if (cmd.hasOption('--privileged') || (verb === 'debug' && /^nodes?\//.test(rest[0] ?? '')))
    cmd.addFinding(raisesPrivilege);
  const rule = inspectRemoteExec(cmd, cmd.trailingOperands ?? rest.slice(1));
  return verb === 'exec' ? rule : runsCode;
}

const kubectl = defineService('kubectl k kubecolor', {
  // `-f` is omitted because it takes no value in `kubectl logs`.
  valueFlags: `-n --namespace --context --cluster --user --kubeconfig -s --server --token --as --as-group
    --request-timeout -v --v --cache-dir --certificate-authority --client-certificate --client-key -o
    --output -l --selector --field-selector -c --container --filename -k --kustomize --replicas
    --grace-period --timeout --image --template --from-file --from-env-file --from-literal --clusterrole
    --sort-by --field-manager --env`,
  dryRun: '--dry-run',
  dryRunOverrides: '--raw',
  inputs: '--from-env-file --from-file',
  inspect: inspectKubectl,
  cases: [
    { words: 'delete|delete-project', rule: deletesWorkload },
    { words: 'replace|apply', flags: '--force --prune', rule: deletesWorkload },
    { words: 'drain', rule: stopsWorkloads },
    { words: 'adm drain', rule: stopsWorkloads },
    { words: 'scale', when: (cmd) => cmd.getValue('--replicas') === '0', rule: stopsWorkloads },
    { words: 'taint', operand: /:NoExecute$/, rule: stopsWorkloads },
    { words: 'get', when: isSecretOutput, rule: revealsSecret },
    { words: 'config view', flags: '--raw --flatten', rule: revealsSecret },
    { words: 'view-secret|extract', rule: revealsSecret },
    { words: 'whoami', flags: '-t --show-token', rule: revealsSecret },
    { words: 'create token', rule: issuesCredential },
    {
      words: 'create',
      when: (cmd) => cmd.getValue('--clusterrole') === 'cluster-admin',
      rule: raisesPrivilege,
    },
    { words: 'adm policy * cluster-admin', rule: raisesPrivilege },
    {
      words: 'get|describe|logs|explain|api-resources|api-versions|cluster-info|kustomize|wait|top',
      rule: queries,
    },
    { words: 'config current-context|get-contexts|get-clusters|view', rule: queries },
    { words: 'auth can-i', rule: queries },
    { words: 'rollout status|history', rule: queries },
    {
      words: 'label|annotate|cordon|uncordon|expose|port-forward|replace|rollout',
      rule: changesService,
    },
  ],
});

/** `oc rsh` passes every argument after the pod, including options, to the remote command. */
function inspectOpenShift(cmd: Invocation): Rule | void {
  if (cmd.operands[0] !== 'rsh' || cmd.operands.length === 1) return kubectl.inspect!(cmd);
  const syntax = { valueFlags: `${kubectl.valueFlags} --shell`, stopsAtOperand: true };
  const { operands } = new ParsedArguments(cmd.args.slice(cmd.args.indexOf('rsh') + 1), syntax);
  inspectRemoteExec(cmd, operands.slice(operands[1] === '--' ? 2 : 1));
  return runsCode;
}

export const kubernetes: Program[] = [
  kubectl,
  { ...kubectl, names: 'oc', inspect: inspectOpenShift },
  defineProgram('microk8s k3s k0s', { subcommands: [{ ...kubectl, names: 'kubectl' }] }, [
    { words: 'reset', rule: deletesWorkload },
  ]),
  defineService('helm helmfile', {
    valueFlags: `-n --namespace --kube-context --kubeconfig -f --values --file --set --set-string --version
      -e --environment -l --selector -o --output --output-dir -d --destination --description --timeout
      --post-renderer`,
    dryRun: '--dry-run',
    outputs: '--output-dir -d --destination',
    cases: [
      { words: 'uninstall|un|del|delete|destroy', rule: deletesWorkload },
      { words: 'upgrade|rollback', flags: '--force --force-replace', rule: deletesWorkload },
      { words: 'push', rule: publishesImage },
      { words: 'secrets view|decrypt|dec', rule: revealsSecret },
      { words: 'repo|plugin remove|rm|uninstall', rule: changesService },
      { words: 'template|lint|package|dependency|dep|deps', rule: builds },
      { words: 'repo update', rule: builds },
      { words: 'diff', rule: queries },
    ],
  }),
  defineService('kustomize', { valueFlags: '-o --output', outputs: '-o --output' }, [
    { flags: '--enable-exec --enable-alpha-plugins', rule: runsCode },
    { words: 'build', rule: builds },
  ]),
  defineService('minikube', {
    valueFlags: '-p --profile -n --node',
    inspect(cmd) {
      const [verb, ...rest] = cmd.operands;
      if (verb === 'ssh') return inspectRemoteShell(cmd, rest.join(' '));
      if (verb !== 'kubectl') return;
      cmd.analyzeCommand(cmd.operands);
      return queries;
    },
  }),
  defineService('argocd argo flux istioctl linkerd cilium', {
    valueFlags: '-n --namespace --context --kubeconfig --server -o --output',
    dryRun: '--dry-run',
    cases: [
      { words: 'app sync', flags: '--prune --force --replace', rule: deletesWorkload },
      { words: 'admin initial-password', rule: revealsSecret },
      { words: 'analyze|proxy-status', rule: queries },
    ],
  }),
  defineService(
    'eksctl kind k3d kops velero kubeadm talosctl skaffold tilt vcluster kapp kn tkn rosa clusterctl',
    {
      valueFlags:
        '-n --namespace --name --context --kubeconfig --cluster --region --state -o --output',
      cases: [
        { words: 'drain', rule: stopsWorkloads },
        { words: 'down', rule: deletesResource },
        { words: 'get kubeconfig', rule: revealsSecret },
      ],
    },
  ),
];
