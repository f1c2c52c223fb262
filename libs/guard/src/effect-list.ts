import type { Effect } from './effect.js';
import { replaceUnknown } from './text.js';

const effectCountMax = 256;

/** The distinct effects of one call, in order of detection. */
export class EffectList {
  private readonly byKey = new Map<string, Effect>();
  private readonly programsByEffect = new Map<Effect, string>();

  /** Past `effectCountMax`, `resource` becomes `*`, which matches every resource. */
  add({ action, resource, reach, rule }: Effect, programs: string): void {
    const effect: Effect = { action, resource: replaceUnknown(resource) };
    if (this.byKey.size >= effectCountMax) effect.resource = '*';
    if (reach) effect.reach = reach;
    if (rule) effect.rule = rule;
    this.byKey.set(`${action} ${reach} ${rule} ${effect.resource}`, effect);
    this.programsByEffect.set(effect, programs);
  }

  listPrograms(): string[] {
    return this.toArray().map((effect) => this.programsByEffect.get(effect) ?? '');
  }

  toArray(): Effect[] {
    return [...this.byKey.values()];
  }
}
