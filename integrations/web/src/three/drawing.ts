import { Box3, type Camera, Material, type Scene, type ShaderMaterial, type WebGLRenderer } from "three";
import type { Batch } from "../draw.js";
import type { FollowingInstance } from "../following-instance.js";
import type { PreparedEffect } from "../prepare.js";
import { DrawList } from "./draw-list.js";
import { LayerMaterial } from "./material.js";
import type { Surroundings } from "./surroundings.js";

/** @internal What an object holds to draw its instance. */
export class Drawing {
  readonly list: DrawList;
  readonly #layers: LayerMaterial[];
  readonly #measured = { revision: -1, box: new Box3() };

  constructor(
    readonly prepared: PreparedEffect,
    readonly instance: FollowingInstance,
  ) {
    this.list = new DrawList(instance.library, (data, view) => data.fill([instance], view));
    this.#layers = LayerMaterial.allOf(prepared.layers, this.list);
  }

  /** One for each layer. */
  get materials(): ShaderMaterial[] {
    return this.#layers.map(({ material }) => material);
  }

  /** A box in the world around all that there is to draw. */
  get box(): Box3 {
    const measured = this.#measured;
    if (measured.revision !== this.instance.revision) {
      const bounds = this.instance.bounds();
      measured.box.setFromArray(bounds ? [...bounds.min, ...bounds.max] : []);
      measured.revision = this.instance.revision;
    }
    return measured.box;
  }

  /** Takes what a game has set on another's materials. Where a reload has changed a layer's state, the new one holds. */
  takeSettings(source: Drawing): void {
    const stateOf = ({ prepared }: Drawing, layer: number) => {
      const { vertices, indices, textures, glsl, ...state } = prepared.layers[layer]?.material ?? {};
      return JSON.stringify(state);
    };
    const originals = source.materials;
    for (const [layer, material] of this.materials.entries()) {
      const original = originals[layer];
      if (original && stateOf(source, layer) === stateOf(this, layer)) {
        // Not `ShaderMaterial`'s, which would copy the uniforms too.
        Material.prototype.copy.call(material, original);
        material.setValues({ fog: original.fog, wireframe: original.wireframe });
      }
      material.clippingPlanes = (original ?? originals[0])?.clippingPlanes ?? null;
    }
  }

  sortFor(camera: Camera): readonly Batch[] {
    return this.list.batchesFor(camera, this.instance.revision);
  }

  /** Readies a layer's material for its draw call, and returns how many records that should draw. */
  prepare(
    layer: number,
    renderer: WebGLRenderer,
    camera: Camera,
    surroundings: Surroundings,
    isMirrored: boolean,
  ): number {
    const batch = this.sortFor(camera).find((batch) => batch.layer === layer);
    if (batch) this.#layers[layer]?.prepare(batch, renderer, camera, surroundings, isMirrored);
    return batch?.recordCount ?? 0;
  }

  /** Follows a layer's draw call. */
  finish(layer: number, renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    this.#layers[layer]?.finish(renderer, scene, camera);
  }

  dispose(): void {
    for (const owned of [this.list, ...this.#layers.splice(0)]) owned.dispose();
  }
}
