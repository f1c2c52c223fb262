import { indexByWord, UNKNOWN } from '../text.js';
import { describeExternalChange, type EffectDescriber, formatCommand } from './command.js';
import { describeForgeChange } from './forges.js';
import * as git from './git.js';
import { describeConnection, findHost } from './hosts.js';
import * as packages from './packages.js';
import * as services from './services.js';

const mailProgram = /^(?:mailx?|sendmail|mutt|msmtp|swaks|send-email)$/;

/** For a program that does not report its own destination. */
const describeTransfer: EffectDescriber = (cmd) => {
  if (/^(?:gh|glab|tea)$/.test(cmd.name))
    return [
      ...describeForgeChange(cmd),
      ...describeConnection('send', cmd.name === 'gh' ? 'github.com' : UNKNOWN),
    ];
  if (mailProgram.test(cmd.name))
    return [{ action: 'message', resource: formatCommand(cmd), reach: 'external' }];
  return describeConnection('send', cmd.operands.map(findHost).findLast(Boolean) ?? UNKNOWN);
};

/** The default effects of a finding, by rule id. */
export const describersByRuleId = indexByWord<EffectDescriber>({
  'git.push git.force-push git.force-with-lease git.delete-remote': git.describePush,
  'git.local git.remove-tree': git.describeRepositoryChange,
  'git.discard': git.describeDiscard,
  'git.delete-ref': git.describeRefDeletion,
  'git.configure': git.describeGitSetting,
  'forge.change forge.override': describeForgeChange,
  'package.install package.source': packages.describeInstall,
  'package.global': packages.describeGlobalChange,
  'package.publish': packages.describePackageRelease,
  'task.ship': packages.describeShippingTask,
  'unrecognised runs-code': packages.describeUnknownProgram,
  'container.publish': services.describeImageRelease,
  'hosting.production infrastructure.auto-approve': services.describeDeployment,
  [`resource.change resource.delete resource.credential container.remove kubernetes.delete
    kubernetes.take-down infrastructure.destroy infrastructure.state`]:
    services.describeServiceChange,
  [`database.change database.drop database.delete database.update-all database.host-access
    migration.apply migration.reset migration.roll-back`]: services.describeDatabaseChange,
  'upload network.send network.secret network.delete network.mirror': describeTransfer,
  [`forge.delete forge.expose network.expose package.withdraw package.remove-system system.service
    system.stop-service system.power system.adjust system.reconfigure system.erase-logs
    system.schedule system.accounts system.firewall keys.remove disk.change disk.destroy disk.wipe
    backup.destroy windows.system`]: describeExternalChange,
});
