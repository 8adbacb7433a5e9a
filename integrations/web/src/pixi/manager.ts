import { type Container, type DestroyOptions, Matrix, type Rectangle } from "pixi.js";
import { AssetManager } from "../asset-manager.js";
import type { EffectAssets } from "../assets.js";
import type { Camera, DrawData } from "../draw.js";
import type { InstanceOptions } from "../instance.js";
import type { PlayOptions as PlacedOptions, Viewer } from "../manager.js";
import { managing } from "../managing.js";
import type { Transform } from "../packing.js";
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
export class EffectManager extends managing(EffectView) {
  constructor(runtime: Runtime, { eventCapacity, ...options }: EffectManagerOptions = {}) {
    super(runtime.library, options);
    this.playback = new AssetManager(runtime.createManager({ eventCapacity }), (prepared) => {
      this.versions.set(prepared.effect, prepared);
      return { dispose: () => this.versions.delete(prepared.effect) };
    });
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
    return this.playback.play(assets, { ...options, ...start }, follow && (() => place(follow)));
  }

  /** Moves every effect on. Given the part of the stage that shows, such as `app.screen`, those outside it cost nothing. */
  update(seconds: number, screen?: Rectangle): void {
    this.playback.update(seconds, screen ? [this.#viewer(screen)] : []);
    this.onViewUpdate();
  }

  /** Removes every play of an effect, and frees its instances. */
  unloadEffect(assets: EffectAssets): void {
    this.playback.unload(assets);
  }

  /** Frees all but the assets. */
  override destroy(options?: DestroyOptions): void {
    super.destroy(options);
    this.playback.dispose();
  }

  /** @internal */
  protected override fill(data: DrawData, camera: Camera): void {
    data.fillFromManager(this.playback.manager, camera);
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
