export { getServiceLogPath } from './files.js';
export { recordProcess } from './records.js';
export { ensureRunning, startInBackground } from './start.js';
export { getServiceState } from './state.js';
export { stopService } from './stop.js';
