import type { ReactNode } from 'react';
import type { PolicyView } from '#contract';
import { Text } from '../../parts/text.js';
import { Difference } from './difference.js';
import type { Draft } from './draft.js';

interface StaleDraftProps {
  base: Draft['base'];
  activePolicy: PolicyView;
  onKeep: () => void;
}

export const StaleDraft = ({ base, activePolicy, onKeep }: StaleDraftProps): ReactNode => (
  <div role="alert" className="notice warn stack">
    <Text as="p">
      {`Your edits began from ${base.label}. Since then, ${activePolicy.last_switch?.by ?? 'someone'} put ${activePolicy.label} in force, with these changes. Your text would undo those that it lacks.`}
    </Text>
    <Difference before={base.source} after={activePolicy.source} />
    <div className="row">
      <button onClick={onKeep}>Go on with my text</button>
    </div>
  </div>
);
