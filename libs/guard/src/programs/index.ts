import { indexByName, type Program } from '../program.js';
import { archives } from './archives.js';
import { buildTools } from './builds.js';
import { builtins } from './builtins.js';
import { clouds } from './clouds.js';
import { containers } from './containers.js';
import { databases } from './databases.js';
import { disks } from './disks.js';
import { editors } from './editors.js';
import { files } from './files.js';
import { gitHosting } from './git-hosting.js';
import { git } from './git.js';
import { hosting } from './hosting.js';
import { infrastructure } from './infrastructure.js';
import { interpreters } from './interpreters.js';
import { kubernetes } from './kubernetes.js';
import { localData } from './local-data.js';
import { migrations } from './migrations.js';
import { network } from './network.js';
import { packages } from './packages.js';
import { readers } from './readers.js';
import { search } from './search.js';
import { shells } from './shells.js';
import { standing } from './standing.js';
import { system } from './system.js';
import { windows } from './windows.js';
import { wrappers } from './wrappers.js';

const programs = indexByName([
  ...archives,
  ...buildTools,
  ...builtins,
  ...clouds,
  ...containers,
  ...databases,
  ...disks,
  ...editors,
  ...files,
  ...gitHosting,
  ...git,
  ...hosting,
  ...infrastructure,
  ...interpreters,
  ...kubernetes,
  ...localData,
  ...migrations,
  ...network,
  ...packages,
  ...readers,
  ...search,
  ...shells,
  ...standing,
  ...system,
  ...windows,
  ...wrappers,
]);

/** `mkfs.ext4` is `mkfs`, and `python3.12` is `python`. */
const variantName =
  /^(?:(mkfs|fsck|newfs|mount)[._]\w+|(python|pypy|pip|ruby|php|perl|lua|gcc|g\+\+|clang)-?[\d.]+)$/;

export const findProgram = (name: string): Program | undefined =>
  programs.get(name) ?? programs.get(name.replace(variantName, '$1$2'));
