import type { Logger } from 'pino';
import type { Settings } from '#config/server-settings';
import type { CallLocation } from '#guard';
import type { Policy } from '#kernel';

/** Values resolved before the Nest modules start. Globally injectable. */
export class Runtime {
  isStopping = false;

  constructor(
    readonly settings: Settings,
    /** The policy that the settings name. The ledger determines the active one. */
    readonly configured: { policy: Policy; source: string },
    readonly databaseUrl: string,
    readonly adminKey: string,
    readonly log: Logger,
  ) {}

  /** The service's own home and port, which the guard protects. */
  get serviceLocation(): CallLocation {
    const { host, home, port } = this.settings;
    // For a remote agent, the same path and port belong to another machine.
    const isLocal = /^(?:127\.|localhost$|::1$)/.test(host);
    return isLocal ? { standingHome: home, standingPort: port } : {};
  }
}
