import { describeConnection } from '../../effects/hosts.js';
import { isPlainRead } from '../../command-trace.js';
import type { Invocation, Program } from '../../program.js';
import { define, edits, queries, type Rule, uploads } from '../../rule.js';
import { DOWNLOAD, getBaseName } from '../../text.js';
import { isPipedContent } from './request.js';

export const connects = define.unknown('network.connect', 'It works on another host.');
export const exposesHost = define.dangerous(
  'network.expose',
  'Let the user open this machine to the outside.',
);
const deletesOnRemote = define.dangerous(
  'network.mirror',
  'Copy without deleting, or show the user what --dry-run would delete.',
);

export const isTrusted = (cmd: Invocation, login: string): boolean =>
  cmd.analysis.settings.isTrustedHost(login.slice(login.lastIndexOf('@') + 1).toLowerCase());

/** Options such as `-o ProxyCommand=…` run a command on the local host. */
function inspectSshOptions(cmd: Invocation): void {
  for (const option of cmd.getValues('-o')) {
    const key = /^(?:proxy|local|knownhosts)command[= ]/i.exec(option)?.[0];
    if (key) cmd.analyzeScript(option.slice(key.length));
  }
}

const sshValueFlags = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w';

function inspectSsh(cmd: Invocation): Rule {
  const [host = '', ...words] = cmd.operands;
  inspectSshOptions(cmd);
  if (cmd.hasOption('-R')) cmd.addFinding(exposesHost);
  // Options may follow the host too.
  if (/^-./.test(words[0] ?? '')) {
    const length = sshValueFlags.split(' ').includes(words[0]!) ? 2 : 1;
    const options = words[0] === '--' ? [] : words.slice(0, length);
    cmd.analyzeCommand(['ssh', ...options, host, ...words.slice(length)]);
    return connects;
  }
  const hasPipedInput = isPipedContent(cmd.stdin) && !cmd.hasOption('-n');
  if (hasPipedInput && !isTrusted(cmd, host))
    cmd.addFinding(cmd.addEffects(describeConnection('send', host), uploads));
  const preset = cmd.getValues('-o').find((option) => /^remotecommand[= ]/i.test(option));
  const text = words.join(' ') || preset?.slice('remotecommand='.length) || cmd.stdin;
  cmd.enterProcess('~', true);
  const trace = cmd.analysis.runTraced(() => text && cmd.analyzeScript(text));
  const isRead = !hasPipedInput && (!text || isPlainRead(trace));
  return cmd.addEffects(describeConnection(isRead ? 'fetch' : 'send', host), connects);
}

const parseHost = (path: string): string | undefined =>
  /^(?:(?:rsync|scp|sftp):\/\/([^/:]+)|([^/:]{2,}):)/.exec(path)?.slice(1).find(Boolean);

/** Inspects a copy whose sources or target may be remote. */
function inspectRemoteCopy(cmd: Invocation): Rule {
  const sources = cmd.operands.slice(0, -1);
  const target = cmd.operands.at(-1) ?? '';
  const local = sources.filter((source) => parseHost(source) === undefined);
  cmd.checkAccess('read', local);
  const host = parseHost(target);
  if (host !== undefined) {
    const rule = local.length > 0 && !isTrusted(cmd, host) ? uploads : connects;
    return cmd.addEffects(describeConnection('send', host), rule);
  }
  for (const sourceHost of sources.flatMap((source) => parseHost(source) ?? []))
    cmd.addEffects(describeConnection('fetch', sourceHost), connects);
  const isDirectory =
    /(?:^|\/)\.{0,2}$/.test(target) || cmd.classifyPath(target).zone === 'critical';
  for (const source of sources) {
    const name = getBaseName(source.slice(source.indexOf(':') + 1)) || 'contents';
    const change = parseHost(source) === undefined ? undefined : { added: DOWNLOAD, isWhole: true };
    cmd.checkAccess('write', isDirectory ? `${target}/${name}` : target, change);
  }
  return local.length === sources.length && sources.length > 0 ? edits : connects;
}

function inspectRsync(cmd: Invocation): Rule {
  cmd.analyzeScriptOptions('-e --rsh --rsync-path');
  if (cmd.isEnabled('-n --dry-run --list-only')) return queries;
  const [sources, target = ''] = [cmd.operands.slice(0, -1), cmd.operands.at(-1)];
  if (cmd.options.some(({ name }) => /^--del(?:ete|$)/.test(name))) {
    // Without a trailing slash, `source` is mirrored into a subdirectory of the same name.
    const getMirrorPath = (source: string): string =>
      /(?:^|\/)\.?$/.test(source) ? target : `${target}/${getBaseName(source)}`;
    if (parseHost(target) === undefined) cmd.checkAccess('wipe', sources.map(getMirrorPath));
    else cmd.addFinding(deletesOnRemote);
  }
  if (cmd.hasOption('--remove-source-files --remove-sent-files')) {
    for (const source of sources) {
      if (parseHost(source) === undefined) cmd.checkAccess('wipe', source);
      else cmd.addFinding(deletesOnRemote);
    }
  }
  return inspectRemoteCopy(cmd);
}

function inspectFtp(cmd: Invocation): Rule {
  inspectSshOptions(cmd);
  const batch = cmd.getValues('-b').map((file) => cmd.findContent(file));
  const commands = [cmd.stdin, ...batch, ...cmd.getValues('-e -c')].join('\n');
  if (/\b(?:rm|rmdir|mrm|m?delete)\b/.test(commands)) return deletesOnRemote;
  const isUpload = /\b(?:m?put|reput)\b|\bmirror -R/.test(commands);
  const [host = ''] = cmd.operands;
  const rule = isUpload && !isTrusted(cmd, host) ? uploads : connects;
  return cmd.addEffects(
    describeConnection(isUpload ? 'send' : 'fetch', parseHost(host) ?? host),
    rule,
  );
}

export const remoteShells: Program[] = [
  {
    names: 'ssh mosh',
    valueFlags: sshValueFlags,
    booleanFlags: '-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y',
    stopsAtOperand: true,
    outputs: '-E',
    inspect: inspectSsh,
  },
  {
    names: 'sshpass',
    valueFlags: '-p -f -d -P',
    stopsAtOperand: true,
    inspect: (cmd) => cmd.analyzeCommand(cmd.operands),
    fallback: connects,
  },
  {
    names: 'scp',
    valueFlags: '-c -D -F -i -J -l -o -P -S -X',
    inspect(cmd) {
      inspectSshOptions(cmd);
      cmd.analyzeScriptOptions('-D -S');
      return inspectRemoteCopy(cmd);
    },
  },
  {
    names: 'rsync',
    valueFlags: `-e --rsh --rsync-path -f --filter --exclude --include --exclude-from --include-from
      --files-from --port --bwlimit --timeout --chmod --chown --log-file --backup-dir --suffix
      --link-dest --password-file --max-size --min-size --max-delete -T --temp-dir -B -M -@
      --address --block-size --checksum-choice --compare-dest --compress-choice --compress-level
      --contimeout --copy-as --copy-dest --debug --groupmap --iconv --info --log-file-format
      --modify-window --only-write-batch --out-format --partial-dir --protocol --read-batch
      --remote-option --skip-compress --sockopts --stop-after --stop-at --usermap --write-batch`,
    inputs: '--files-from',
    outputs: '--log-file --write-batch --only-write-batch --backup-dir',
    inspect: inspectRsync,
  },
  {
    names: 'sftp ftp lftp tftp smbclient',
    valueFlags: '-b -c -e -F -i -J -o -P -u',
    inspect: inspectFtp,
  },
];
