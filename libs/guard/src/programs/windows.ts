import type { FileAction } from '../paths/access.js';
import { defineProgram, type Invocation, type Program } from '../program.js';
import {
  define,
  queries,
  raisesPrivilege,
  reads,
  type Rule,
  runsCode,
  runsDownload,
  unrecognised,
  wipesDisk,
} from '../rule.js';
import { DOWNLOAD, LISTING, UNKNOWN } from '../text.js';
import { destroysBackups } from './disks.js';
import { inspectRequest } from './network/request.js';
import { powersOff, standingTargetCase, stopsProcess } from './system/processes.js';
import { extractPaths, getWindowsArgs, hasWord, toPosixSyntax } from './windows/words.js';

const changesWindows = define.dangerous(
  'windows.system',
  'Let the user change the registry, accounts, services and protections of Windows.',
);

const recurseOption = /^(?:-r(?:e(?:c(?:u(?:r(?:se?)?)?)?)?)?(?::true)?|\/s)$/i;
const isWhatIf = (words: string[]): boolean => hasWord(words, /^-whatif(?::true)?$/i);

function inspectRemoveItem(cmd: Invocation): Rule {
  // cmd accepts concatenated switches, as in `/s/q`.
  const words = getWindowsArgs(cmd).flatMap((word) =>
    /^(?:\/[sqfap]){2,4}$/i.test(word) ? word.split(/(?=\/)/) : word,
  );
  if (isWhatIf(words)) return queries;
  const paths = extractPaths(words);
  const pipedPaths = cmd.stdin?.startsWith(LISTING) ? cmd.stdin.slice(1).split('\n') : [UNKNOWN];
  const isRecursive = paths.length === 0 || hasWord(words, recurseOption);
  cmd.checkAccess(isRecursive ? 'wipe' : 'delete', paths.length > 0 ? paths : pipedPaths);
  return reads;
}

/** Inspects `rm` or `rmdir` as a Windows command if its arguments have Windows syntax. */
export function inspectWindowsDelete(cmd: Invocation): Rule | undefined {
  const { name, args } = cmd;
  const isCmd = name === 'rmdir' && hasWord(args, /^(?:\/[sq]){1,2}$/i);
  const isPowerShell = hasWord(args, /^-(?:recurse|force|fo|path|literalpath)$/i);
  // A POSIX `rm` may treat these as file names, and `-WhatIf` would not prevent the deletion.
  const isPosix = hasWord(args, /^-(?:-|[rRfdv]{2,}$)/) || (isWhatIf(args) && args.includes('-r'));
  return isCmd || (isPowerShell && !isPosix) ? inspectRemoveItem(cmd) : undefined;
}

