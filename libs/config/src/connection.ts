import { join } from 'node:path';
import { type Environment, loadEnvironment, readHomeFile, resolveHome } from './home.js';

export const defaultPort = 7411;
export const adminKeyFile = 'admin.key';
/** Holds the URL of the service that last ran from this home. */
export const urlFile = 'url';

export interface Connection {
  url: string;
  /** If set, requests go to this Unix socket: any local user could listen on the port of `url`. */
  socketPath?: string;
  key: string | undefined;
}

/** plugin/hooks/standing-hook.sh has the same path. */
export const getSocketPath = (home: string): string => join(home, 'run', 'service.sock');

/** The URL that reaches a service bound to `host`, from the same machine. */
export function buildLocalUrl(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** The default address and key of the hook, the CLI and the client. */
export function loadConnection(processEnv: Environment): Connection {
  const home = resolveHome(processEnv);
  const env = loadEnvironment(processEnv);
  const url =
    env.STANDING_URL ??
    readHomeFile(home, urlFile) ??
    buildLocalUrl(env.STANDING_HOST ?? '127.0.0.1', env.STANDING_PORT ?? defaultPort);
  if (!/^https?:\/\//i.test(url)) {
    throw new Error('STANDING_URL: expected a URL such as http://127.0.0.1:7411');
  }
  return {
    url: url.replace(/\/+$/, ''),
    socketPath: env.STANDING_URL ? undefined : getSocketPath(home),
    key: env.STANDING_KEY ?? env.STANDING_ADMIN_KEY ?? readHomeFile(home, adminKeyFile),
  };
}
