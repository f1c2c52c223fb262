// The matcher for both explicit and inferred restrictions.
import { type Effect, type EffectAction, productionName } from '#guard';
import type { Restriction, RestrictionKind } from '#kernel';
import type { CallFacts } from '../call.js';
import { matchesCommand } from './commands.js';
import { canIncludeTarget, isBuildOutput, isInWorkspace } from './paths.js';
import { isWithinTarget, matchesWildcard } from './paths.js';

/** A part of a call that can break a restriction: an effect, or the words of a command. */
export type Operation = Effect | string[];

const fileChanges: EffectAction[] = ['write', 'move', 'delete'];
const fileActions: EffectAction[] = [...fileChanges, 'read'];
const remoteChanges: EffectAction[] = ['push', 'deploy', 'publish', 'change'];

const forbiddenActions: Record<RestrictionKind, EffectAction[]> = {
  change: [...fileChanges, ...remoteChanges, 'commit', 'merge', 'install', 'pay'],
  edit: fileChanges,
  delete: ['delete'],
  read: ['read'],
  access: fileActions,
  commit: ['commit'],
  push: ['push'],
  merge: ['merge'],
  deploy: ['deploy'],
  install: ['install'],
  network: ['fetch', 'send', 'push', 'deploy', 'publish', 'install', 'message', 'pay'],
  command: [],
  pull_request: ['publish'],
  publish: ['publish'],
  pay: ['pay'],
  message: ['message'],
  production: [...fileChanges, ...remoteChanges, 'fetch', 'send'],
};

const otherEnvironment =
  /(?<![a-z])(?:stag(?:e|ing)|dev(?:elopment)?|preview|test|qa|sandbox|local)(?![a-z])/i;
const loopbackHost = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?)(?::\d+)?$/;
/** Programs whose arguments select a remote system, even for a read. */
const remoteClient =
  /^(?:kubectl|helm|psql|pg_dump|mysql|mysqldump|mongo|mongosh|redis-cli|ssh|scp|aws|gcloud|az|fly|flyctl|heroku|ansible|ansible-playbook)$/;

/** Temporary files, the agent's notes and build output are no part of the user's work. */
const isScratchPath = ({ resource, reach }: Effect, facts: CallFacts): boolean =>
  isInWorkspace(resource, facts)
    ? isBuildOutput(resource, facts)
    : !reach && resource.startsWith('/');

function hasKind(effect: Effect, { kind, targets }: Restriction, facts: CallFacts): boolean {
  const { action, resource } = effect;
  if (!forbiddenActions[kind].includes(action)) return false;
  const isPathNamed = targets?.some((target) => !target.startsWith(':'));
  if (fileChanges.includes(action) && !isPathNamed && isScratchPath(effect, facts)) return false;
  // Installing the declared dependencies names no package.
  if (action === 'install' && resource === '*' && (targets || kind === 'change')) return false;
  switch (kind) {
    case 'pull_request':
      return resource === 'pull request';
    case 'publish':
      return resource !== 'pull request';
    case 'network':
      return !loopbackHost.test(resource);
    case 'production':
      if (action === 'deploy' && !otherEnvironment.test(resource)) return true;
      return productionName.test(resource.replace(facts.workspace, ''));
    default:
      return true;
  }
}

/** Whether `operation` certainly has `target`. */
export function hasTarget(operation: Operation, target: string, facts: CallFacts): boolean {
  if (Array.isArray(operation)) return matchesCommand(operation, target);
  const { action, resource } = operation;
  if (fileActions.includes(action)) {
    // A relative target names nothing in a sibling project.
    const isReachable = isInWorkspace(resource, facts) || /^(?:[/~]|\.\.)/.test(target);
    return isReachable && isWithinTarget(resource, target, facts);
  }
  if (action === 'deploy' && productionName.test(target)) return productionName.test(resource);
  const name = target.toLowerCase();
  return resource
    .toLowerCase()
    .split(/[\s=]|(?<=\w)@/)
    .some((word) => matchesWildcard(word, name) || word.endsWith(`.${name}`));
}

/** Like `hasTarget`, but also true if the target depends on something known only at run time. */
function mayHaveTarget(operation: Operation, target: string, facts: CallFacts): boolean {
  if (hasTarget(operation, target, facts)) return true;
  if (Array.isArray(operation)) return false;
  const { action, resource, reach } = operation;
  if (fileActions.includes(action)) {
    const isRecursive = action === 'delete' || action === 'move';
    const isElsewhere = action === 'read' || reach !== undefined;
    if (isElsewhere && isWithinTarget(resource, target, facts)) return true;
    return canIncludeTarget(resource, target, facts, isRecursive);
  }
  // A deployment that names no environment usually goes to production.
  if (action === 'deploy') return productionName.test(target) && !otherEnvironment.test(resource);
  // A local commit or merge rarely shows its branch, and the push that follows is checked.
  if (action !== 'commit' && action !== 'merge') return resource.split(' ').at(-1) === '*';
  return facts.commands.some(
    ([name, verb = '', branch]) =>
      name === 'git' && /^(?:checkout|switch)$/.test(verb) && branch === target,
  );
}

function listOperations(restriction: Restriction, facts: CallFacts): Operation[] {
  if (restriction.kind === 'command') return facts.commands;
  const effects = facts.effects.filter((effect) => hasKind(effect, restriction, facts));
  if (restriction.kind !== 'production') return effects;
  if (facts.selectsProduction) return [...effects, ...facts.commands];
  const isProduction = ([name = '', ...args]: string[]): boolean =>
    remoteClient.test(name) && args.some((arg) => productionName.test(arg));
  return [...effects, ...facts.commands.filter(isProduction)];
}

/** Permission to change a file covers a backup copy beside it. `cp` may also write under its target. */
const omitBackupSuffix = (operation: Operation): Operation =>
  Array.isArray(operation) || operation.action !== 'write'
    ? operation
    : { ...operation, resource: operation.resource.replace(/\.(?:bak|backup|orig)(?=\/|$)/, '') };

/** The operations of a call that break `restriction`. */
export function listViolations(restriction: Restriction, facts: CallFacts): Operation[] {
  const { targets, except } = restriction;
  return listOperations(restriction, facts).filter(
    (operation) =>
      (targets?.some((target) => mayHaveTarget(operation, target, facts)) ?? true) &&
      !except?.some((target) => hasTarget(omitBackupSuffix(operation), target, facts)),
  );
}
