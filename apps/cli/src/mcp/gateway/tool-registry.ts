import type { Tool } from '@modelcontextprotocol/server';
import { writeStderr } from '../stdio.js';
import type { ServerSpec } from './config.js';
import { Upstream } from './upstream.js';

export interface Route {
  tool: Tool;
  upstream: Upstream;
}

/** Maps each tool name to the one upstream server that owns it. */
export class ToolRegistry {
  routes = new Map<string, Route>();
  onChange: (() => void) | undefined;
  private readonly upstreams: Upstream[];
  /** Entries outlive removed tools, so that a call is never routed to a different server. */
  private readonly owners = new Map<string, Upstream>();
  private isOpen = false;

  constructor(specs: ServerSpec[]) {
    this.upstreams = specs.map((spec) => new Upstream(spec, () => this.refreshRoutes()));
  }

  async open(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.open()));
    const collisions = this.rebuildRoutes();
    if (collisions.length > 0) {
      throw new Error(`${collisions.join('\n')}\nGive each of these servers a gateway of its own.`);
    }
    this.isOpen = true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.upstreams.map((upstream) => upstream.close()));
  }

  private refreshRoutes(): void {
    if (!this.isOpen) return;
    for (const collision of this.rebuildRoutes()) writeStderr(`${collision} The first keeps it.`);
    this.onChange?.();
  }

  /** Returns a message for each tool name collision. */
  private rebuildRoutes(): string[] {
    const collisions: string[] = [];
    this.routes = new Map();
    for (const upstream of this.upstreams) {
      for (const tool of upstream.tools) {
        const owner = this.owners.getOrInsert(tool.name, upstream);
        const names = `${owner.spec.name} and ${upstream.spec.name}`;
        if (owner === upstream) this.routes.set(tool.name, { tool, upstream });
        else collisions.push(`${names} both have a tool named ${tool.name}.`);
      }
    }
    return collisions;
  }
}
