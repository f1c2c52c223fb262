import type { Command } from 'commander';

/** bin/standing.js runs the hook bundle directly, unless an option such as --help comes first. */
export function defineHook(program: Command): void {
  program
    .command('hook')
    .description("answer an agent client's hook, whose payload is on stdin")
    .argument('<client>', 'claude, codex, gemini, cursor or copilot')
    .argument('[event]', "the event's name, for copilot")
    .action(async (client: string, event?: string) =>
      (await import('#hook')).runHook(client, event),
    );
}
