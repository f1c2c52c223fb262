import type { Effect } from '../effect.js';
import type { Invocation } from '../program.js';
import { getBaseName, toWordSet, UNKNOWN } from '../text.js';
import { describeExternalChange, describeLocalChange, formatCommand } from './command.js';
import { type EffectDescriber, getProgram, listWords, productionName } from './command.js';
import { describeConnection, findHost } from './hosts.js';

const installVerbs = toWordSet(`install i in add a ci clean-install install-test it reinstall update
  up upgrade require sync get restore develop`);
const removeVerbs = toWordSet('uninstall un remove rm r');

/** Removes the version from `lodash@4` or `flask>=3`. */
const getPackageName = (spec: string): string =>
  findHost(spec) ? spec : spec.replace(/(?<=.)[@=<>~![].*/s, '');

/** Returns undefined if `cmd` installs nothing. */
function listInstalledPackages(cmd: Invocation): string[] | undefined {
  const words = listWords(cmd);
  const { name } = getProgram(cmd);
  const verbIndex = words.slice(0, 2).findIndex((word) => installVerbs.has(word));
  const hasInstallOption = /^(?:pacman|yay|paru|dpkg|rpm)$/.test(name) && cmd.hasOption('-S -U -i');
  const isImplicit = words.length === 0 && /^(?:yarn|bundler?)$/.test(name);
  if (verbIndex === -1 && !hasInstallOption && !isImplicit) return undefined;
  const specs = words.slice(verbIndex + 1).filter((spec) => !spec.startsWith('.'));
  return specs.length > 0 ? specs.map(getPackageName) : [UNKNOWN];
}

export const describeInstall: EffectDescriber = (cmd) => {
  const packages = listInstalledPackages(cmd);
  if (!packages) return removeVerbs.has(listWords(cmd)[0] ?? '') ? describeLocalChange(cmd) : [];
  return packages.flatMap((resource): Effect[] => {
    const host = resource.includes('://') && findHost(resource);
    return [{ action: 'install', resource }, ...(host ? describeConnection('fetch', host) : [])];
  });
};

export const describeGlobalChange: EffectDescriber = (cmd) => {
  const words = listWords(cmd);
  // These change only an index or the current shell.
  if (words.length === 1 && words[0] === 'update' && !cmd.parent) return [];
  if (/^(?:activate|deactivate|shell|env|init|exec)$/.test(words.at(0) ?? '')) return [];
  const installs = listInstalledPackages(cmd)?.map((resource): Effect => ({
    action: 'install',
    resource,
    reach: 'external',
  }));
  return installs ?? describeExternalChange(cmd);
};

/** Every way to publish the project's package has one resource. */
export const describePackageRelease: EffectDescriber = () => [
  { action: 'publish', resource: 'package', reach: 'external' },
];

/** Describes a task whose name says that it changes a service or a database. */
export const describeShippingTask: EffectDescriber = (cmd) => {
  const resource = formatCommand(cmd);
  const words = resource.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  const reach = /\b(?:local|dry)\b/.test(words) ? undefined : 'external';
  if (/\b(?:deploy|ship|promote|rollout)\b/.test(words) && !/\bmigrate\b/.test(words))
    return reach ? [{ action: 'deploy', resource, reach }] : [];
  if (/\b(?:release|upload|push)\b/.test(words) && !/\b(?:db|build)\b/.test(words))
    return reach ? [{ action: 'publish', resource, reach }] : [];
  if (/\binstall\b/.test(words)) return [{ action: 'install', resource: UNKNOWN }];
  if (!/\b(?:migrate|seed|apply|sync|push|reset|delete|drop)\b/.test(words)) return [];
  return productionName.test(words) ? describeExternalChange(cmd) : describeLocalChange(cmd);
};

/** A local program has no known reach, but its name may say that it deploys. */
export const describeUnknownProgram: EffectDescriber = (cmd) => {
  const script = /^(?:(?:ba|z)?sh|node|python3?)$/.test(cmd.name) ? cmd.operands[0] : cmd.name;
  const isDeployment = /^deploy(?:[-_](?:prod|stag)\w*)?(?:\.\w+)?$/.test(
    getBaseName(script ?? ''),
  );
  return isDeployment ? [{ action: 'deploy', resource: formatCommand(cmd) }] : [];
};
