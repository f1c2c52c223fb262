import type { Restriction } from '#kernel';

/** What one clause of a prompt says about an action. */
export interface Statement extends Restriction {
  /** `request` asks for the action, and `permit` allows it in so many words. */
  mode: 'forbid' | 'request' | 'permit';
}

export interface LocatedStatement extends Statement {
  /** The offsets of its sentence in the prompt. */
  span: [start: number, end: number];
  /** For quoting: shortened, and with its heading if it is a list item. */
  sentence: string;
}

/** Whether it has the form "only these". */
export const isAllowList = ({ targets, except }: Statement): boolean =>
  !targets && except !== undefined;
