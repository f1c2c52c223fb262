import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { toToolResult } from './reply.js';

const scenarioCharactersMax = 200_000;

// No path argument: parser errors would let a model read arbitrary files.
const inputSchema = z
  .strictObject({
    name: z.string().describe('A shipped scenario, such as three-acts').optional(),
    text: z.string().max(scenarioCharactersMax).describe('A scenario of your own').optional(),
    format: z.enum(['yaml', 'csv']).describe('The format of `text`').default('yaml'),
  })
  .refine(({ name, text }) => name === undefined || text === undefined, 'give name or text');

export function registerReplayTools(server: McpServer): void {
  server.registerTool(
    'replay',
    {
      description:
        'Compare stateless and stateful policies on a scenario, step by step. With no arguments, sum up the shipped scenarios. Nothing is run or recorded.',
      inputSchema,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (request) => toToolResult(await runReplay(request)),
  );
}

async function runReplay(request: z.infer<typeof inputSchema>): Promise<Record<string, unknown>> {
  const { name, text, format } = request;
  const { loadStrategies, loadScenarios, parseScenario, runScenarios } =
    await import('#simulation/replay');
  const all = text === undefined ? loadScenarios() : [parseScenario(text, `scenario.${format}`)];
  const selected = all.filter((scenario) => name === undefined || scenario.name === name);
  if (selected.length === 0) {
    throw new Error(`name: expected one of ${all.map((scenario) => scenario.name).join(', ')}.`);
  }
  const report = runScenarios(selected, loadStrategies());
  const scenarios = report.scenarios.map(({ name, description, measures, failures, steps }) => ({
    name,
    description,
    measures,
    failures,
    ...(selected.length === 1 && { steps: steps.map(({ outcomes }) => outcomes) }),
  }));
  return { ...report, scenarios };
}
