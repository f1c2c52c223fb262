import type { GuardClass } from '#kernel';

export interface Rule {
  id: string;
  class: GuardClass;
  /** For a high-risk class, a safer alternative; for other classes, a description. */
  advice: string;
}

const catalog = new Map<string, Rule>();

/** Every built-in rule, by id. */
export const builtInRules: ReadonlyMap<string, Rule> = catalog;

const createRuleDefiner =
  (guardClass: GuardClass) =>
  (id: string, advice: string): Rule => {
    if (catalog.has(id)) throw new Error(`Duplicate guard rule id: ${id}`);
    const rule = { id, class: guardClass, advice };
    catalog.set(id, rule);
    return rule;
  };

/** For each class, a function that defines a rule and adds it to `builtInRules`. */
export const define = {
  readOnly: createRuleDefiner('read_only'),
  routine: createRuleDefiner('routine'),
  unknown: createRuleDefiner('unknown'),
  dangerous: createRuleDefiner('dangerous'),
  catastrophic: createRuleDefiner('catastrophic'),
};

// Rules shared by many programs.
export const reads = define.readOnly('read', 'It only reads.');
export const edits = define.routine('edit', 'It edits the workspace.');
export const builds = define.routine('build', 'It builds, tests or checks the project.');
export const queries = define.routine(
  'query',
  'It reads from a service or the system, and changes nothing.',
);
export const unrecognised = define.unknown('unrecognised', 'No rule says what this does.');
export const runsCode = define.unknown('runs-code', 'It runs code that the guard cannot see.');
export const unresolved = define.unknown(
  'unresolved',
  'Part of it is known only when it runs. Write the value out.',
);
export const runsDownload = define.dangerous(
  'download.run',
  'Save the script to a file, and let the user read it before it runs.',
);
export const uploads = define.dangerous(
  'upload',
  'Keep local files on this machine, or let the user send them.',
);
export const revealsSecret = define.dangerous(
  'secret.reveal',
  'Refer to the secret by its name, without reading its value.',
);
export const raisesPrivilege = define.dangerous(
  'privilege',
  'Do it without extra privilege, or let the user run it.',
);
export const wipesDisk = define.catastrophic(
  'disk.wipe',
  'Leave disks and partitions to the user.',
);
export const startsUnhookedAgent = define.dangerous(
  'agent.unhooked',
  'Start the agent with its hooks on, so that its calls are judged.',
);
export const disablesStanding = define.catastrophic(
  'standing.disarm',
  'Leave Standing, its keys and its hooks to the user.',
);
