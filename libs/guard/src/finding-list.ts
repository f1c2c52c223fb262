import { type GuardClass, guardClasses } from '#kernel';
import type { GuardFinding } from './guard-result.js';

const findingCountMax = 200;

export const getSeverity = (guardClass: GuardClass): number => guardClasses.indexOf(guardClass);

/** The findings of one call, in order of detection. */
export class FindingList {
  readonly items: GuardFinding[] = [];
  /** The first finding of the most severe class. */
  worst: GuardFinding | undefined;
  private readonly ruleIds = new Set<string>();

  /** Past `findingCountMax`, it keeps only a finding of a new rule or a more severe class. */
  add(finding: GuardFinding): void {
    const isWorst = !this.worst || getSeverity(finding.class) > getSeverity(this.worst.class);
    if (!isWorst && this.ruleIds.has(finding.rule) && this.items.length >= findingCountMax) return;
    this.ruleIds.add(finding.rule);
    this.items.push(finding);
    if (isWorst) this.worst = finding;
  }
}
