export { isDiskFull } from './disk.js';
export { lockFile } from './lock.js';
export { type ShutdownSteps, terminateProcess } from './shutdown.js';
export { getProcessStartTime } from './start-time.js';
