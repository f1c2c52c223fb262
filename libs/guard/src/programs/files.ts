import { posix } from 'node:path';
import { inspectUnifiedDiffs } from '../languages/unified-diff.js';
import { changesSettings, deletesData, deletesFile, isClientDirectory } from '../paths/access.js';
import { resolvePath } from '../paths/path-context.js';
import type { Invocation, Program } from '../program.js';
import { define, edits, raisesPrivilege, reads, type Rule } from '../rule.js';
import { getBaseName, UNKNOWN } from '../text.js';
import { recordLink, recordMove } from '../paths/aliases.js';
import { inspectWindowsDelete } from './windows.js';

const opensPermissions = define.dangerous(
  'permissions.open',
  'Give only the owner and the group what they need.',
);
const resetsPermissions = define.dangerous(
  'permissions.sweep',
  'Name the files that need the change: the old owners and modes are lost.',
);
const changesOwner = define.unknown('permissions.owner', 'It changes who may use a file.');
export const writesUnlistedPaths = define.unknown(
  'path.unlisted',
  'The paths that it writes are named inside another file.',
);

function inspectRemove(cmd: Invocation): Rule {
  const windowsRule = inspectWindowsDelete(cmd);
  if (windowsRule) return windowsRule;
  const isRecursive = cmd.hasOption('-r -R --recursive --no-preserve-root');
  cmd.checkAccess(isRecursive ? 'wipe' : 'delete', cmd.operands.filter(Boolean));
  return edits;
}

/** Inspects a program that destroys file contents irrecoverably. */
function inspectErase(cmd: Invocation): Rule {
  for (const path of cmd.operands) {
    cmd.checkAccess(cmd.classifyPath(path).zone === 'disk' ? 'write' : 'wipe', path);
  }
  return edits;
}

/** Checks the writes of `cp`, `mv` or `ln`, and returns the source paths. */
function checkTargetWrites(cmd: Invocation): string[] {
  const directory = cmd.getValue('-t --target-directory');
  const hasOneOperand = directory === undefined && cmd.operands.length === 1;
  const sources =
    directory === undefined && !hasOneOperand ? cmd.operands.slice(0, -1) : cmd.operands;
  const target = directory ?? (hasOneOperand ? '.' : cmd.operands.at(-1));
  if (target === undefined) return [];
  const { path, zone } = cmd.classifyPath(target);
  const isDirectory =
    cmd.analysis.createdDirectories.has(path) ||
    directory !== undefined ||
    sources.length > 1 ||
    zone === 'critical' ||
    /(?:^|\/)\.{0,2}$|^\/tmp$/.test(target);
  for (const source of sources) {
    const added =
      cmd.classifyPath(source).zone === 'null_device' ? '' : (cmd.findContent(source) ?? UNKNOWN);
    const sourcePath = cmd.classifyPath(source).path;
    const isConditional = cmd.hasOption('-n -u -i --no-clobber --update --interactive');
    const replacesLink = cmd.name === 'mv' || cmd.name === 'ln';
    const change = { added, isWhole: true, source: sourcePath, isConditional, replacesLink };
    const nestedPath = `${target}/${getBaseName(source)}`;
    if (cmd.name === 'mv') {
      const newPath = isDirectory ? cmd.classifyPath(nestedPath).path : path;
      recordMove(cmd.analysis, sourcePath, newPath);
    }
    if (added === '' && !isDirectory) cmd.checkAccess('wipe', target);
    if (!isDirectory) cmd.checkAccess('write', target, change);
    // `target` may be a directory even if `isDirectory` is false.
    if (zone !== 'null_device' && zone !== 'disk') cmd.checkAccess('write', nestedPath, change);
    if (isClientDirectory(cmd.classifyPath(nestedPath))) cmd.addFinding(changesSettings);
  }
  return sources;
}

function inspectCopy(cmd: Invocation): Rule {
  if (cmd.name === 'install' && cmd.hasOption('-d')) cmd.checkAccess('write', cmd.operands);
  else cmd.checkAccess('read', checkTargetWrites(cmd));
  return edits;
}

function inspectLink(cmd: Invocation): Rule {
  cmd.checkAccess('read', checkTargetWrites(cmd));
  const [source, name] = cmd.operands;
  if (source === undefined || name === undefined || !cmd.hasOption('-s --symbolic')) return edits;
  const { path } = cmd.classifyPath(name);
  // A `name` that ends in a slash or a dot is the directory that will contain the link.
  const linkPath = /[/.]$/.test(name) ? `${path}/${getBaseName(source)}` : path;
  const { analysis } = cmd;
  recordLink(
    analysis,
    linkPath,
    resolvePath(source, posix.dirname(linkPath), analysis.pathContext.home),
  );
  return edits;
}

function inspectMove(cmd: Invocation): Rule {
  const sources = checkTargetWrites(cmd);
  cmd.checkAccess('move', sources);
  const target = cmd.getValue('-t --target-directory') ?? cmd.operands.at(-1) ?? '.';
  const { zone } = cmd.classifyPath(target);
  if (zone === 'null_device') return deletesData;
  const isDiscarded =
    (zone === 'temporary' || zone === 'generated') &&
    sources.some((source) => cmd.classifyPath(source).zone === 'workspace');
  return isDiscarded ? deletesFile : edits;
}

const worldWritableMode = /^[0-7]{2,3}[2367]$|(?:^|,)[ug]{0,2}[ao][ugoa]{0,3}[+=][rxX]{0,3}w/;

function includesWorkspace(cmd: Invocation, paths: string[]): boolean {
  const { workspace } = cmd.analysis.pathContext;
  return paths.some((path) => cmd.classifyPath(path).path.replace(/\/\*$/, '') === workspace);
}

