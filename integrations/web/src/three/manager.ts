import {
  ArrayCamera,
  BufferGeometry,
  type Camera,
  type GeometryGroup,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  type Scene,
  Vector3,
  type WebGLRenderer,
} from "three";
import { AssetManager } from "../asset-manager.js";
import type { PointLight } from "../draw.js";
import type { Effect } from "../effect.js";
import type { PlayOptions as PlacedOptions, Viewer } from "../manager.js";
import { managing } from "../managing.js";
import type { Vector } from "../packing.js";
import type { Playing } from "../playing.js";
import type { PreparedEffect } from "../prepare.js";
import type { Runtime } from "../runtime.js";
import { type EffectAssets, geometryOf } from "./assets.js";
import { DrawList } from "./draw-list.js";
import { LayerMaterial } from "./material.js";
import type { EffectObjectOptions } from "./object.js";
import { placeOf } from "./place.js";
import { Surroundings } from "./surroundings.js";

export interface PlayOptions extends PlacedOptions {
  /** An object whose place it takes at each update, instead of `position`, `rotation` and `scale`. */
  follow?: Object3D;
}

/** Plays any number of effects in a scene, as one list that is sorted across them. Positions are the world's. */
export class EffectManager extends managing(Object3D) {
  /** The light, depth and colour of the scene. */
  surroundings: Surroundings;
  readonly #list: DrawList;
  readonly #drawn = new Map<Effect, { mesh: Mesh<ReturnType<typeof geometryOf>>; layers: LayerMaterial[] }>();
  /** It draws nothing itself. Its turn among the scene's transparent objects is the list's. */
  readonly #marker = new Mesh(new BufferGeometry(), new MeshBasicMaterial({ transparent: true }));

  constructor(runtime: Runtime, { surroundings = new Surroundings(), ...options }: EffectObjectOptions = {}) {
    super();
    this.surroundings = surroundings;
    this.renderOrder = 1;
    this.layers.enableAll();
    const effects = new AssetManager(runtime.createManager(options), (prepared) => this.#hold(prepared));
    this.playback = effects;
    this.#list = new DrawList(runtime.library, (data, view, layers) =>
      data.fillFromManager(effects.manager, view, layers),
    );
    this.#marker.material.onBeforeRender = (renderer, scene, camera) => this.#draw(renderer, scene, camera);
    this.#adopt(this.#marker);
  }

  /** Starts an effect. It shows from the next update, and ends by itself. */
  play(assets: EffectAssets, { follow, ...options }: PlayOptions = {}): Playing {
    return this.playback.play(assets, options, follow && (() => placeOf(follow)));
  }

  /** Moves every effect on. Those that none of the cameras can see cost nothing. With none, none is culled. */
  update(seconds: number, cameras: Camera | readonly Camera[] = []): void {
    const eyes = [cameras].flat().flatMap((camera) => (camera instanceof ArrayCamera ? camera.cameras : [camera]));
    this.playback.update(seconds, eyes.map(viewerOf));
  }

  /** The lights of its effects that are on, from the most important to this camera to the least. */
  lightsFor(camera: Camera): readonly PointLight[] {
    return this.#list.lightsFor(camera, this.playback.manager.revision);
  }

  /** Tells it that the game has moved its whole world by `offset`. Every effect, particle and collider moves too. */
  shiftOrigin(offset: Vector): void {
    this.playback.manager.shiftOrigin(offset);
  }

  /** Removes every play of an effect, and frees its instances. */
  unload(assets: EffectAssets): void {
    this.playback.unload(assets);
  }

  /** Its effects belong to one scene, so a clone is an empty object in its place. */
  override clone(): this {
    return new Object3D().copy(this, false) as this;
  }

  /** Leaves the scene, and frees all but the assets. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    for (const owned of [this.playback, this.#list, this.#marker.geometry, this.#marker.material]) owned.dispose();
  }

  #hold(prepared: PreparedEffect): { dispose(): void } {
    const layers = LayerMaterial.allOf(prepared.layers, this.#list);
    // In the scene, three.js uploads its geometry and can compile its materials, but leaves drawing them to the list.
    const mesh = new Mesh(
      geometryOf(prepared),
      layers.map(({ material }) => Object.assign(material, { visible: false })),
    );
    this.#adopt(mesh);
    this.#drawn.set(prepared.effect, { mesh, layers });
    const dispose = () => {
      this.#drawn.delete(prepared.effect);
      mesh.removeFromParent();
      for (const layer of layers) layer.dispose();
    };
    return { dispose };
  }

  #adopt(mesh: Mesh): void {
    Object.assign(mesh, { frustumCulled: false, matrixWorldAutoUpdate: false, layers: this.layers, raycast() {} });
    Object.defineProperty(mesh, "renderOrder", { get: () => this.renderOrder, set() {} });
    this.add(mesh);
  }

  #draw(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const batches = this.#list.batchesFor(camera, this.playback.manager.revision);
    // `surroundings.color` shows the scene without its effects, so the layers that bend it go before the rest.
    for (const early of [true, false]) {
      for (const batch of batches) {
        const drawn = this.#drawn.get(batch.effect);
        const layer = drawn?.layers[batch.layer];
        if (!drawn || !layer || layer.isEarly(this.surroundings) !== early) continue;
        const { geometry } = drawn.mesh;
        layer.prepare(batch, renderer, camera, this.surroundings, false);
        geometry.instanceCount = batch.recordCount;
        renderer.renderBufferDirect(
          camera,
          scene,
          geometry,
          layer.material,
          drawn.mesh,
          geometry.groups[batch.layer] as GeometryGroup,
        );
        geometry.instanceCount = 0;
        layer.finish(renderer, scene, camera);
      }
    }
  }
}

function viewerOf(camera: Camera): Viewer {
  camera.updateWorldMatrix(true, false);
  return {
    position: new Vector3().setFromMatrixPosition(camera.matrixWorld).toArray(),
    clipFromWorld: new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).elements,
    layers: camera.layers.mask,
  };
}
