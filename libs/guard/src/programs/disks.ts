import {
  type Case,
  defineProgram,
  type Invocation,
  type Predicate,
  type Program,
} from '../program.js';
import { define, edits, queries, reads, type Rule, wipesDisk } from '../rule.js';
import { hasUnknown, propagateTaint, splitWords } from '../text.js';

const changesStorage = define.unknown(
  'disk.change',
  'It changes how storage is set up or mounted.',
);
const destroysVolume = define.dangerous(
  'disk.destroy',
  'Let the user remove, shrink or repair volumes and snapshots.',
);
export const destroysBackups = define.dangerous('backup.destroy', 'Let the user remove backups.');

function inspectDd(cmd: Invocation): Rule {
  const getOperandValues = (key: string): string[] =>
    cmd.operands.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(key.length));
  const [sources, targets] = [getOperandValues('if='), getOperandValues('of=')];
  cmd.checkAccess('read', sources);
  const added = sources.length > 0 ? propagateTaint(cmd.findContent(sources[0]!)) : cmd.stdin;
  cmd.checkAccess('write', targets, { added, isWhole: true });
  const isFillSource = sources.some((source) => /^\/dev\/(?:zero|u?random|null)$/.test(source));
  // Creating a zero-filled file is indistinguishable from overwriting an existing one.
  const canHoldData = (path: string): boolean =>
    !['temporary', 'generated', 'null_device'].includes(cmd.classifyPath(path).zone);
  return isFillSource && targets.some(canHoldData) ? changesStorage : reads;
}

/** Formatting a device wipes it; formatting an image file is a write to that file. */
function inspectFormat(cmd: Invocation): Rule {
  const targets = cmd.operands.filter((operand) => /[/.]/.test(operand) || hasUnknown(operand));
  if (cmd.operands.some((operand) => /^\/dev\/(?!shm\/)/.test(cmd.classifyPath(operand).path)))
    return wipesDisk;
  cmd.checkAccess('write', targets);
  return targets.some(hasUnknown) ? destroysVolume : changesStorage;
}

function defineDiskTool(names: string, isReadOnly: Predicate, valueFlags = ''): Program {
  return { names, valueFlags, inspect: (cmd) => (isReadOnly(cmd) ? queries : inspectFormat(cmd)) };
}

/** `-V` only adds verification to another action, and of several actions the last applies. */
function isSfdiskReadOnly(cmd: Invocation): boolean {
  if (cmd.isEnabled('-n --no-act')) return true;
  const isChange = ({ name }: { name: string }): boolean =>
    /^-[Acr]$|^--(?:activate|delete|reorder|relocate|part-|disk-id|discard-free)/.test(name);
  return cmd.hasOption('-l --list -d --dump -J --json -s -V -F') && !cmd.options.some(isChange);
}

const partedReadOnlyWord =
  /^(?:p|print|free|all|list|devices|unit|s|[kmgt]i?b|help|align-check|opt\w*|min\w*|\d+)$/i;

const diskutilErase =
  /\b(?:erase|zerodisk|randomdisk|secureerase|reformat|partitiondisk|deletecontainer|deletevolume)/;

const defineStorageTool = (names: string, cases: Case[], valueFlags = ''): Program =>
  defineProgram(names, { valueFlags, fallback: changesStorage }, cases);

