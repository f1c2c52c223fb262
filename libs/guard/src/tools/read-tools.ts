// Clients' read tools. An application may define a `view` or `grep` that is not read-only.
import { splitWords } from '../text.js';
import type { ToolHandler } from './call.js';
import * as files from './files.js';
import { compileSignature } from './signature.js';

const sharedNames = 'offset limit description explanation';
const directoryNames = files.directoryNames.join(' ');
const ignoreNames = `ignore ignore_globs file_filtering_options respect_git_ignore
  respect_gemini_ignore no_ignore`;

/** Wraps `handler` so that a call with a parameter outside `parameterNames` is malformed. */
function restrictParameters(handler: ToolHandler, parameterNames: string): ToolHandler {
  const parameters = splitWords(`${parameterNames} ${sharedNames}`).map((name) => `${name}*?`);
  const matchesInput = compileSignature(parameters.join(' '));
  return (call) => {
    if (!matchesInput(call.input)) call.reportMalformed();
    handler(call);
  };
}

/** Each list is the union of the parameters that the supported clients declare. */
export const readToolHandlers: Record<string, ToolHandler> = {
  'Read read_file view view_image NotebookRead': restrictParameters(
    files.inspectRead,
    `${files.pathNames.join(' ')} pages allow_large cell_id start_line end_line startLine endLine
      view_range forceReadLargeFiles mode indentation detail environment_id should_read_entire_file
      start_line_one_indexed end_line_one_indexed_inclusive`,
  ),
  read_many_files: restrictParameters(
    files.inspectReadMany,
    `paths include exclude recursive useDefaultExcludes ${ignoreNames}`,
  ),
  'LS list list_dir list_directory': restrictParameters(
    files.inspectList,
    `${directoryNames} ${ignoreNames} depth`,
  ),
  'Grep rg grep_search grep_files search_file_content': restrictParameters(
    files.inspectGrep,
    `${directoryNames} ${ignoreNames} file_path pattern query glob type include include_pattern
      exclude_pattern output_mode -A -B -C -i -n -o context before after head_limit multiline
      case_sensitive fixed_strings names_only max_matches_per_file total_max_matches`,
  ),
  Glob: restrictParameters(
    files.inspectGlob,
    `${directoryNames} ${ignoreNames} pattern glob_pattern case_sensitive`,
  ),
};
