import type { SettingsFile } from './clients.js';
import { buildEntries, buildOpenCodeStub, type LaunchConfig, stubHeader } from './entries.js';
import { computeSha256, findInstallRecord, saveInstallRecord } from './install-records.js';
import { addEntries, removeStandingEntries, serializeStandingEntries } from './merge.js';
import { readSettings, withPathInErrors, writeSettings } from './settings-file.js';

/** File contents before and after an edit. Null means that the file does not exist. */
export interface SettingsChange {
  target: SettingsFile;
  from: string | null;
  to: string | null;
}

/** Serializes Standing's entries in `text`. Returns '' if there are none. */
export function extractIntegration({ kind }: SettingsFile, text: string | null): string {
  // Skip parsing, so that an invalid file without Standing's entries is not an error.
  if (text === null || !/standing|\/v1\/hooks\//.test(text)) return '';
  if (kind === 'plugin') return text.includes(stubHeader) ? text : '';
  return serializeStandingEntries(text).join('\n');
}

/** Restores the original bytes if the file is unmodified since `connect`; else removes the entries. */
function stripIntegration(home: string, target: SettingsFile, text: string | null): string | null {
  if (text === null || extractIntegration(target, text) === '') return text;
  const record = findInstallRecord(home, target.path);
  if (record?.written === computeSha256(text)) return record.before;
  return target.kind === 'plugin' ? null : removeStandingEntries(text);
}

export const planDisconnect = (home: string, target: SettingsFile): SettingsChange =>
  withPathInErrors(target.path, () => {
    const from = readSettings(target.path);
    return { target, from, to: stripIntegration(home, target, from) };
  });

export function planConnect(
  home: string,
  target: SettingsFile,
  launch: LaunchConfig,
): SettingsChange {
  const { from, to: stripped } = planDisconnect(home, target);
  return withPathInErrors(target.path, () => {
    if (target.kind === 'plugin' && stripped !== null) throw new Error('Standing did not write it');
    const to =
      target.kind === 'plugin'
        ? buildOpenCodeStub(launch)
        : addEntries(stripped ?? '', buildEntries(target, launch));
    // Do not move up-to-date hooks: Codex's trust record includes their index.
    const isCurrent = extractIntegration(target, from) === extractIntegration(target, to);
    return { target, from, to: isCurrent ? from : to };
  });
}

export function installIntegration(
  home: string,
  target: SettingsFile,
  launch: LaunchConfig,
): SettingsChange {
  const change = planConnect(home, target, launch);
  const before = stripIntegration(home, target, change.from);
  applyChange(change);
  saveInstallRecord(home, target.path, {
    ...target,
    before,
    written: computeSha256(change.to!),
    own: computeSha256(extractIntegration(target, change.to)),
    needs: target.kind === 'plugin' ? [launch.plugin] : [launch.script, launch.node, launch.bin],
    url: launch.variables.STANDING_URL,
  });
  return change;
}

export function uninstallIntegration(home: string, target: SettingsFile): SettingsChange {
  const change = planDisconnect(home, target);
  applyChange(change);
  if (findInstallRecord(home, target.path)) saveInstallRecord(home, target.path);
  return change;
}

function applyChange({ target: { path }, from, to }: SettingsChange): void {
  if (from !== to) withPathInErrors(path, () => writeSettings(path, to));
}
