import type { EffectAssets } from "./assets.js";
import { Follower } from "./follower.js";
import type { Manager, PlayOptions, Viewer } from "./manager.js";
import type { Vector } from "./packing.js";
import type { Playing } from "./playing.js";
import type { PreparedEffect } from "./prepare.js";

/** @internal What every engine's manager does: it plays assets through their reloads, and moves plays that follow. */
export class AssetManager {
  readonly #held = new Map<EffectAssets, { drawn: { dispose(): void }; onReload(old: PreparedEffect): void }>();
  readonly #followers = new Map<Playing, (jumps: boolean) => void>();

  /** `hold` makes what the engine needs to draw one version of an effect. */
  constructor(
    readonly manager: Manager,
    readonly hold: (prepared: PreparedEffect) => { dispose(): void },
  ) {}

  preload(assets: EffectAssets, count: number): void {
    this.manager.preload(assets.effect, count);
    this.#keep(assets);
  }

  /** `place` gives the matrix of an object to follow. The effect stays where it is whenever that gives nothing. */
  play(assets: EffectAssets, options: PlayOptions, place?: () => readonly number[] | undefined): Playing {
    // It starts there, or the manager would not cull it while the origin was in view.
    const position = place?.()?.slice(12, 15) as Vector | undefined;
    const playing = this.manager.play(assets.effect, { ...options, ...(position && { position }) });
    this.#keep(assets);
    if (!place) return playing;
    const follower = new Follower(playing);
    const follow = (jumps: boolean) => {
      const matrix = place();
      if (matrix) follower.moveTo(matrix, jumps);
    };
    follow(true);
    this.#followers.set(playing, follow);
    return playing;
  }

  update(seconds: number, viewers: readonly Viewer[]): void {
    for (const [playing, follow] of this.#followers) {
      if (playing.exists) follow(false);
      else this.#followers.delete(playing);
    }
    this.manager.update(seconds, viewers);
  }

  unload(assets: EffectAssets): void {
    const held = this.#held.get(assets);
    if (!held) return;
    this.manager.unload(assets.effect);
    assets.onReload.delete(held.onReload);
    held.drawn.dispose();
    this.#held.delete(assets);
  }

  dispose(): void {
    for (const assets of this.#held.keys()) this.unload(assets);
    this.#followers.clear();
    this.manager.dispose();
  }

  #keep(assets: EffectAssets): void {
    if (this.#held.has(assets)) return;
    const held = {
      drawn: this.hold(assets.prepared),
      onReload: (old: PreparedEffect) => {
        this.manager.replace(old.effect, assets.effect);
        held.drawn.dispose();
        held.drawn = this.hold(assets.prepared);
      },
    };
    assets.onReload.add(held.onReload);
    this.#held.set(assets, held);
  }
}
