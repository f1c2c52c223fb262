import type { Invocation, Program } from '../program.js';
import { edits, reads, type Rule, runsCode } from '../rule.js';
import { writesUnlistedPaths } from './files.js';

const tarScriptOptions =
  '-I -F --to-command --use-compress-program --info-script --new-volume-script --rsh-command --checkpoint-action';

function checkExtraction(cmd: Invocation, directory = '.'): Rule {
  cmd.checkAccess('write', `${directory}/extracted`);
  return writesUnlistedPaths;
}

function inspectTar(original: Invocation): Rule {
  // The first word may be options without a dash, whose values follow in order.
  const [first = '', ...rest] = original.args;
  const toOption = (letter: string): string | string[] =>
    'bfgCFIKNTVX'.includes(letter) ? [`-${letter}`, rest.shift() ?? ''] : `-${letter}`;
  const isOldStyle = /^[a-zA-Z]+$/.test(first);
  const args = isOldStyle ? [...[...first].flatMap(toOption), ...rest] : original.args;
  const cmd = original.withArgs(args);
  const scripts = cmd.getValues(tarScriptOptions);
  for (const script of scripts) cmd.analyzeScript(script.replace(/^exec=/, ''));
  if (scripts.length > 0) cmd.addFinding(runsCode);
  const archive = cmd.getValue('-f --file');
  const directory = cmd.getValue('-C --directory');
  if (!cmd.hasOption('-c -r -u -A --create --append --update --delete')) {
    cmd.checkAccess('read', archive);
    const isExtraction = cmd.hasOption('-x --extract --get') && !cmd.hasOption('-O');
    return isExtraction ? checkExtraction(cmd, directory) : reads;
  }
  cmd.checkAccess('write', archive);
  cmd.enterProcess(directory);
  cmd.checkAccess('read', cmd.operands);
  if (cmd.hasOption('--remove-files')) cmd.checkAccess('wipe', cmd.operands);
  return cmd.hasOption('-T --files-from') ? writesUnlistedPaths : edits;
}

function inspectZip(cmd: Invocation): Rule {
  const excludeIndex = cmd.args.indexOf('-x');
  const { operands } = excludeIndex === -1 ? cmd : cmd.withArgs(cmd.args.slice(0, excludeIndex));
  const [archive, ...paths] = operands;
  cmd.checkAccess('write', archive);
  cmd.checkAccess('read', paths);
  if (cmd.hasOption('-m --move')) cmd.checkAccess('wipe', paths);
  return cmd.hasOption('-T --unzip-command') ? runsCode : edits;
}

function inspectCompressor(cmd: Invocation): Rule {
  cmd.checkAccess('read', cmd.operands);
  if (cmd.hasOption('-c -l -t --stdout --list --test')) return reads;
  cmd.checkAccess('move', cmd.operands);
  return edits;
}

export const archives: Program[] = [
  {
    names: 'tar gtar bsdtar',
    valueFlags: `-b -f -g -C -K -N -T -V -X --file --directory --exclude --files-from --add-file
      --index-file ${tarScriptOptions}`,
    inputs: '-T --files-from --add-file',
    outputs: '-g --listed-incremental --index-file',
    abbreviates: true,
    inspect: inspectTar,
  },
  { names: 'zip', valueFlags: '-P', inspect: inspectZip },
  {
    names: 'unzip zipinfo',
    valueFlags: '-d -P',
    inspect(cmd) {
      cmd.checkAccess('read', cmd.operands[0]);
      if (cmd.name === 'zipinfo' || cmd.hasOption('-l -t -p -v -Z')) return reads;
      return checkExtraction(cmd, cmd.getValue('-d'));
    },
  },
  { names: 'gzip gunzip pigz', valueFlags: '-S --suffix', inspect: inspectCompressor },
  { names: 'bzip2 bunzip2', inspect: inspectCompressor },
  { names: 'xz unxz', valueFlags: '-S -T --suffix --threads', inspect: inspectCompressor },
  { names: 'zstd unzstd', valueFlags: '-o -D', outputs: '-o', inspect: inspectCompressor },
];
