// `npm run eval -- DATA`. docs/evaluation.md has the method.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { ScoreCache } from '#simulation/replay';
import { renderReportPage } from '#simulation/report';
import { loadSettings } from '#config/server-settings';
import { loadData } from './data.js';
import { loadDesigns } from './designs.js';
import { runContextEvaluation, runEvaluation } from './evaluate.js';
import { buildReport, formatReport } from './report.js';
import { listStops } from './stops.js';
import type { LiveJevOptions } from './studies/live-jev.js';

interface Options {
  seed: number;
  runs: number;
  policy: string[];
  report?: string;
  json?: boolean;
  jev?: boolean;
  context?: boolean;
  stops?: boolean;
}

const createParser =
  (min: number, max: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };

function loadLiveJevOptions(): LiveJevOptions {
  const { jev, home } = loadSettings(process.env);
  if (!jev) throw new Error('--jev needs a key: set TYPESAFE_API_KEY.');
  const cache = new ScoreCache(join(home, 'evaluation-scores.jsonl'));
  return { settings: jev, cache, log: console.error };
}

async function runCommand(directory: string, { seed, runs, ...options }: Options): Promise<void> {
  // npm sets the cwd to the package root, but path arguments are relative to `INIT_CWD`.
  process.chdir(process.env.INIT_CWD ?? '.');
  const live = options.jev ? loadLiveJevOptions() : undefined;
  const setup = { data: loadData(directory), ...loadDesigns(options.policy), seed, runs };
  if (options.stops) return console.log([...listStops(setup)].join('\n'));
  const evaluation = options.context
    ? runContextEvaluation(setup)
    : await runEvaluation(setup, live);
  const report = buildReport(evaluation);
  console.log(options.json ? JSON.stringify(evaluation, null, 2) : formatReport(report));
  if (options.report) writeFileSync(options.report, renderReportPage(report));
}

const collectFiles = (file: string, files: string[]): string[] => [...files, file];

program
  .name('npm run eval --')
  .description('Compare stateless and stateful governance on recorded data.')
  .argument('<data>', 'the directory of evaluation data')
  .option('--seed <n>', 'the seed of every draw', createParser(0, 2 ** 32), 1)
  .option('--runs <n>', '400-call sessions in each simulation', createParser(2, 100_000), 400)
  .option('--policy <file>', 'add a column for this policy; may be repeated', collectFiles, [])
  .option('--report <file>', 'also write one HTML page with plots')
  .option('--json', 'print JSON')
  .option('--jev', 'also send the labelled sessions to Jev, which needs a key and costs money')
  .addOption(
    new Option('--context', "measure only the context's targets").conflicts(['jev', 'policy']),
  )
  .addOption(
    new Option('--stops', 'only list every stop in the real conversations').conflicts([
      'context',
      'jev',
      'policy',
      'report',
      'json',
    ]),
  )
  .action(runCommand)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
