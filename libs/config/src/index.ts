export * from './connection.js';
export * from './home.js';
export * from './policy.js';
export * from './profile.js';
