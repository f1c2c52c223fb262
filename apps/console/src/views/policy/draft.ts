import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { PolicyCheck, PolicyView } from '#contract';
import { postJson } from '../../api/request.js';

const draftStorageKey = 'standing-policy-edits';
const debounceMs = 250;

export interface Draft {
  source: string;
  /** The policy that was in force when the edits began. */
  base: Pick<PolicyView, 'label' | 'digest' | 'source'>;
}

/** Stored in sessionStorage, so that edits survive navigation. */
export function useDraft(): [Draft | null, (draft: Draft | null) => void] {
  const [draft, setDraft] = useState(
    () => JSON.parse(sessionStorage.getItem(draftStorageKey) ?? 'null') as Draft | null,
  );
  const saveDraft = (next: Draft | null): void => {
    setDraft(next);
    sessionStorage.setItem(draftStorageKey, JSON.stringify(next));
  };
  return [draft, saveDraft];
}

export interface PolicyValidation {
  /** Set only when the current `source` has passed validation. */
  valid?: { label: string; digest: string };
  /** From the last validation; retained while the user types. */
  faults: PolicyCheck['faults'];
  error: Error | null;
}

export function usePolicyValidation(source: string): PolicyValidation {
  const [debouncedSource, setDebouncedSource] = useState(source);
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedSource(source), debounceMs);
    return () => clearTimeout(timer);
  }, [source]);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['policy check', debouncedSource],
    queryFn: ({ signal }) =>
      postJson<PolicyCheck>('/v1/policies/check', { source: debouncedSource }, signal),
    placeholderData: keepPreviousData,
    staleTime: 'static',
    refetchInterval: false,
  });
  const isValid = data?.valid && debouncedSource === source && !isPlaceholderData;
  return {
    valid: isValid ? { label: data.label!, digest: data.digest! } : undefined,
    faults: data?.faults ?? [],
    error,
  };
}
