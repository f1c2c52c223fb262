import { getQuestionKey, Guard, isSecret } from '#guard';

export const workspace = '/home/dev/app';
const guard = new Guard();

/** Answers a workspace question from `files`: relative path to text, or to `{ target }`. */
function answerQuestion(files, { kind, path }) {
  const entries = Object.entries(files).map(([name, value]) => [`${workspace}/${name}`, value]);
  const descendants = entries.map(([name]) => name).filter((name) => name.startsWith(`${path}/`));
  const link = entries.find(([name, value]) => value.target && `${path}/`.startsWith(`${name}/`));
  const realPath = link ? link[1].target + path.slice(link[0].length) : path;
  const text = entries.find(([name]) => name === realPath)?.[1];
  if (kind === 'realPath') return link && realPath;
  if (kind === 'manifests') return descendants.filter((name) => name.endsWith('/package.json'));
  if (kind === 'secretFiles') return descendants.filter(isSecret);
  if (kind === 'descendants') return { paths: descendants, isComplete: true };
  if (kind === 'directory') {
    const names = descendants.map((name) => name.slice(path.length + 1).split('/')[0]);
    return { names, isComplete: true };
  }
  if (kind !== 'file') return undefined;
  if (text !== undefined) return { type: 'file', realPath, modifiedAt: 500, text };
  return { type: descendants.length > 0 ? 'directory' : 'missing', realPath };
}

/** Classifies `command` in a workspace that holds `files`. `values` are further answers. */
export function classifyOnDisk(files, command: string, values = {}) {
  for (;;) {
    const result = guard.call('Bash', { command }, { cwd: workspace }, { values });
    const open = result.questions.filter((question) => !(getQuestionKey(question) in values));
    if (open.length === 0) return result;
    for (const question of open) values[getQuestionKey(question)] = answerQuestion(files, question);
  }
}
