import { type Container, type DestroyOptions, Matrix } from "pixi.js";
import type { EffectAssets } from "../assets.js";
import type { Camera, DrawData } from "../draw.js";
import { FollowingInstance } from "../following-instance.js";
import type { Instance, InstanceOptions } from "../instance.js";
import { EffectView, type EffectViewOptions, matrixBetween, placeOf } from "./view.js";

export interface EffectSpriteOptions extends EffectViewOptions, InstanceOptions {
  /** The container that particles stay behind in, such as a level that scrolls. The default is its parent. */
  world?: Container;
}

/** A playing effect for PixiJS's WebGL renderer. Move it as any container, and call `update` once a frame. */
export class EffectSprite extends EffectView {
  /** The container that particles stay behind in. Without one it is the parent. */
  world: Container | undefined;
  readonly #assets: EffectAssets;
  readonly #instance: FollowingInstance;
  readonly #onReload = () => {
    this.#instance.reload(this.#assets.effect);
    this.versions.clear();
    this.versions.set(this.#assets.effect, this.#assets.prepared);
  };

  constructor(assets: EffectAssets, { world, eventCapacity, ...options }: EffectSpriteOptions = {}) {
    super(assets.effect.library, { label: assets.effect.name, ...options });
    [this.world, this.#assets] = [world, assets];
    this.#instance = new FollowingInstance(assets.effect, { eventCapacity }, () => this.#place());
    this.versions.set(assets.effect, assets.prepared);
    assets.onReload.add(this.#onReload);
  }

  /** For parameters, emitting, stopping, seeking and events. Its places are in the world's metres, with Y up. */
  get instance(): Instance {
    return this.#instance;
  }

  /** Plays on by `seconds`, which may be 0, while moving to where the sprite now is. */
  update(seconds: number): void {
    this.#instance.update(seconds);
    this.onViewUpdate();
  }

  /** Call it after a jump, so that nothing is born along the way. */
  teleport(): void {
    this.#instance.follow(true);
  }

  /** Frees all but the assets. */
  override destroy(options?: DestroyOptions): void {
    super.destroy(options);
    this.#assets.onReload.delete(this.#onReload);
    this.#instance.dispose();
  }

  /** @internal */
  protected override fill(data: DrawData, camera: Camera): void {
    data.fill([this.#instance], camera);
  }

  #place(): number[] {
    const [world, size] = [this.world ?? this.parent, this.pixelsPerMetre];
    const worldFromLocal = world ? matrixBetween(this, world) : this.getGlobalTransform(new Matrix(), false);
    this.localFromWorld
      .copyFrom(worldFromLocal)
      .invert()
      .append(new Matrix(size, 0, 0, -size));
    return placeOf(worldFromLocal, size) ?? new Array(16).fill(0);
  }
}
