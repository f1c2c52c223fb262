export { type LedgerRow } from './chain.js';
export { PendingAppend } from './write/pending-append.js';
export { emptyHead, toChainHead } from './head.js';
export { type ActiveConfiguration, LedgerStore } from './write/store.js';
export type { StoredFacts } from './stored-state.js';
export { LedgerWriter } from './write/writer.js';
export type { NoticeType } from './write/projections.js';
export {
  readBatches,
  readLedger,
  type Snapshot,
  streamSnapshot,
  withSnapshot,
} from './read/reader.js';
export { verifyDatabase } from './verify/ledger-verifier.js';
export { signingKeyPattern } from './verify/checkpoint.js';
export { generateExportLines, verifyExport } from './verify/export.js';
export {
  checkpointFile,
  FileCheckpointStore,
  signingKeyFile,
} from './verify/file-checkpoint-store.js';
export { signCheckpoint } from './verify/signer.js';
export {
  AgentQueueFullError,
  LedgerUnavailableError,
  QueueLimiter,
} from './write/queue-limiter.js';
export { refreshAgentScopes } from './write/agent-scopes.js';
export { type ArchiveResult, archiveLedger, type ArchiveOptions } from './archive/archive.js';
export { type ArchiveSnapshot, readArchiveSnapshots } from './archive/archive-snapshot.js';
export { newId } from './ids.js';
export { createPreparedPool, runPrepared } from './write/prepared.js';
