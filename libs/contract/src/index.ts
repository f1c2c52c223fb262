export * from './agents.js';
export * from './decisions.js';
export * from './fields.js';
export * from './keys.js';
export * from './service.js';
export * from './outcomes.js';
