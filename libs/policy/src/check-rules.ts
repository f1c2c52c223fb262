import type { YamlFile } from '#config/yaml-file';
import type { CompiledRules } from '#rules';

/** Throws one line for each repeated id and each invalid expression. */
export function checkRules(compiled: CompiledRules, file: YamlFile): void {
  const ids = compiled.rules.map(({ definition }) => definition.id);
  const duplicates = ids.flatMap((id, index) =>
    ids.indexOf(id) < index
      ? file.formatError(['rules', index, 'id'], 'another rule has this id')
      : [],
  );
  const invalid = compiled.errors.map(({ path, message }) => file.formatError(path, message));
  const errors = [...duplicates, ...invalid];
  if (errors.length > 0) throw new Error(errors.join('\n'));
}
