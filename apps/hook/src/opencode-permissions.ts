import type { CallResult } from '#integrations/hooks';

type Action = string | Record<string, string>;

export interface OpenCodeConfig {
  permission?: Action | Record<string, Action>;
  agent?: Record<string, OpenCodeConfig | undefined>;
}

export interface PermissionEventProperties {
  id?: string;
  tool?: { callID: string };
  requestID?: string;
  reply?: string;
}

const editTools = new Set(['write', 'apply_patch', 'multiedit']);
const feedbackPrefix = 'with the following feedback: ';

/** With these arguments, the client itself answers every permission request. */
const unattendedArguments = new Set(['run', '--auto', '--yolo', '--dangerously-skip-permissions']);

function hasAskRule({ permission = {}, agent = {} }: OpenCodeConfig, name: string): boolean {
  const rules = typeof permission === 'string' ? { '*': permission } : permission;
  return (
    Object.entries(rules).some(
      ([key, action]) =>
        (key === name || (key.endsWith('*') && name.startsWith(key.slice(0, -1)))) &&
        JSON.stringify(action).includes('"ask"'),
    ) || Object.values(agent).some((config = {}) => hasAskRule(config, name))
  );
}

/** Tracks OpenCode's permission rules and the replies to its prompts. */
export class OpenCodePermissions {
  config: OpenCodeConfig | undefined;
  private readonly callIdsByRequest = new Map<string | undefined, string | undefined>();
  private readonly rejectedCallIds = new Set<string | undefined>();

  /** OpenCode runs a tool without a prompt unless a rule says `ask`. */
  isAttended(tool: string): boolean | undefined {
    if (process.argv.some((argument) => unattendedArguments.has(argument))) return false;
    return this.config && hasAskRule(this.config, editTools.has(tool) ? 'edit' : tool);
  }

  handleEvent(type: string, { id, tool, requestID, reply }: PermissionEventProperties): void {
    if (type === 'permission.asked') this.callIdsByRequest.set(id, tool?.callID);
    if (type !== 'permission.replied') return;
    if (reply === 'reject') this.rejectedCallIds.add(this.callIdsByRequest.get(requestID));
    this.callIdsByRequest.delete(requestID);
  }

  /** The result of a call that threw `error`. Undefined if it must not be reported. */
  toErrorResult(tool: string, callId: string, error: string): CallResult | undefined {
    if (this.rejectedCallIds.delete(callId))
      return { outcome: 'blocked', feedback: error.split(feedbackPrefix)[1] };
    if (!error.startsWith('Standing ')) return { outcome: 'failed', result: error };
    // On an attended call, `blocked` means that the user rejected it.
    return this.isAttended(tool) ? undefined : { outcome: 'blocked' };
  }
}
