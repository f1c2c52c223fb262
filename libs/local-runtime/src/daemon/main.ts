// Entry point of the supervisor. It inherits the lock from `launchSupervisor`.
import { resolveHome } from '#config';
import { stopAbandonedCluster } from '#local-runtime/postgres';
import { superviseService } from './supervisor.js';

const home = resolveHome(process.env);
const stopping = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stopping.abort());

await superviseService(home, stopping.signal);
await stopAbandonedCluster(home);
