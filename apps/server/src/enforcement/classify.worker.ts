import { parseJson } from '#common/json';
import { type ClassifiedCall, classifyAndRedactCall, type ToolCallInput } from '#engine';
import { type Answers, Guard } from '#guard';
import type { GuardSettings } from '#kernel';

/** The call arrives as JSON, because a structured clone cannot hold a `RawNumber`. */
export default ([settings, callJson, answers]: [
  GuardSettings,
  string,
  Answers | undefined,
]): ClassifiedCall =>
  classifyAndRedactCall(new Guard(settings), parseJson(callJson) as ToolCallInput, answers);