function inspectChmod(cmd: Invocation): Rule {
  // A mode such as `-x` is parsed as an option, not as an operand.
  const hasMode = /^(?:[0-7]+|[ugoa]*[-+=][-+=,\w]*)$/.test(cmd.operands[0] ?? '');
  const mode = hasMode ? cmd.operands[0]! : '';
  const isRecursive = cmd.hasOption('-R --recursive');
  cmd.checkAccess(isRecursive ? 'permit' : 'write', cmd.operands.slice(hasMode ? 1 : 0), {
    edits: [],
  });
  if (/^0?[2-7][0-7]{3}$|[+=][rwxXt]{0,5}s/.test(mode)) return raisesPrivilege;
  const isWorldWritable = worldWritableMode.test(mode);
  if (isRecursive && (isWorldWritable || /^0+$/.test(mode))) return opensPermissions;
  if (isRecursive && includesWorkspace(cmd, cmd.operands)) return resetsPermissions;
  return isWorldWritable || isRecursive ? changesOwner : edits;
}

function inspectChown(cmd: Invocation): Rule {
  const paths = cmd.hasOption('--reference') ? cmd.operands : cmd.operands.slice(1);
  const isRecursive = cmd.hasOption('-R --recursive');
  cmd.checkAccess(isRecursive ? 'permit' : 'write', paths);
  return isRecursive && includesWorkspace(cmd, paths) ? resetsPermissions : changesOwner;
}

function inspectTee(cmd: Invocation): Rule {
  cmd.stdout = cmd.stdin ?? UNKNOWN;
  const isWhole = !cmd.hasOption('-a --append');
  cmd.checkAccess('write', cmd.operands, { added: cmd.stdout, isWhole, isAppend: !isWhole });
  return reads;
}

function inspectMktemp(cmd: Invocation): Rule {
  const template = cmd.operands[0] ?? 'tmp.X';
  const isTemplatePath = cmd.operands.length > 0 && !cmd.hasOption('-t --tmpdir');
  const defaultDirectory = isTemplatePath ? undefined : cmd.frame.scope.getVariable('TMPDIR');
  const directory = cmd.getValue('-p --tmpdir') ?? defaultDirectory;
  cmd.stdout = directory === undefined ? template : `${directory}/${template}`;
  cmd.checkAccess('write', cmd.stdout);
  if (cmd.hasOption('-d --directory') && !cmd.hasOption('-u --dry-run'))
    cmd.analysis.createdDirectories.add(cmd.classifyPath(cmd.stdout).path);
  return edits;
}

function inspectMkdir(cmd: Invocation): void {
  for (const path of cmd.operands) cmd.analysis.createdDirectories.add(cmd.classifyPath(path).path);
}

function inspectFallocate(cmd: Invocation): void {
  if (cmd.hasOption('-c -p -z --collapse-range --punch-hole --zero-range')) inspectErase(cmd);
}

const copyOptions = '-t -S --target-directory --suffix';
const copySyntax = { valueFlags: copyOptions, abbreviates: true };
const writer = { operands: 'write', fallback: edits } as const;

export const files: Program[] = [
  { names: 'rm grm', abbreviates: true, inspect: inspectRemove },
  { names: 'rimraf del-cli', operands: 'wipe', fallback: edits },
  { names: 'unlink', operands: 'delete', fallback: edits },
  { names: 'trash trash-put', operands: 'move', fallback: deletesFile },
  {
    names: 'rmdir',
    fallback: edits,
    inspect: (cmd) => inspectWindowsDelete(cmd) ?? cmd.checkAccess('write', cmd.operands),
  },
  {
    names: 'shred',
    valueFlags: '-n -s --iterations --size --random-source',
    abbreviates: true,
    inspect: inspectErase,
  },
  {
    names: 'truncate',
    valueFlags: '-r -s --reference --size',
    abbreviates: true,
    inspect: inspectErase,
  },
  // The two programs named `wipe` disagree about which options take a value.
  { names: 'srm wipe', inspect: inspectErase },
  {
    names: 'cp',
    valueFlags: `${copyOptions} --no-preserve --sparse`,
    abbreviates: true,
    inspect: inspectCopy,
  },
  {
    names: 'install',
    valueFlags: `${copyOptions} -g -m -o --group --mode --owner`,
    abbreviates: true,
    inspect: inspectCopy,
  },
  { names: 'ditto', inspect: inspectCopy },
  { names: 'ln link', ...copySyntax, inspect: inspectLink },
  { names: 'mv', ...copySyntax, inspect: inspectMove },
  { names: 'mkdir', valueFlags: '-m --mode', ...writer, inspect: inspectMkdir },
  { names: 'mkfifo', valueFlags: '-m --mode', ...writer },
  { names: 'touch', valueFlags: '-d -r -t --date --reference --time', ...writer },
  {
    names: 'fallocate',
    valueFlags: '-l -o --length --offset',
    ...writer,
    inspect: inspectFallocate,
  },
  { names: 'dos2unix unix2dos', ...writer },
  { names: 'chmod', abbreviates: true, inspect: inspectChmod },
  { names: 'chown chgrp chattr chflags setfacl', abbreviates: true, inspect: inspectChown },
  { names: 'tee sponge', inspect: inspectTee },
  { names: 'mktemp', valueFlags: '-p --suffix', inspect: inspectMktemp },
  {
    names: 'patch',
    valueFlags: '-p -i -d -o -r -B -D -F -V -Y -g -z --input --output --directory --reject-file',
    operands: 'write',
    inputs: '-i --input',
    outputs: '-o -d -r --output --directory --reject-file',
    inspect: (cmd) => inspectUnifiedDiffs(cmd, cmd.getValues('-i --input')),
    fallback: writesUnlistedPaths,
  },
];
