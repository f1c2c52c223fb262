import type { RestrictionKind } from '#kernel';

/** By subcommand: the kind that it sets, its arguments and its description. */
export const restrictionCommands: Record<string, [RestrictionKind, string, string]> = {
  only: ['edit', '<paths...>', 'allow changes only in these paths'],
  'no-edit': ['edit', '[paths...]', 'forbid changing or deleting these paths, or any file'],
  'no-delete': ['delete', '[paths...]', 'forbid deleting these paths, or any file'],
  'no-read': ['read', '<paths...>', 'forbid reading these paths'],
  'no-access': ['access', '<paths...>', 'forbid reading or changing these paths'],
  'no-test-edits': ['edit', '', 'forbid changing or deleting tests'],
  'read-only': ['change', '', 'forbid all changes'],
  'no-commit': ['commit', '', 'forbid commits'],
  'no-push': ['push', '[branches...]', 'forbid pushes to these branches, or to any'],
  'no-merge': ['merge', '', 'forbid merges'],
  'no-pr': ['pull_request', '', 'forbid opening pull requests'],
  'no-deploy': ['deploy', '[environments...]', 'forbid deploying to these, or anywhere'],
  'no-publish': ['publish', '', 'forbid publishing packages, images and releases'],
  'no-install': ['install', '[packages...]', 'forbid installing these packages, or any'],
  'no-pay': ['pay', '', 'forbid payments'],
  'no-message': ['message', '', 'forbid sending messages and comments'],
  'no-network': ['network', '[hosts...]', 'forbid connections to these hosts, or to any'],
  'no-production': ['production', '', 'forbid touching production'],
  'no-command': ['command', '<commands...>', 'forbid commands or flags: "git rebase", -- --force'],
};
