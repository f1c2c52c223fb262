import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { parseJson } from '#common/json';
import type { BacktestLine, BacktestProgress, BacktestResult } from '#contract';
import { queryClient } from '../../api/queries.js';
import { sendRequest } from '../../api/request.js';
import { Card, ErrorAlert } from '../../parts/page.js';
import { BacktestReport } from './backtest-report.js';

async function readBacktest(
  response: Response,
  onProgress: (progress: BacktestProgress) => void,
): Promise<BacktestResult> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (partialLine + chunk.value).split('\n');
    partialLine = lines.pop()!;
    for (const line of lines.map((text) => parseJson(text) as BacktestLine)) {
      if (line.type === 'result') return line.result;
      if (line.type === 'error') throw new Error(line.detail);
      onProgress(line);
    }
  }
  throw new Error('The backtest response ended without a result.');
}

interface BacktestRun {
  result?: BacktestResult;
  error: Error | null;
  isRunning: boolean;
  progress?: BacktestProgress;
  start: () => void;
  stop: () => void;
}

/** Results are cached by `digest`, so a result is never shown for a different policy. */
export function useBacktest(source: string, digest: string | undefined): BacktestRun {
  const [progress, setProgress] = useState<BacktestProgress>();
  const queryKey = ['backtest', digest];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: async ({ signal }) => {
      setProgress(undefined);
      const body = { source, limit: 50 };
      const response = await sendRequest('POST', '/v1/backtests', { body, signal });
      return readBacktest(response, setProgress);
    },
    enabled: false,
  });
  return {
    result: data,
    error,
    isRunning: isFetching,
    progress,
    start: () => void refetch(),
    stop: () => void queryClient.cancelQueries({ queryKey }),
  };
}

const Progress = ({ progress }: Pick<BacktestRun, 'progress'>): ReactNode => (
  <label>
    {progress
      ? `${progress.done.toLocaleString()} of ${progress.total.toLocaleString()} events`
      : 'Starting…'}
    <progress className="policy-progress" value={progress?.done} max={progress?.total} />
  </label>
);

export const Backtest = ({ run, isValid }: { run: BacktestRun; isValid: boolean }): ReactNode => (
  <Card
    title="Backtest"
    subtitle="A dry run on past calls."
    actions={
      <button disabled={!isValid} onClick={run.isRunning ? run.stop : run.start}>
        {run.isRunning ? 'Stop' : 'Run backtest'}
      </button>
    }
  >
    <ErrorAlert error={run.error} />
    {run.isRunning && <Progress progress={run.progress} />}
    {!run.isRunning && run.result && <BacktestReport result={run.result} />}
  </Card>
);
