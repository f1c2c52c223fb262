export * from './checks/diagnostic.js';
export * from './checks/machine.js';
export { checkIntegrations } from './checks/integrations.js';
export * from './clients.js';
export { findUnsupportedSyntax } from './dialect.js';
export type { LaunchConfig } from './entries.js';
export * from './profiles.js';
export { loadInstallRecords } from './install-records.js';
export * from './integration.js';
