export { ensurePostgres, savePostgresLocation } from './install.js';
export { stopAbandonedCluster } from './orphaned-server.js';
export { startPrivateCluster } from './private-cluster.js';
export { dumpPrivateDatabase, hasPrivateDatabase, restorePrivateDatabase } from './dump.js';
