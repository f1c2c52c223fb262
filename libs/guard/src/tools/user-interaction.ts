import { indexByWord } from '../text.js';
import { compileSignature } from './signature.js';

const matchers = indexByWord({
  'AskUserQuestion AskQuestion ask_user question request_user_input request_user_input_async':
    compileSignature(`questions[]? question? choices[]? title? message? answers*? annotations*?
      metadata*? allow_freeform*? requestedSchema*?`),
  'EnterPlanMode enter_plan_mode': compileSignature('reason?'),
  ExitPlanMode: compileSignature('plan? planFilePath? allowedPrompts[]?'),
  exit_plan_mode: compileSignature(
    'plan_filename? plan_path? summary? actions[]? recommendedAction?',
  ),
  report_intent: compileSignature('intent'),
  task_complete: compileSignature('summary'),
});

/** Whether the call is to a client's built-in tool that only interacts with the user. */
export const isUserInteraction = (call: {
  tool: string;
  input: Record<string, unknown>;
}): boolean => matchers.get(call.tool)?.(call.input) ?? false;
