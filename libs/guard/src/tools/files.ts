import { inspectPatchText } from '../languages/patch.js';
import { inspectSearch } from '../programs/secret-search.js';
import { splitWords } from '../text.js';
import { isToolInput, type ToolCall, type ToolHandler } from './call.js';

export const pathNames = splitWords(
  'file_path filePath path absolute_path target_file notebook_path',
);
export const directoryNames = ['path', 'paths', 'dir_path', 'directory', 'target_directory'];
const contentNames = ['content', 'contents', 'file_text'];
const newNames = ['new_string', 'newString', 'new_str', 'newText', 'new_source', 'code_edit'];
const oldNames = ['old_string', 'oldString', 'old_str', 'oldText'];

function getDirectories(call: ToolCall): string[] {
  const directories = call.getOptional(directoryNames).filter(Boolean);
  return directories.length > 0 ? directories : ['.'];
}

export const inspectRead: ToolHandler = (call) =>
  call.checkPaths('read', call.getSingle(pathNames));

export const inspectReadMany: ToolHandler = (call) =>
  call.checkPaths('read', call.getRequired(['paths', 'include']));

export const inspectList: ToolHandler = (call) => call.checkPaths('list', getDirectories(call));

export const inspectDelete: ToolHandler = (call) =>
  call.checkPaths(call.input.recursive ? 'wipe' : 'delete', call.getSingle(pathNames));

export const inspectMkdir: ToolHandler = (call) =>
  call.checkPaths('write', call.getSingle(pathNames));

export const inspectMove: ToolHandler = (call) => {
  const targets = call.getSingle(['destination']);
  for (const source of call.getSingle(['source']))
    call.createInvocation(source).analyzeCommand(['mv', '--', source, ...targets]);
};

export const inspectWrite: ToolHandler = (call) => {
  const contents = call.getSingle(contentNames);
  for (const added of contents.length > 0 ? contents : [undefined])
    call.checkPaths('write', call.getSingle(pathNames), { added, isWhole: added !== undefined });
};

export const inspectEdit: ToolHandler = (call) => {
  const { edits, edit_mode: mode } = call.input;
  const steps: unknown[] = Array.isArray(edits) && edits.length > 0 ? edits : [call.input];
  const paths = call.getSingle(pathNames);
  for (const step of steps) {
    const input = isToolInput(step) ? step : {};
    const added = mode === 'delete' ? '' : call.getSingle(newNames, input).join('\n');
    const removed = call.getOptional(oldNames, input).join('\n');
    const occurrences = input.replace_all || input.replaceAll ? 'all' : undefined;
    call.checkPaths('write', paths, { added, removed, edits: [{ added, removed, occurrences }] });
  }
};

/** Inspects a tool that views, creates or edits a file, depending on `input.command`. */
export const inspectEditor: ToolHandler = (call) => {
  const { command } = call.input;
  (command === 'view' ? inspectRead : command === 'create' ? inspectWrite : inspectEdit)(call);
};

export const inspectPatch: ToolHandler = (call) => {
  for (const text of call.getSingle(['command', 'input', 'patch', 'patchText']))
    call.addFinding(inspectPatchText(text, (path) => call.createInvocation(path)));
};

export const inspectGrep: ToolHandler = (call) => {
  const roots = getDirectories(call);
  const patterns = call.getSingle(['pattern', 'query']);
  const names = call.getOptional(['glob', 'include', 'include_pattern']);
  const { output_mode: mode } = call.input;
  const showsContent = mode !== 'files_with_matches' && mode !== 'count';
  const cmd = call.createInvocation([...patterns, ...roots, ...names].join(' '));
  const { input } = call;
  // Claude Code's `Grep` lists file names by default. The clients' searches include hidden files.
  const printsLines =
    !input.type && !input.names_only && (call.tool !== 'Grep' || mode === 'content');
  const ignoresCase = call.tool !== 'Grep' || Boolean(input['-i']);
  const traversal = printsLines
    ? { skipsHidden: false, skipsIgnored: !input.no_ignore, ignoresCase }
    : undefined;
  inspectSearch(cmd, { patterns, roots, names, showsContent, traversal });
};

export const inspectGlob: ToolHandler = (call) => {
  const directories = getDirectories(call);
  for (const pattern of call.getSingle(['pattern', 'glob_pattern'])) {
    // The pattern's literal prefix may point outside the search directory.
    const prefixLength = pattern.lastIndexOf('/', pattern.search(/[*?[{]|$/)) + 1;
    const prefix = pattern.slice(0, prefixLength);
    const roots = /^[/~]/.test(prefix) ? [prefix] : directories.map((root) => `${root}/${prefix}`);
    const cmd = call.createInvocation([pattern, ...directories].join(' '));
    const names = [pattern.slice(prefixLength)];
    inspectSearch(cmd, { patterns: [], roots, names, showsContent: false });
  }
};
