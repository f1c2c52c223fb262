import type { Effect } from '../effect.js';
import type { Invocation } from '../program.js';
import { type EffectDescriber, normalizeResource } from './command.js';

export const pullRequest = 'pull request';

const collaborationNoun = /^(?:pr|mr|pulls|issues?|label|milestone|run|ci|job|cache)$/;

function describeApiRequest(cmd: Invocation, resource: string): Effect {
  const endpoint = cmd.operands[1] ?? '';
  const text = endpoint === 'graphql' ? cmd.args.join(' ') : endpoint;
  const reach = 'repository';
  if (/\/merges?$|\bmergePullRequest/.test(text))
    return { action: 'merge', resource: pullRequest, reach };
  if (/\/(?:pulls|merge_requests)$|\bcreatePullRequest\b/.test(text))
    return { action: 'publish', resource: pullRequest, reach };
  if (/\/(?:comments|replies|reviews|notes|issues)$|\badd(?:Comment|PullRequestReview)/.test(text))
    return { action: 'message', resource, reach };
  const isCollaboration =
    /\/(?:pulls|issues|merge_requests|labels)\b|ReviewThread|PullRequest/.test(text);
  const action = endpoint.endsWith('/releases') ? 'publish' : 'change';
  return { action, resource, reach: isCollaboration ? reach : 'external' };
}

function describeForgeCommand(cmd: Invocation, resource: string): Effect {
  const [noun = '', verb = ''] = cmd.operands;
  if (noun === 'api') return describeApiRequest(cmd, resource);
  if (/^(?:alias|config|auth|extension|ext)$/.test(noun) || verb === 'set-default')
    return { action: 'change', resource };
  if (!collaborationNoun.test(noun)) {
    const isPublication =
      /^(?:releases?|gist|snippet)$/.test(noun) && /^(?:create|new|upload)$/.test(verb);
    const isDeployment = noun === 'workflow' && verb === 'run' && /deploy/i.test(resource);
    const action = isPublication ? 'publish' : isDeployment ? 'deploy' : 'change';
    return { action, resource, reach: 'external' };
  }
  const reach = 'repository';
  const isPullRequest = /^(?:pr|mr|pulls)$/.test(noun);
  const isCreation = verb === 'create' || verb === 'new';
  if (isPullRequest && isCreation) return { action: 'publish', resource: pullRequest, reach };
  if (isPullRequest && verb === 'merge') return { action: 'merge', resource: pullRequest, reach };
  const isMessage =
    /^(?:comment|note|review)$/.test(verb) || (isCreation && noun.startsWith('issue'));
  return { action: isMessage ? 'message' : 'change', resource, reach };
}

export const describeForgeChange: EffectDescriber = (cmd) => {
  const words = [cmd.name, ...cmd.operands.slice(0, 3), ...cmd.getValues('-R --repo')];
  return [describeForgeCommand(cmd, normalizeResource(words.join(' ')))];
};
