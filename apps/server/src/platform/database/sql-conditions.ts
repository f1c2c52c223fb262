/** SQL for the kernel's scope matching. `parameter` is the patterns, or null for all scopes. */
export const matchScopesSql = (column: string, parameter: string): string => `
  (${parameter}::text[] IS NULL OR EXISTS (
    SELECT FROM unnest(${parameter}::text[]) pattern
    WHERE ${column} = pattern OR (right(pattern, 1) = '*' AND starts_with(${column}, left(pattern, -1)))))`;

/** SQL that matches an agent and its descendants. `parameter` is its id, or null for all agents. */
export const matchAgentSql = (column: string, parameter: string): string =>
  `(${parameter}::text IS NULL OR starts_with(${column} || '/', ${parameter} || '/'))`;
