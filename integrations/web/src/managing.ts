import type { AssetManager } from "./asset-manager.js";
import type { EffectAssets } from "./assets.js";
import type { ManagerEvent } from "./manager.js";
import type { Collider } from "./packing.js";

/** What a manager does in every engine. Its places are in metres, with Y up. */
export interface Managing {
  /** @internal The engine's constructor sets it. */
  playback: AssetManager;
  /** How many effects have not ended, and how many of those are simulated and drawn. */
  readonly counts: { playing: number; shown: number };
  /** Makes instances now, so that `count` copies of an effect can play at once with no more being made. */
  preload(assets: EffectAssets, count: number): void;
  /** What happened in the last update. Deaths and collisions need an `eventCapacity`. */
  events(): readonly ManagerEvent[];
  /** Thins births so that the effects in view hold about this many particles at most. `undefined` lifts the limit. */
  setBudget(particles: number | undefined): void;
  /** Sets the quality that levels of detail go by, from 0 for the slowest device to 1, the default. */
  setQuality(quality: number): void;
  /** Replaces the game's colliders. Each effect takes the 16 that are nearest to it. */
  setColliders(colliders: readonly Collider[]): void;
}

// biome-ignore lint/suspicious/noExplicitAny: TypeScript knows a mixin by just this signature.
type Class<Made> = abstract new (...values: any[]) => Made;

/** An engine's class, with the methods that every manager has. */
export function managing<Base extends Class<object>>(base: Base): Base & Class<Managing> {
  abstract class Managed extends base implements Managing {
    declare playback: AssetManager;

    get counts() {
      return this.playback.manager.counts;
    }

    preload(assets: EffectAssets, count: number) {
      this.playback.preload(assets, count);
    }

    events() {
      return this.playback.manager.events();
    }

    setBudget(particles: number | undefined) {
      this.playback.manager.setBudget(particles);
    }

    setQuality(quality: number) {
      this.playback.manager.setQuality(quality);
    }

    setColliders(colliders: readonly Collider[]) {
      this.playback.manager.setColliders(colliders);
    }
  }
  return Managed;
}
