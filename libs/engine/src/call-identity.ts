import type { DecideRequest } from '#contract';

/** Display-only fields of a shell call. A model rewords them on each attempt. */
const displayOnlyFields = new Set(['description', 'justification', 'explanation', 'reason']);

const shellToolPattern =
  /^(?:bash|shell|powershell|run_shell_command|run_terminal_cmd|exec_command|shell_command)$/i;

/** The fields that a permit must match. For non-shell tools, `description` may be the payload. */
export function getCallIdentity(request: DecideRequest, scope: string): object {
  const { agent_id, cwd, tool, input, principal } = request;
  const fields = Object.entries(input ?? {}).filter(
    ([name]) => !(shellToolPattern.test(tool) && displayOnlyFields.has(name)),
  );
  return [
    agent_id,
    scope,
    cwd ?? null,
    tool,
    Object.fromEntries(fields),
    ...(principal ? [principal] : []),
  ];
}
