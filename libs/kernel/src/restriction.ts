/** Stored in events, so every later release must accept them all. */
export const restrictionKinds = [
  // Any change: to files, to the repository or to an outside system.
  'change',
  // The targets are paths. `edit` includes deletion, and `access` includes reading too.
  'edit',
  'delete',
  'read',
  'access',
  // The targets are branches, environments, packages or hosts.
  'commit',
  'push',
  'merge',
  'deploy',
  'install',
  'network',
  // The targets are commands or flags, such as `git rebase` or `--no-verify`.
  'command',
  // No targets.
  'pull_request',
  'publish',
  'pay',
  'message',
  'production',
] as const;
export type RestrictionKind = (typeof restrictionKinds)[number];

/** Names for sets of files, which a restriction can use in place of a path. */
export const pathClasses = [
  ':tests',
  ':code',
  ':source',
  ':docs',
  ':ci',
  ':config',
  ':lockfiles',
  ':secrets',
] as const;
export type PathClass = (typeof pathClasses)[number];

/** What an agent must not do. */
export interface Restriction {
  kind: RestrictionKind;
  /** If omitted, every target is forbidden. */
  targets?: string[];
  /** Targets that stay permitted. */
  except?: string[];
}

/** The verb phrase without targets, and the one that targets follow. */
const phrases: Record<RestrictionKind, [untargeted: string, targeted?: string]> = {
  change: ['change anything'],
  edit: ['change any file', 'change'],
  delete: ['delete any file', 'delete'],
  read: ['read any file', 'read'],
  access: ['read or change any file', 'read or change'],
  commit: ['commit', 'commit to'],
  push: ['push', 'push to'],
  merge: ['merge', 'merge into'],
  deploy: ['deploy', 'deploy to'],
  install: ['install packages', 'install'],
  network: ['use the network', 'connect to'],
  command: ['run any command', 'use'],
  pull_request: ['open a pull request'],
  publish: ['publish'],
  pay: ['make a payment'],
  message: ['send a message'],
  production: ['touch production'],
};

export function describeRestriction({ kind, targets, except }: Restriction): string {
  const [untargeted, targeted] = phrases[kind];
  const phrase = targets ? `${targeted} ${targets.join(' or ')}` : untargeted;
  return `Do not ${phrase}${except ? `, except ${except.join(' and ')}` : ''}.`;
}
