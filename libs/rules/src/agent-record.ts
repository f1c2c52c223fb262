// The agent's record is a set of built-in windows, kept only while a rule reads them.
import type { HistoryWindow } from '#kernel';

export type CallStatus = HistoryWindow['status'] | 'breach' | 'rejected' | 'clean';

export interface WindowDefinition extends Omit<HistoryWindow, 'status'> {
  status: CallStatus;
}

const defineWindow = (status: CallStatus, days: number): WindowDefinition => ({
  per: 'agent',
  seconds: days * 86_400,
  status,
  fields: {},
});

/** By field of the variable `agent`. */
export const recordWindows = {
  breaches: defineWindow('breach', 90),
  rejections: defineWindow('rejected', 90),
  clean_calls: defineWindow('clean', 30),
};
