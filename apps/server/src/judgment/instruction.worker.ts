import { createInstructionPayload, type SaltedPayload } from '#engine';

export default ([task, digestKey]: [string, string]): SaltedPayload =>
  createInstructionPayload(task, digestKey);
