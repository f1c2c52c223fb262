import { isHighRiskClass } from '#kernel';
import { describeConnection, findHost } from '../effects/hosts.js';
import type { FileAction } from '../paths/access.js';
import type { TextEdit } from '../paths/hook-settings.js';
import { define, runsCode, runsDownload, uploads } from '../rule.js';
import type { Invocation } from '../shell/invocation.js';
import { DOWNLOAD, hasUnknown, indexByWord, propagateTaint, UNKNOWN } from '../text.js';
import { expressionLengthMax, type Language, SourceCode } from './source.js';
import { classifySql, deletesRows, dropsData } from './sql.js';

const opensShell = define.dangerous('code.remote-shell', 'Do not hand a shell to another machine.');

interface CodeCall {
  cmd: Invocation;
  source: SourceCode;
  language: Language;
  /** The full source text, including string literals. */
  text: string;
  receiver: string;
  args: string[];
}

type CallInspector = (call: CodeCall) => void;

/** A method of a path object acts on the receiver; a function acts on its first argument. */
function getCallPath({ source, receiver, args }: CodeCall): string {
  const isPath = /Path(?:name)?\b|~/.test(receiver) || source.variables.has(receiver);
  const receiverPath = isPath ? source.evaluateText(receiver) : UNKNOWN;
  const path = receiverPath === UNKNOWN && args[0] ? source.evaluateText(args[0]) : receiverPath;
  return path || UNKNOWN;
}

function checkPath(call: CodeCall, action: FileAction): void {
  // Any string literal may be the written text.
  const getEdits = (): TextEdit[] => [{ added: call.source.strings.join('\n') }];
  if (action === 'write') call.cmd.analysis.consumeBudget(call.source.strings.length / 8);
  const change = action === 'write' ? { added: call.text, edits: getEdits() } : undefined;
  call.cmd.checkAccess(action, getCallPath(call), change);
}

function checkTransfer(call: CodeCall, action: FileAction): void {
  checkPath(call, action);
  call.cmd.checkAccess('write', call.source.evaluateText(call.args.at(-1) ?? '') || UNKNOWN);
}

const checkRead: CallInspector = (call) => checkPath(call, 'read');
const checkWrite: CallInspector = (call) => checkPath(call, 'write');
const checkWipe: CallInspector = (call) => checkPath(call, 'wipe');
const checkMove: CallInspector = (call) => checkTransfer(call, 'move');
const checkCopy: CallInspector = (call) => checkTransfer(call, 'read');
const reportDrop: CallInspector = ({ cmd }) => cmd.addFinding(dropsData);
const reportDelete: CallInspector = ({ cmd }) => cmd.addFinding(deletesRows);

const inspectRemove: CallInspector = (call) => {
  const isRecursive = call.args.some((arg) => arg.includes('recursive'));
  checkPath(call, isRecursive ? 'wipe' : 'delete');
};

const inspectOpen: CallInspector = (call) => {
  const modes = call.args.map((arg) => call.source.evaluateText(arg.replace('mode=', '')));
  if (/^(?:>>?|<)$/.test(modes[1] ?? '')) call.args = call.args.slice(2);
  const isWrite = modes.some((mode) => /^(?:[wax][bt+]{0,2}|r\+|>>?)$/.test(mode));
  checkPath(call, isWrite ? 'write' : 'read');
};

