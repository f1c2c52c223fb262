import { hash } from 'node:crypto';
import { z } from 'zod';
import { type ProjectFile, projectFileName } from '#kernel';
import { CompiledRules } from '#rules';
import { checkRules } from './check-rules.js';
import { protectedPaths } from './guard-settings.js';
import { ruleSettings } from './rule-settings.js';
import { parseSettingsFile } from './settings-file.js';

export const projectFileSchema = z.strictObject({
  guard: z.strictObject({ protect: protectedPaths }).prefault({}),
  ...ruleSettings,
});

/** Throws `name:line: cause` for each error. The digest ignores comments and layout. */
export function parseProjectFile(text: string, scope: string, name = projectFileName): ProjectFile {
  const file = parseSettingsFile(name, text);
  const { guard, history, rules } = file.validate(projectFileSchema);
  const settings = { protect: guard.protect, history, rules };
  const compiled = new CompiledRules(settings, scope);
  checkRules(compiled, file);
  return {
    digest: hash('sha256', JSON.stringify(settings)).slice(0, 32),
    ...settings,
    windows: compiled.windows.map(({ digest }) => digest),
  };
}
