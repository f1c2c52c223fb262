import type { Invocation, Program } from '../program.js';
import { define, raisesPrivilege, reads, type Rule, runsCode } from '../rule.js';
import { toWordSet } from '../text.js';
import { inspectRemoteExec, isServiceHelp } from './service.js';

const mountsHost = define.dangerous(
  'container.mount-host',
  'Mount only the folder of the workspace that the container needs.',
);

const protectedZones = toWordSet('critical secret disk hooks');
const hostAccessFlags =
  '-v --volume --volumes-from --mount --device --privileged --pid --net --network';
const mountSource = /(?:^|,)(?:source|src)=([^,]*)/;
const engineSocket = /(?:docker|podman|containerd|crio)\.sock$/;
/** Images whose entry point is the program of the same name. */
const toolImage = /(?:^|\/)(aws|terraform|kubectl|helm|rclone|mc)(?:-cli)?(?::[^/]*)?$/;

const valueFlags = `-a --attach --add-host --annotation --cap-add --cap-drop --cgroupns --cgroup-parent
  --cidfile -c --cpu-shares --cpus --cpuset-cpus --cpu-quota --cpu-period --detach-keys --device --dns
  --dns-search --entrypoint -e --env --env-file --expose --gpus --group-add --health-cmd
  --health-interval --health-retries --health-timeout --health-start-period -h --hostname --index --ip
  --ipc -l --label --link --log-driver --log-opt --mac-address -m --memory --memory-swap
  --memory-reservation --mount --name --net --network --network-alias --pid --pids-limit --platform
  --pod -p --publish --pull --restart --runtime --secret --security-opt --shm-size --stop-signal
  --stop-timeout --storage-opt --sysctl --tmpfs --ulimit -u --user --userns --uts -v --volume
  --volumes-from -w --workdir --blkio-weight --cpuset-mems --dns-option --domainname --ip6 --isolation
  --label-file --memory-swappiness --oom-score-adj --volume-driver`;
const booleanFlags = `-d --detach -i --interactive -t --tty -T -P --publish-all -q --quiet --rm --init
  --privileged --read-only --oom-kill-disable --sig-proxy --build --service-ports --remove-orphans`;

function checkHostAccess(cmd: Invocation): void {
  const parseVolume = (volume: string): string[] => volume.replace(/^=/, '').split(':');

  const mounts = cmd.getValues('--mount').map((mount) => [mountSource.exec(mount)?.[1], mount]);
  const volumes = cmd.getValues('-v --volume --device').map(parseVolume);
  for (const [source = '', target] of [...volumes, ...mounts]) {
    // A bare name is a named volume; a path without a target is inside the container.
    if (/^\w[\w.-]*$/.test(source) || (target === undefined && !source.startsWith('/dev/')))
      continue;
    const { path, zone } = cmd.classifyPath(source);
    if (protectedZones.has(zone) || engineSocket.test(path)) cmd.addFinding(mountsHost);
    else cmd.checkAccess('read', source);
  }
  const isUnconfined =
    cmd.mayBeEnabled('--privileged --use-api-socket') ||
    cmd.getValues('--pid --userns').includes('host') ||
    cmd.hasValue('--cap-add', /^(?:cap_)?(?:all|sys_admin|sys_module)$/i);
  if (isUnconfined) cmd.addFinding(raisesPrivilege);
}

function inspectContainerRun(cmd: Invocation): Rule {
  if (isServiceHelp(cmd)) return reads;
  checkHostAccess(cmd);
  const [image = '', ...rest] = cmd.operands;
  const words = rest[0] === '--' ? rest.slice(1) : rest;
  if (cmd.name === 'exec') return inspectRemoteExec(cmd, words);
  const entryPoint = cmd.getValue('--entrypoint') ?? toolImage.exec(image)?.[1];
  const analyzeEntryPoint = (): Rule =>
    inspectRemoteExec(cmd, entryPoint ? [...entryPoint.split(' '), ...words] : words);
  // Without host access a new container cannot damage the host, so analysis is speculative.
  if (cmd.hasOption(hostAccessFlags)) analyzeEntryPoint();
  else cmd.analysis.runSpeculatively(analyzeEntryPoint);
  return runsCode;
}

export const containerRun: Program = {
  names: 'run create exec',
  valueFlags,
  booleanFlags,
  stopsAtOperand: true,
  inspect: inspectContainerRun,
};
