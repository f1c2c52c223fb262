import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { escapeInvisible } from '#common/text';
import type { RestrictionRequest, RestrictionView } from '#contract';
import { resolveProjectContext } from '#integrations/hooks';
import { formatList, type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { restrictionCommands } from './subcommands.js';

interface RestrictOptions extends OutputOptions {
  scope?: string;
  agent?: string;
  session?: string;
  except?: string[];
  reason?: string;
}

function formatRestrictions(restrictions: RestrictionView[]): string {
  if (restrictions.length === 0) return 'There is no restriction.';
  return formatList(restrictions, ['ID', 'SCOPE', 'AGENT', 'BY', 'RESTRICTION'], (restriction) => {
    const { id, scope, agent_id, by, sentence } = restriction;
    return [id, scope ?? '(session)', agent_id ?? '(all)', by ?? '(prompt)', sentence];
  });
}

/** Makes `path` relative to the repository's root, so that it holds in every worktree. */
function toWorkspacePath(path: string): string {
  if (/^(?:[:~]|\*[^/]*$|\*\*\/)/.test(path)) return path;
  const relativePath = relative(resolveProjectContext(process.cwd()).workspace, path);
  return /^\.\.(?:\/|$)/.test(relativePath) ? resolve(path) : `./${relativePath}`;
}

function buildTargets(command: Command): Pick<RestrictionRequest, 'targets' | 'except'> {
  const name = command.name();
  if (name === 'no-test-edits') return { targets: [':tests'] };
  const { scope, except } = command.opts<RestrictOptions>();
  // With --scope, the current directory is unrelated to the repository.
  const isLocalPath = restrictionCommands[name]![1].includes('paths') && scope === undefined;
  const convert = (values: string[] = []): string[] | undefined =>
    values.length === 0 ? undefined : isLocalPath ? values.map(toWorkspacePath) : values;
  if (name === 'only') return { except: convert(command.args) };
  return { targets: convert(command.args), except: convert(except) };
}

export const addRestriction = withService(async ({ restrictions }, ...args: unknown[]) => {
  const command = args.at(-1) as Command;
  const options = command.opts<RestrictOptions>();
  const { scope = resolveProjectContext(process.cwd()).scope, agent: agent_id, reason } = options;
  const [kind] = restrictionCommands[command.name()]!;
  const added = await restrictions.add({ kind, ...buildTargets(command), scope, agent_id, reason });
  printResult(options, added, () => formatRestrictions([added]));
});

export const listRestrictions = withService(async ({ restrictions }, options: RestrictOptions) => {
  const { agent: agent_id, session: session_id } = options;
  const scope = options.scope ?? (session_id && resolveProjectContext(process.cwd()).scope);
  printResult(
    options,
    await restrictions.list({ scope, agent_id, session_id }),
    formatRestrictions,
  );
});

export const removeRestriction = withService(
  async ({ restrictions }, id: string, options: OutputOptions) =>
    printResult(options, await restrictions.remove(id), ({ scope, sentence }) =>
      escapeInvisible(`Removed from ${scope}: ${sentence}`),
    ),
);
