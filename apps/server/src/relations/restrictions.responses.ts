import type { InferredRestriction } from '#context';
import type { RestrictionView } from '#contract';
import { describeRestriction, type ExplicitRestriction, type Restriction } from '#kernel';

const toFields = ({
  kind,
  targets,
  except,
}: Restriction): Pick<RestrictionView, keyof Restriction> => ({
  kind,
  targets: targets ?? null,
  except: except ?? null,
});

export const toExplicitResponse = (restriction: ExplicitRestriction): RestrictionView => ({
  id: restriction.id,
  source: 'explicit',
  sentence: describeRestriction(restriction),
  ...toFields(restriction),
  scope: restriction.scope,
  agent_id: restriction.agent ?? null,
  by: restriction.by.name,
});

export const toInferredResponse = (restriction: InferredRestriction): RestrictionView => ({
  id: restriction.eventId,
  source: 'inferred',
  sentence: restriction.sentence,
  ...toFields(restriction),
  scope: null,
  agent_id: restriction.agentId,
  by: null,
});
