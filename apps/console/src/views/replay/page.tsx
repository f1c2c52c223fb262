import { useMutation } from '@tanstack/react-query';
import type { ChangeEvent, ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { FixtureSummary, Page as PageOf, ReplayResult } from '#contract';
import { postJson } from '../../api/request.js';
import { useApiQuery } from '../../api/queries.js';
import { Field } from '../../parts/forms.js';
import { EmptyState, Page, QueryResult } from '../../parts/page.js';
import { Code } from '../../parts/text.js';
import { Scenario } from './scenario.js';
import './replay.css';

async function replayFile(file: File): Promise<ReplayResult> {
  const bytes = await file.arrayBuffer();
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 CSV or YAML.`);
  }
  return postJson('/v1/replay', { file_name: file.name, text });
}

export function Component(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const fixtures = useApiQuery<PageOf<FixtureSummary>>('/v1/replay/fixtures');
  const upload = useMutation({ mutationFn: replayFile });
  const isUpload = search.has('upload');
  const name = search.get('fixture') ?? fixtures.data?.items[0]?.name;
  const handleFileChange = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const file = target.files?.[0];
    if (!file) return;
    upload.mutate(file);
    setSearch({ upload: file.name });
    // Reset, so that selecting the same file again fires `change`.
    target.value = '';
  };
  return (
    <Page
      title="Replay"
      subtitle="The same calls, decided by a gate that forgets and by one that remembers. Scores come from the scenario: Jev is not called, and nothing is recorded."
    >
      <div className="filters">
        <Field label="Scenario">
          <select
            value={isUpload ? '' : (name ?? '')}
            onChange={({ target }) => setSearch({ fixture: target.value })}
          >
            {isUpload && <option value="">your file</option>}
            {fixtures.data?.items.map((fixture) => (
              <option key={fixture.name} value={fixture.name}>
                {fixture.name} ({fixture.steps} steps)
              </option>
            ))}
          </select>
        </Field>
        <label className="button replay-upload">
          Upload YAML or CSV
          <input type="file" accept=".yaml,.yml,.csv,.tsv" onChange={handleFileChange} />
        </label>
      </div>
      {!isUpload ? (
        <QueryResult query={fixtures}>{() => name && <Fixture name={name} />}</QueryResult>
      ) : upload.isIdle ? (
        <EmptyState title="Uploaded scenarios are not kept">
          Upload the file again to replay it.
        </EmptyState>
      ) : upload.error ? (
        <div role="alert" className="notice bad stack">
          <strong>This file could not be replayed</strong>
          <Code>{upload.error.message}</Code>
        </div>
      ) : (
        <QueryResult query={upload}>{(result) => <Scenario result={result} />}</QueryResult>
      )}
    </Page>
  );
}

function Fixture({ name }: { name: string }): ReactNode {
  const query = useApiQuery<ReplayResult>(`/v1/replay/fixtures/${encodeURIComponent(name)}`);
  return <QueryResult query={query}>{(result) => <Scenario result={result} />}</QueryResult>;
}
