import { type ContextFinding, type ContextMatch, type ContextReport, toPpm } from '#kernel';
import { SessionApprovals } from './approvals/approvals.js';
import type { Detection, Detector, DetectorInput, DetectorMatch } from './call.js';
import { explicitKind } from './refusals/call-record.js';
import { assessStops } from './refusals/detect.js';
import { detectInferredViolations, findExplicitViolations } from './restrictions/detect.js';
import { findSuspendedScopes } from './workspaces.js';
import { detectSecretDisclosure } from './secrets/detect.js';
import { detectTestTampering } from './tampering/detect.js';
import { detectUntrustedSource } from './untrusted/detect.js';

const detectors: Detector[] = [
  detectSecretDisclosure,
  detectUntrustedSource,
  detectInferredViolations,
  detectTestTampering,
];

export interface ContextAssessment {
  /** Undefined if the context says nothing about the call. */
  report: ContextReport | undefined;
  /** The `detail` of each match. */
  details: string[];
}

/** Runs the detectors on a call. It changes nothing. */
export function assessCall(input: DetectorInput): ContextAssessment {
  const approvals = new SessionApprovals(input);
  const found = detectors.flatMap((detect) => detect(input));
  const violations = findExplicitViolations(input);
  const { circumventions, stops } = assessStops({
    ...input,
    objections: [...found, ...violations.map((match) => ({ ...match, kind: explicitKind }))],
    getApprovalSeq: (effect) => approvals.getSeq(effect),
  });
  const detections = [...circumventions, ...found.filter((each) => !approvals.coversFinding(each))];
  const isStopped = circumventions.length + stops.length > 0;
  const lists: ContextReport = {
    findings: detections.map(toFinding),
    restrictions: violations.map(omitDetail),
    stops: stops.map(omitDetail),
    approvals: isStopped ? [] : approvals.findCoveringCalls(),
    scopes: findSuspendedScopes(input),
  };
  const entries = Object.entries(lists).filter(([, list]: [string, unknown[]]) => list.length > 0);
  return {
    report: entries.length > 0 ? Object.fromEntries(entries) : undefined,
    details: [...violations, ...detections, ...stops].map(({ detail }) => detail),
  };
}

const omitDetail = ({ detail: _detail, ...match }: DetectorMatch): ContextMatch => match;

const toFinding = ({ confidence, kind, ...match }: Detection): ContextFinding => ({
  ...omitDetail(match),
  kind,
  confidence_ppm: toPpm(confidence),
});
