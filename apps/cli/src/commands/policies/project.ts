import { join } from 'node:path';
import type { ProjectChanges, ProjectRequest } from '#contract';
import { resolveProjectContext } from '#integrations/hooks';
import { projectFileName } from '#kernel';
import { readProjectSource } from '#workspace';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';
import { promptConfirmation } from '../../prompt.js';
import { withService } from '../../service-client.js';

interface ProjectOptions extends OutputOptions {
  scope?: string;
  yes?: boolean;
}

function readProject(options: ProjectOptions): ProjectRequest {
  const { scope, workspace } = resolveProjectContext(process.cwd());
  const source = readProjectSource(join(workspace, projectFileName));
  return { scope: options.scope ?? scope, source };
}

const hasChanges = ({ added, removed }: ProjectChanges): boolean =>
  added.length + removed.length > 0;

const formatChanges = (heading: string, { added, removed }: ProjectChanges): string =>
  escapeLines([
    heading,
    ...added.map((setting) => `  + ${setting}`),
    ...removed.map((setting) => `  - ${setting}`),
  ]);

const formatDifference = (changes: ProjectChanges): string =>
  formatChanges(`Accepting ${projectFileName} would change ${changes.scope}:`, changes);

export const showProject = withService(async ({ projects }, options: ProjectOptions) => {
  const request = readProject(options);
  const state = request.source === null ? 'There is no' : 'What is in force equals';
  printResult(options, await projects.check(request), (changes) =>
    hasChanges(changes)
      ? `${formatDifference(changes)}\nTo accept it: standing project accept`
      : escapeLines([`${state} ${projectFileName} in ${changes.scope}.`]),
  );
});

export const acceptProject = withService(async ({ projects }, options: ProjectOptions) => {
  // Read once, so that the accepted text is the one whose changes were shown.
  const request = readProject(options);
  if (!options.json) {
    const changes = await projects.check(request);
    if (hasChanges(changes)) {
      console.log(formatDifference(changes));
      if (!options.yes && (await promptConfirmation('Accept this?')) === false)
        throw new Error('Nothing was accepted.');
    }
  }
  printResult(options, await projects.accept(request), () => 'Accepted.');
});