const inspectSpawn: CallInspector = ({ cmd, source, args }) => {
  const positional = args.filter((arg) => !/^\s*(?:\w+\s*[=:]|\{)/.test(arg));
  const words = positional
    .flatMap((arg) => (/^\s*(?:\[|c\()/.test(arg) ? arg.split(',') : arg))
    .map((word) => source.evaluateText(word));
  const [first] = words;
  if (first === undefined) return;
  if (words.length === 1 || /\s/.test(first)) cmd.analyzeScript(first);
  else cmd.analyzeCommand(words);
};

const decodeOrDownload =
  /b(?:ase)?(?:16|32|64|85)_?decode|decode_?(?:base)?64|\b(?:atob|fromhex|unhexlify|decompress|gzinflate|urlopen|fetch|Net::HTTP|LWP)\b|requests\.get|['"](?:base64|hex)['"]|(?:file_get_contents|open)\(['"]http/;

const inspectEval: CallInspector = ({ cmd, source, language, text, args }) => {
  const code = source.evaluateText(args[0] ?? '');
  cmd.analysis.consumeBudget(text.length);
  if (hasUnknown(code) && (decodeOrDownload.test(text) || cmd.stdin?.includes(DOWNLOAD)))
    cmd.addFinding(runsDownload);
  else cmd.analysis.runNested(cmd.frame.matchedText, () => inspectCode(cmd, code, language));
};

const inspectQuery: CallInspector = ({ cmd, source, args }) => {
  const rule = classifySql(source.evaluateText(args[0]?.replace(/\btext\(/, '') ?? ''));
  if (isHighRiskClass(rule.class)) cmd.addFinding(rule);
};

const matchReceiver =
  (receivers: RegExp, inspector: CallInspector, fallback?: CallInspector): CallInspector =>
  (call) =>
    (receivers.test(call.receiver) ? inspector : fallback)?.(call);

const inspectExec: CallInspector = (call) => {
  const isDatabase = /db|conn|pdo|sql/i.test(call.receiver);
  if (isDatabase) return inspectQuery(call);
  const isPattern = /^\w*(?:re|regexp?|pattern)$/i.test(call.receiver);
  if (call.language === 'python') inspectEval(call);
  else if (!isPattern) inspectSpawn(call);
};

const findWebHost = (url: string): string | undefined =>
  /^https?:\/\//.test(url) ? findHost(url) : undefined;

const inspectUpload: CallInspector = ({ cmd, source, args: [url = '', ...rest] }) => {
  const host = findWebHost(source.evaluateText(url));
  if (!host) return;
  const hasFile = rest.some((arg) => /\b(?:open|readFileSync|environ)\b/.test(arg));
  const rule = hasFile && !cmd.analysis.settings.isTrustedHost(host) ? uploads : runsCode;
  cmd.addFinding(cmd.addEffects(describeConnection('send', host), rule));
};

const inspectFetch: CallInspector = ({ cmd, source, args: [url = '', ...rest] }) => {
  const host = findWebHost(source.evaluateText(url));
  const action = rest.some((arg) => /\b(?:body|data|method)\b/.test(arg)) ? 'send' : 'fetch';
  if (host) cmd.addFinding(cmd.addEffects(describeConnection(action, host), runsCode));
};

const inspectors = indexByWord<CallInspector>({
  'rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure': checkWipe,
  'rimraf rimrafSync emptyDirSync': checkWipe,
  'unlink unlinkSync rm rmSync rm_f rmdir rmdirSync removeSync removedirs': inspectRemove,
  remove: matchReceiver(/^(?:os|Deno|fse?|file|FileUtils|__import__\(.*)$/, inspectRemove),
  delete: matchReceiver(
    /^File$/,
    inspectRemove,
    matchReceiver(/\.objects\b|\bquery\(/, reportDelete),
  ),
  'open openSync fopen': inspectOpen,
  'read_text read_bytes readFile readFileSync readTextFile readTextFileSync': checkRead,
  'createReadStream file_get_contents readfile readLines dotenv_values': checkRead,
  'read readlines': matchReceiver(/^(?:File|IO)$/, checkRead),
  'write_text write_bytes writeFile writeFileSync appendFile appendFileSync': checkWrite,
  'writeTextFile writeTextFileSync createWriteStream file_put_contents truncateSync': checkWrite,
  write: matchReceiver(/^(?:File|IO|Bun)$/, checkWrite),
  truncate: matchReceiver(/^(?:os|fs|File)$/, checkWrite, matchReceiver(/^[A-Z]/, reportDrop)),
  'chmod chmodSync chown chownSync': (call) => checkPath(call, 'permit'),
  renameSync: checkMove,
  'rename move mv': matchReceiver(/^(?:os|fs|shutil|File|FileUtils|)$/, checkMove),
  'copyfile copy2 copytree copyFileSync cpSync': checkCopy,
  'copy cp': matchReceiver(/^(?:shutil|fs|FileUtils)$/, checkCopy),
  'system system2 popen Popen check_call check_output getoutput getstatusoutput': inspectSpawn,
  'execSync execFile execFileSync spawn spawnSync shell_exec passthru proc_open': inspectSpawn,
  'run call': matchReceiver(/^(?:subprocess|sp|__import__\(.*|)$/, inspectSpawn, inspectQuery),
  script: inspectSpawn,
  exec: inspectExec,
  execute: matchReceiver(/^os$/, inspectSpawn, inspectQuery),
  'executescript query prepare statement raw $executeRawUnsafe': inspectQuery,
  'eval Function runInThisContext instance_eval loadstring': inspectEval,
  'drop_all dropDatabase drop_database drop_collection drop_table dropIfExists': reportDrop,
  'flushall flushdb flushAll flushDb delete_bucket delete_table': reportDrop,
  'delete_all destroy_all deleteMany delete_many delete_objects': reportDelete,
  'post put': inspectUpload,
  'fetch urlopen Request': inspectFetch,
});

/** Inspects source code. The class is at least `unknown`; findings can only raise it. */
export function inspectCode(cmd: Invocation, text: string, language: Language): void {
  cmd.addFinding(text.includes(DOWNLOAD) ? runsDownload : runsCode);
  cmd.analysis.consumeBudget(text.length * 2);
  cmd.analysis.files.hasUnknownCode ||= hasUnknown(text);
  const source = new SourceCode(text, language);
  const { code } = source;
  if (/socket|sockopen/i.test(code) && /\bdup2\b|\bpty\.spawn|\/bin\/(?:ba)?sh -i/.test(text))
    cmd.addFinding(opensShell);

  for (const match of code.matchAll(/(?<![\w$§])([a-z_$][\w$]*)( ?=(?![=~>])| in | of )?/gi)) {
    const [matchedText, name = '', bindingOperator] = match;
    const end = match.index + matchedText.length;
    const inspector = inspectors.get(name);
    if (bindingOperator) {
      const [expression = ''] = source.parseArguments(end);
      const value = source.evaluateText(expression.replace(/:[^]*/, ''));
      cmd.analysis.consumeBudget(expression.length + value.length);
      source.variables.set(name, value || UNKNOWN);
    } else if (inspector && isCall(code, end, language)) {
      const [receiver, args] = [source.parseReceiver(match.index), source.parseArguments(end)];
      cmd.analysis.consumeBudget(expressionLengthMax * 2);
      inspector({ cmd, source, language, text, receiver, args });
    }
  }
  cmd.stdout = decodeOrDownload.test(text) ? DOWNLOAD : propagateTaint(cmd.stdin);
}

function isCall(code: string, end: number, language: Language): boolean {
  const next = code.slice(end, end + 2);
  if (/^ ?\(/.test(next) || language === 'ruby') return true;
  return language !== 'python' && language !== 'javascript' && /^ ?[§$~]|^ g/.test(next);
}
