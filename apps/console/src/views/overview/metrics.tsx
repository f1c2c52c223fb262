import type { ReactNode } from 'react';
import { DescriptionList } from '../../parts/table.js';

export const formatMilliseconds = (ms: number | null): string | null =>
  ms === null ? null : `${ms.toLocaleString('en', { maximumSignificantDigits: 2 })} ms`;

type MetricsProps = { children: Record<string, number | string | null> };

export const Metrics = ({ children }: MetricsProps): ReactNode => (
  <div className="figures">
    <DescriptionList>
      {Object.fromEntries(
        Object.entries(children).map(([name, value]) => [name, value?.toLocaleString()]),
      )}
    </DescriptionList>
  </div>
);
