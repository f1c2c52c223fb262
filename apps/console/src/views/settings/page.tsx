import type { ReactNode } from 'react';
import type { Status } from '#contract';
import { quoteShellWord } from '#common/text';
import { useApiQuery } from '../../api/queries.js';
import { Card, EmptyState, Page, QueryResult } from '../../parts/page.js';
import { DescriptionList } from '../../parts/table.js';
import { CopyableCode, Text } from '../../parts/text.js';
import { Keys } from './keys.js';

export const Component = (): ReactNode => (
  <Page title="Settings">
    <QueryResult query={useApiQuery<Status>('/v1/status')}>
      {({ caller, version, policy, jobs }) => (
        <>
          {caller.role === 'admin' ? (
            <Keys />
          ) : (
            <Card title="Keys">
              <EmptyState title="Only an admin can see and make keys">
                You are signed in with a reviewer's key.
              </EmptyState>
            </Card>
          )}
          <ConnectionGuide />
          <Card title="This service">
            <DescriptionList>
              {{
                Version: version,
                Policy: <Text>{policy}</Text>,
                'Jobs run on': jobs === 'redis' ? 'Redis' : 'PostgreSQL',
              }}
            </DescriptionList>
          </Card>
        </>
      )}
    </QueryResult>
  </Page>
);

const ConnectionGuide = (): ReactNode => (
  <Card title="Connect an agent">
    <h3>A coding agent</h3>
    <p>
      On the service's machine, this finds Claude Code, Codex, Gemini CLI, Cursor and others, and
      shows each change before making it. Add <code>--shadow</code> to see what would be stopped
      first.
    </p>
    <CopyableCode>standing connect</CopyableCode>
    <h3>An agent of your own</h3>
    <p>
      Give it an agent key, and ask before each tool call. Run the tool only if the answer is{' '}
      <code>allow</code>. The <a href="/docs">API reference</a> has every field.
    </p>
    <CopyableCode>
      {`curl ${quoteShellWord(`${location.origin}/v1/decide`)} \\
  -H "Authorization: Bearer $STANDING_KEY" \\
  -d '{"agent_id": "coder", "session_id": "s-1", "task": "Fix the login test",
       "tool": "Bash", "input": {"command": "npm test"}}'`}
    </CopyableCode>
  </Card>
);