export const disks: Program[] = [
  { names: 'dd dcfldd', inspect: inspectDd },
  defineDiskTool('mkfs mkswap mkdosfs mkntfs newfs blkdiscard', () => false, '-t -L'),
  defineDiskTool(
    'mke2fs',
    (cmd) => cmd.isEnabled('-n'),
    '-b -C -d -e -E -g -G -i -I -J -l -L -m -M -N -o -O -r -t -T -U -z',
  ),
  {
    ...defineDiskTool(
      'wipefs',
      (cmd) => cmd.isEnabled('-n --no-act') || !cmd.hasOption('-a --all -o --offset'),
      '-o -t -O',
    ),
    abbreviates: true,
  },
  defineDiskTool('fdisk', (cmd) => cmd.hasOption('-l --list -x'), '-b -C -H -o -S -t -w -W'),
  defineDiskTool('gdisk cfdisk cgdisk', (cmd) => cmd.hasOption('-l')),
  defineDiskTool('sfdisk', isSfdiskReadOnly, '-N -o -O -u -w -W -X -Y'),
  defineDiskTool('sgdisk', ({ options }) =>
    options.every(({ name }) => /^(?:-[piv]|--print|--info|--verify)$/.test(name)),
  ),
  defineDiskTool(
    'parted',
    ({ operands, stdin }) =>
      !stdin &&
      operands.length !== 1 &&
      splitWords(operands.slice(1).join(' ')).every((word) => partedReadOnlyWord.test(word)),
    '-a --align',
  ),
  {
    ...defineDiskTool('badblocks', (cmd) => !cmd.hasOption('-w'), '-b -c -d -e -i -o -p -t'),
    outputs: '-o',
  },
  {
    names: 'lsblk blkid findmnt lvs vgs pvs lvdisplay vgdisplay pvdisplay mountpoint',
    fallback: reads,
  },
  defineStorageTool('lvremove vgremove pvremove pvcreate lvreduce vgreduce', [
    { rule: destroysVolume, unless: '-t --test' },
  ]),
  defineStorageTool('lvm dmsetup', [
    { rule: destroysVolume, words: 'lvremove|vgremove|pvremove|remove|remove_all|wipe_table' },
  ]),
  defineStorageTool('cryptsetup', [
    {
      rule: wipesDisk,
      words: '** luksFormat|luksErase|erase',
      when: (cmd) => inspectFormat(cmd) === wipesDisk,
    },
    {
      rule: destroysVolume,
      words: '** luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey|reencrypt',
    },
    { rule: queries, words: 'status|isLuks|luksUUID' },
  ]),
  defineStorageTool('mdadm', [
    { rule: wipesDisk, flags: '--zero-superblock --create -C' },
    { rule: destroysVolume, flags: '--stop -S --fail -f --remove -r' },
    { rule: queries, flags: '--detail -D --examine -E --query -Q' },
  ]),
  defineStorageTool('hdparm', [
    {
      rule: wipesDisk,
      flags: '--security-erase --security-erase-enhanced --trim-sector-ranges --write-sector',
    },
  ]),
  defineStorageTool('nvme', [
    { rule: wipesDisk, words: 'format|sanitize|delete-ns|write-zeroes' },
    { rule: queries, words: 'list|smart-log|id-ctrl' },
  ]),
  defineStorageTool('zfs zpool', [
    { rule: queries, words: 'list|get|status|iostat|history|diff' },
    { rule: queries, words: 'destroy', flags: '-n' },
    { rule: wipesDisk, words: 'destroy|labelclear', when: ({ name }) => name === 'zpool' },
    { rule: destroysVolume, words: 'destroy|rollback|remove|detach' },
    { rule: destroysVolume, words: 'receive|recv|create', flags: '-F -f' },
  ]),
  defineStorageTool('btrfs', [
    { rule: destroysVolume, words: '* delete|del|remove' },
    { rule: destroysVolume, flags: '--repair' },
    { rule: queries, words: '* list|show|df|usage|status' },
  ]),
  {
    names: 'diskutil',
    inspect({ operands }) {
      const verb = operands.slice(0, 2).join(' ').toLowerCase();
      if (diskutilErase.test(verb)) return wipesDisk;
      if (/\bdelete/.test(verb)) return destroysVolume;
      return /^(?:apfs )?(?:list|info)/.test(verb) ? queries : changesStorage;
    },
  },
  defineStorageTool('tmutil', [
    { rule: destroysBackups, words: 'delete|deleteinprogress|deletelocalsnapshots' },
    { rule: destroysBackups, words: 'thinlocalsnapshots|disable|removedestination' },
    { rule: queries, words: 'status|listbackups|listlocalsnapshots|latestbackup|destinationinfo' },
  ]),
  defineStorageTool('hdiutil', [{ rule: queries, words: 'info|imageinfo|verify' }]),
  defineStorageTool('asr', [{ rule: wipesDisk, flags: '--erase' }]),
  defineStorageTool('mount swapon losetup', [
    { rule: reads, when: (cmd) => cmd.operands.length === 0 && !cmd.hasOption('-a --all -D -d') },
  ]),
  defineStorageTool('umount swapoff', [{ rule: destroysVolume, flags: '-a --all -f --force' }]),
  defineStorageTool(
    'fsck e2fsck xfs_repair',
    [
      { rule: queries, flags: '-n -N' },
      { rule: destroysVolume, flags: '-y -L -a -p' },
    ],
    '-E',
  ),
  { names: 'sync', fallback: edits },
  defineStorageTool(
    'restic borg kopia duplicity timeshift snapper',
    [
      {
        rule: destroysBackups,
        words:
          '** forget|prune|delete|compact|recreate|remove|remove-older-than|remove-all-but-n-full',
        unless: '-n --dry-run',
      },
      { rule: destroysBackups, flags: '--delete --delete-all', unless: '--dry-run' },
      { rule: queries, words: 'snapshots|list|ls|info|stats|diff|find' },
    ],
    '-r --repo --password-file --tag --host',
  ),
];
