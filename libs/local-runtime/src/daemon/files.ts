import { join } from 'node:path';

/** Contains the service's socket, the process records, and the supervisor's lock and failure files. */
export const getRunDirectory = (home: string): string => join(home, 'run');
/** Locked for the supervisor's lifetime. */
export const lockFileName = 'lock';
/** Contains the error of the latest failed start. */
export const failureFileName = 'failure';

export const getServiceLogPath = (home: string): string => join(home, 'service.log');
