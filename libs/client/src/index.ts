export type * from '#contract';
export { StandingClient } from './client.js';
export { CallRefusedError, StandingError } from './errors.js';
export type { GovernOptions } from './govern.js';
export type { ClientOptions } from './transport.js';
