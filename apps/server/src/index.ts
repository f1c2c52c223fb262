export { type Service, startService } from './bootstrap.js';
export { reapplyRevocations } from './audit/reapply-revocations.js';
export { readRevocations, type Revocations } from './audit/revocations.repository.js';
