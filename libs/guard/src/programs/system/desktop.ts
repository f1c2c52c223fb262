import { defineProgram, type Invocation, type Program } from '../../program.js';
import { define, queries, type Rule, runsDownload } from '../../rule.js';
import { ParsedArguments } from '../../shell/options.js';
import { DOWNLOAD } from '../../text.js';
import { adjustsSystem } from './information.js';
import { standingTargetCase, stopsProcess } from './processes.js';

const usesDesktop = define.unknown(
  'desktop',
  'It uses an application, a terminal or the clipboard.',
);

const tmuxExecVerbs =
  /^(?:new|new-session|neww|new-window|splitw|split-window|respawn-pane|respawn-window|run|run-shell|popup|display-popup|pipe-pane)$/;

function inspectTmux(cmd: Invocation): void {
  const [verb = '', ...rest] = cmd.operands;
  const nextIndex = rest.indexOf(';');
  const commandArgs = nextIndex === -1 ? rest : rest.slice(0, nextIndex);
  if (nextIndex !== -1) {
    cmd.analyzeCommand(['tmux', ...rest.slice(nextIndex + 1)]);
    cmd.addFinding(usesDesktop);
  }
  const isSendKeys = /^send(?:-keys)?$/.test(verb);
  const valueFlags = isSendKeys ? '-t -N' : '-t -s -n -c -e -x -y -F -l -p';
  const options = new ParsedArguments(commandArgs, { valueFlags, stopsAtOperand: true });
  const { operands } = options;
  if (isSendKeys) {
    const keys = operands.map((key) => (/^(?:Enter|C-[a-z])$/.test(key) ? '\n' : key));
    cmd.analyzeScript(keys.map((key) => (key === 'Space' ? ' ' : key)).join(''));
  } else if (tmuxExecVerbs.test(verb)) {
    cmd.enterProcess(options.getValue('-c'));
    if (operands.length === 1) cmd.analyzeScript(operands[0]!);
    else cmd.analyzeCommand(operands);
  }
  cmd.analyzeScriptOptions('-c');
}

function inspectScreen(cmd: Invocation): Rule {
  const [verb, ...rest] = cmd.operands;
  if (!cmd.hasOption('-X')) cmd.analyzeCommand(cmd.operands);
  else if (verb === 'stuff') cmd.analyzeScript(rest.join(' ').replace(/\\[nr]|\^M|\r/g, '\n'));
  else if (verb === 'exec' || verb === 'screen') cmd.analyzeCommand(rest);
  return usesDesktop;
}

export const desktop: Program[] = [
  {
    names: 'tmux',
    valueFlags: '-L -S -f -c',
    stopsAtOperand: true,
    inspect: inspectTmux,
    cases: [
      {
        rule: queries,
        words: 'ls|list-sessions|list-windows|list-panes|has-session|capture-pane',
        when: ({ args }) => !args.some((arg) => arg.includes('#(')),
      },
      { ...standingTargetCase, words: 'kill-session|kill-window|kill-pane' },
      { rule: stopsProcess, words: 'kill-server|kill-session|kill-window|kill-pane' },
    ],
    fallback: usesDesktop,
  },
  {
    names: 'screen',
    valueFlags: '-S -p -c -t -T -h',
    stopsAtOperand: true,
    inspect: inspectScreen,
  },
  {
    names: 'open xdg-open',
    inspect(cmd) {
      const executables = cmd.operands.filter((path) => /\.(?:sh|command|app|pkg)$/.test(path));
      const isDownloaded = executables.some((path) => cmd.findContent(path)?.includes(DOWNLOAD));
      return isDownloaded ? runsDownload : usesDesktop;
    },
  },
  { names: 'pbcopy pbpaste wl-copy wl-paste xsel say notify-send', fallback: usesDesktop },
  {
    names: 'xclip',
    hasWordOptions: true,
    valueFlags: '-selection -sel -t',
    operands: 'read',
    fallback: usesDesktop,
  },
  defineProgram('defaults gsettings', { fallback: adjustsSystem }, [
    { rule: queries, words: 'read|read-type|domains|find|get' },
  ]),
];
