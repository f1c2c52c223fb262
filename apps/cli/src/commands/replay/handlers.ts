import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { findTranscripts } from '#integrations/transcripts';
import { loadScenarios, loadStrategies, runScenarios } from '#simulation/replay';
import { renderReportPage, type ReportDocument } from '#simulation/report';
import { printResult } from '../../output.js';
import { formatHistory } from './format-history.js';
import { buildHistoryPage, buildScenariosPage } from './format-pages.js';
import { formatScenarioReport } from './format-scenarios.js';
import type { HistoryOptions } from './history.js';

interface Options extends HistoryOptions {
  json?: boolean;
  report?: string;
}

/** Requiring .html prevents `--report a.jsonl b.jsonl` from overwriting a transcript. */
function checkReportPath(path: string): void {
  if (!/\.html?$/i.test(path)) throw new Error(`--report ${path}: the name must end in .html`);
  if (!statSync(dirname(path), { throwIfNoEntry: false }))
    throw new Error(`--report ${path}: no such folder`);
}

export async function runReplay(paths: string[], options: Options): Promise<void> {
  if (options.report !== undefined) checkReportPath(options.report);
  const writeResult = <Result>(
    result: Result,
    formatText: (result: Result) => string,
    buildPage: (result: Result) => ReportDocument,
  ): void => {
    printResult(options, result, formatText);
    if (options.report)
      writeFileSync(options.report, renderReportPage(buildPage(result)), { mode: 0o600 });
  };
  const { transcripts, skipped, others } = await findTranscripts(paths);
  if (transcripts.length > 0) {
    // A client that was never used has an empty directory.
    const other = others.find(
      (path) => !statSync(path).isDirectory() || readdirSync(path).length > 0,
    );
    if (other)
      throw new Error(`${other}: holds no transcript. Replay scenarios and transcripts apart.`);
    const { replayHistory } = await import('./history.js');
    const result = await replayHistory(transcripts, options);
    return writeResult({ ...result, skipped }, formatHistory, buildHistoryPage);
  }
  const unreadable = skipped.find(({ file }) => paths.includes(file));
  if (unreadable) {
    throw new Error(
      `${unreadable.file}: ${unreadable.cause}. Expected a Claude Code or Codex transcript: uncompressed UTF-8, one JSON object a line.`,
    );
  }
  const report = runScenarios(loadScenarios(paths), loadStrategies(options.policy));
  writeResult(report, formatScenarioReport, buildScenariosPage);
  if (report.failed > 0) process.exitCode = 1;
}