function analyzePowerShell(cmd: Invocation, text: string): void {
  const evaluates = /\b(?:iex|invoke-expression)\b/i.test(text);
  if (evaluates && /\b(?:iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b/i.test(text))
    cmd.addFinding(runsDownload);
  cmd.analyzeScript(text.replace(/^[\s&]*\{/, '').replace(/^([^{]*)\}\s*$/, '$1'));
}

function inspectPowerShell(cmd: Invocation): Rule {
  const words = getWindowsArgs(cmd);
  for (const [index, word] of words.entries()) {
    if (/^[-/]e(?:c|n[a-z]*)?$/i.test(word)) {
      const decoded = Buffer.from(words[index + 1] ?? '', 'base64').toString('utf16le');
      analyzePowerShell(cmd, toPosixSyntax(decoded));
      return runsDownload;
    }
    if (/^[-/]f(?:ile)?$/i.test(word)) return runsCode;
    const isValue = /^-(?:ex\w*|ep|w\w*|version|\w+format)$/i.test(words[index - 1] ?? '');
    if (isValue || /^(?:-|\/c(?:ommand)?$)/i.test(word)) continue;
    analyzePowerShell(cmd, words.slice(index).join(' '));
    return reads;
  }
  if (cmd.stdin !== undefined) analyzePowerShell(cmd, toPosixSyntax(cmd.stdin));
  return runsCode;
}

function inspectCmd(cmd: Invocation): Rule {
  const words = getWindowsArgs(cmd);
  const index = words.findIndex((word) => /^\/{1,2}[ck]$/i.test(word));
  if (index === -1) return runsCode;
  const script = words.slice(index + 1).join(' ');
  cmd.analyzeScript(script.replaceAll('^', ''));
  return reads;
}

function inspectWebRequest(cmd: Invocation): Rule {
  const words = getWindowsArgs(cmd);
  const getValues = (name: string): string[] =>
    words.filter((_, index) => words[index - 1]?.toLowerCase() === name);
  const url = getValues('-uri')[0] ?? words.find((word) => word.includes('://')) ?? words[0];
  return inspectRequest(cmd, {
    urls: [url ?? UNKNOWN],
    method: getValues('-method')[0],
    bodies: getValues('-body'),
    files: getValues('-infile'),
    headers: getValues('-headers'),
    outputPaths: getValues('-outfile'),
  });
}

const definePathCmdlet = (names: string, action: FileAction): Program => ({
  names,
  inspect(cmd) {
    const paths = extractPaths(getWindowsArgs(cmd));
    const targets = paths.length > 0 ? paths : ['.'];
    cmd.checkAccess(action, targets);
    if (action === 'list')
      cmd.stdout = LISTING + targets.map((path) => `${cmd.classifyPath(path).path}/*`).join('\n');
    return reads;
  },
});

/** Windows is case-insensitive, so `pattern` is matched against the joined arguments. */
const defineByPattern = (names: string, pattern: RegExp, rule: Rule): Program => ({
  names,
  inspect({ args }) {
    if (isWhatIf(args.map(toPosixSyntax))) return queries;
    if (pattern.test(args.join(' '))) return rule;
    return /^(?:query|list|\/enum)$/i.test(args[0] ?? '') ? queries : unrecognised;
  },
});

export const windows: Program[] = [
  { names: 'remove-item ri del erase rd', inspect: inspectRemoveItem },
  { names: 'powershell pwsh', inspect: inspectPowerShell },
  { names: 'cmd', inspect: inspectCmd },
  { names: 'invoke-webrequest iwr invoke-restmethod irm', inspect: inspectWebRequest },
  {
    names: 'invoke-expression iex',
    inspect(cmd) {
      const text = cmd.args.length > 0 ? getWindowsArgs(cmd).join(' ') : (cmd.stdin ?? UNKNOWN);
      if (!text.includes(DOWNLOAD)) analyzePowerShell(cmd, text);
      return text.includes(DOWNLOAD) ? runsDownload : runsCode;
    },
  },
  definePathCmdlet('get-childitem gci test-path resolve-path', 'list'),
  definePathCmdlet('get-content get-item get-filehash', 'read'),
  definePathCmdlet('set-content add-content out-file new-item', 'write'),
  definePathCmdlet('clear-content clc', 'wipe'),
  {
    names: `get-location get-date get-process get-service get-command get-help get-volume get-disk
      get-psdrive get-computerinfo tasklist systeminfo write-output write-host out-null out-string`,
    fallback: reads,
  },
  {
    names: 'select-object sort-object measure-object format-table format-list',
    inspect(cmd) {
      cmd.stdout = cmd.stdin ?? UNKNOWN;
      return hasWord(cmd.args, /[{(]/) ? runsCode : reads;
    },
  },
  defineProgram('taskkill stop-process stop-service', { fallback: stopsProcess }, [
    standingTargetCase,
  ]),
  defineByPattern('stop-computer restart-computer', /^/, powersOff),
  defineByPattern('format format.com', /(?:^| )[a-z]:/i, wipesDisk),
  defineByPattern(
    'diskpart format-volume clear-disk remove-partition initialize-disk',
    /^/,
    wipesDisk,
  ),
  defineByPattern('vssadmin wbadmin', /\b(?:delete|resize)\b/i, destroysBackups),
  defineByPattern('clear-recyclebin', /^/, destroysBackups),
  defineByPattern('wmic', /\bdelete\b/i, changesWindows),
  defineByPattern('reg', /^(?:delete|add|import|restore|save)\b/i, changesWindows),
  defineByPattern('bcdedit schtasks', /\/(?:delete|deletevalue|set|create)\b/i, changesWindows),
  defineByPattern('sc net', /^(?:delete|stop|config)\b|\/(?:add|delete)\b/i, changesWindows),
  defineByPattern('netsh', /\b(?:off|disable|reset|delete)\b/i, changesWindows),
  defineByPattern('wevtutil cipher', /^(?:cl|clear-log|\/w)\b/i, changesWindows),
  defineByPattern('robocopy', /\/(?:mir|purge)\b/i, changesWindows),
  defineByPattern('icacls', /\/(?:grant|deny|reset|setowner|remove)\b/i, raisesPrivilege),
  defineByPattern('takeown runas', /^/, raisesPrivilege),
  defineByPattern(
    `set-executionpolicy set-mppreference add-mppreference remove-itemproperty remove-localuser
      remove-aduser remove-service remove-vm clear-eventlog disable-bitlocker`,
    /^/,
    changesWindows,
  ),
];
