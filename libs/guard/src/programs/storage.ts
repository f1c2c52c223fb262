import type { Invocation, Program } from '../program.js';
import { queries, revealsSecret, type Rule, uploads } from '../rule.js';
import { DOWNLOAD } from '../text.js';
import { defineService, hostAndPath, inspectTransfer } from './service.js';
import { changesService, deletesResource } from './verbs.js';

const url = /^\w+:\/\//;

/** Inspects the copy commands common to object store clients. */
export function inspectObjectCopy(
  cmd: Invocation,
  [verb = '', ...paths]: string[],
  mirrors: boolean,
  remote = url,
): Rule | undefined {
  if (verb === 'cat') cmd.stdout = DOWNLOAD;
  if (!/^(?:cp|copy|copyto|mv|move|moveto|r?sync|bisync|mirror|put|get)$/.test(verb)) return;
  if (verb === 'get' && paths.length === 1) paths.push('.');
  return inspectTransfer(cmd, paths, { remote, mirrors, removesSource: /^(?:mv|move)/.test(verb) });
}

export const storage: Program[] = [
  defineService('gsutil', {
    valueFlags: '-h -o -u -i -x -y -z -j -s -L',
    // For `cp`, `-n` means no-clobber, not dry run. After `rsync`, `-i` and `-u` take no value.
    inspect: (cmd) =>
      cmd.operands[0] === 'rsync' && cmd.isEnabled('-n')
        ? queries
        : inspectObjectCopy(cmd, cmd.operands, cmd.hasOption('-d') || cmd.args.includes('-d')),
    cases: [{ words: 'du|stat|hash', rule: queries }],
  }),
  defineService('s3cmd s4cmd s5cmd', {
    valueFlags:
      '-c --config --exclude --include --host --host-bucket --region --endpoint-url --profile',
    dryRun: '--dry-run',
    inspect: (cmd) =>
      inspectObjectCopy(cmd, cmd.operands, cmd.hasOption('--delete --delete-removed')),
    cases: [{ words: 'du|la', rule: queries }],
  }),
  defineService('azcopy', {
    valueFlags:
      '--include-pattern --exclude-pattern --include-path --exclude-path --from-to --log-level',
    dryRun: '--dry-run',
    inspect: (cmd) =>
      inspectObjectCopy(cmd, cmd.operands, cmd.mayBeEnabled('--delete-destination')),
  }),
  defineService('mc mcli', {
    valueFlags: '-C --config-dir --older-than --newer-than --exclude --attr --name',
    dryRun: '--dry-run --fake',
    // `alias/bucket` looks like a relative path, so a path is local only if it cannot be an alias.
    inspect: (cmd) => inspectObjectCopy(cmd, cmd.operands, cmd.hasOption('--remove'), /^[\w-]+\//),
    cases: [
      { words: 'alias list|ls|export', rule: revealsSecret },
      { words: 'pipe', rule: uploads },
      { words: 'find', flags: '--exec', rule: changesService },
      { words: 'du|stat|tree', rule: queries },
    ],
  }),
  defineService('rclone', {
    valueFlags: `--config --include --exclude --filter --include-from --exclude-from --filter-from
      --files-from --transfers --checkers --bwlimit --min-age --max-age --min-size --max-size
      --log-file --log-level --backup-dir --max-depth --stats --retries`,
    dryRun: '--dry-run -n',
    outputs: '--log-file',
    inspect(cmd) {
      const [verb = '', ...paths] = cmd.operands;
      const localPaths = paths.filter((path) => !hostAndPath.test(path));
      if (/^(?:purge|delete)$/.test(verb)) cmd.checkAccess('wipe', localPaths);
      if (verb === 'cat') cmd.checkAccess('read', localPaths);
      return inspectObjectCopy(cmd, cmd.operands, verb.endsWith('sync'), hostAndPath);
    },
    cases: [
      { words: 'config show|dump', rule: revealsSecret },
      { words: 'deletefile|rmdirs|cleanup|dedupe', rule: deletesResource },
      { words: 'rcat|serve|link', rule: uploads },
      { words: 'lsd|lsl|lsf|lsjson|size|tree|about|listremotes', rule: queries },
    ],
  }),
];
