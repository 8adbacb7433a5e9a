import { type Container, type DestroyOptions, Matrix, type Rectangle } from "pixi.js";
import { AssetManager } from "../asset-manager.js";
import type { EffectAssets } from "../assets.js";
import type { Camera, DrawData } from "../draw.js";
import type { InstanceOptions } from "../instance.js";
import type { ManagerEvent, PlayOptions as PlacedOptions, Viewer } from "../manager.js";
import type { Collider, Transform } from "../packing.js";
import type { Playing } from "../playing.js";
import type { Runtime } from "../runtime.js";
import { EffectView, type EffectViewOptions, matrixBetween, placeOf } from "./view.js";

export interface EffectManagerOptions extends EffectViewOptions, InstanceOptions {}

export interface PlayOptions extends Omit<PlacedOptions, keyof Transform> {
  /** Its place, in the manager's own pixels. */
  x?: number;
  y?: number;
  /** Clockwise, in radians. */
  rotation?: number;
  scale?: number;
  /** A container whose place it takes at each update instead, for as long as that is not destroyed. */
  follow?: Container;
}

/** Plays any number of effects as one display object, with one list that is sorted across them. */
export class EffectManager extends EffectView {
  readonly #effects: AssetManager;

  constructor(runtime: Runtime, { eventCapacity, ...options }: EffectManagerOptions = {}) {
    super(runtime.library, options);
    this.#effects = new AssetManager(runtime.createManager({ eventCapacity }), (prepared) => {
      this.versions.set(prepared.effect, prepared);
      return { dispose: () => this.versions.delete(prepared.effect) };
    });
  }

  /** How many effects have not ended, and how many of those are simulated and drawn. */
  get counts(): { playing: number; shown: number } {
    return this.#effects.manager.counts;
  }

  /** Makes instances now, so that `count` copies of an effect can play at once with no more being made. */
  preload(assets: EffectAssets, count: number): void {
    this.#effects.preload(assets, count);
  }

  /** Starts an effect. It shows from the next update, and ends by itself. */
  play(assets: EffectAssets, { x = 0, y = 0, rotation = 0, scale = 1, follow, ...options }: PlayOptions = {}): Playing {
    const size = this.pixelsPerMetre;
    const start: Transform = {
      position: [x / size, -y / size, 0],
      rotation: [0, 0, -Math.sin(rotation / 2), Math.cos(rotation / 2)],
      scale,
    };
    const place = (target: Container) => (target.destroyed ? undefined : placeOf(matrixBetween(target, this), size));
    return this.#effects.play(assets, { ...options, ...start }, follow && (() => place(follow)));
  }

  /** Moves every effect on. Given the part of the stage that shows, such as `app.screen`, those outside it cost nothing. */
  update(seconds: number, screen?: Rectangle): void {
    this.#effects.update(seconds, screen ? [this.#viewer(screen)] : []);
    this.onViewUpdate();
  }

  /** What happened in the last update. Deaths and collisions need an `eventCapacity`, and are in metres with Y up. */
  events(): readonly ManagerEvent[] {
    return this.#effects.manager.events();
  }

  /** Thins births so that the effects in view hold about this many particles at most. `undefined` lifts the limit. */
  setBudget(particles: number | undefined): void {
    this.#effects.manager.setBudget(particles);
  }

  /** Replaces the game's colliders, which are in metres with Y up. Each effect takes the 16 that are nearest to it. */
  setColliders(colliders: readonly Collider[]): void {
    this.#effects.manager.setColliders(colliders);
  }

  /** Removes every play of an effect, and frees its instances. */
  unloadEffect(assets: EffectAssets): void {
    this.#effects.unload(assets);
  }

  /** Frees all but the assets. */
  override destroy(options?: DestroyOptions): void {
    super.destroy(options);
    this.#effects.dispose();
  }

  /** @internal */
  protected override fill(data: DrawData, camera: Camera): void {
    data.fillFromManager(this.#effects.manager, camera);
  }

  #viewer({ x, y, width, height }: Rectangle): Viewer {
    const screenFromWorld = this.getGlobalTransform(new Matrix(), false).append(this.localFromWorld);
    const middle = screenFromWorld.applyInverse({ x: x + width / 2, y: y + height / 2 });
    const { a, b, c, d, tx, ty } = screenFromWorld
      .translate(-x - width / 2, -y - height / 2)
      .scale(2 / width, 2 / height);
    // In perspective, what is nearer spreads out from this object's origin.
    const spread = -1 / (this.cameraDistance ?? Number.POSITIVE_INFINITY);
    return {
      position: [middle.x, middle.y, 0],
      clipFromWorld: [a, b, 0, 0, c, d, 0, 0, tx * spread, ty * spread, 0, spread, tx, ty, 0, 1],
    };
  }
}
