export { buildJsonSchemas } from './json-schemas.js';
export * from './run.js';
