import { Box3, type Camera, Matrix4, type ShaderMaterial, Vector3, type WebGLRenderer } from "three";
import { type Batch, DrawData } from "../draw.js";
import type { EffectAssets } from "./assets.js";
import { LayerMaterial } from "./material.js";
import type { ObjectInstance } from "./object-instance.js";
import { holdPictureCopies } from "./picture-copy.js";
import { RecordTexture } from "./records.js";
import type { Surroundings } from "./surroundings.js";

const [simulationFromCamera, vector] = [new Matrix4(), new Vector3()];

/** @internal What an object holds to draw its instance. It is worked out only when a camera needs it. */
export class Drawing {
  readonly instance: ObjectInstance;
  readonly data: DrawData;
  readonly #layers: LayerMaterial[];
  readonly #records = {
    particles: new RecordTexture(),
    details: new RecordTexture(),
    stripPoints: new RecordTexture(),
  };
  readonly #owned: { dispose(): void }[];
  readonly #sorted = { revision: -1, camera: new Matrix4(), batches: [] as readonly Batch[] };
  readonly #measured = { revision: -1, box: new Box3() };

  constructor({ effect, layers }: EffectAssets, instance: ObjectInstance) {
    this.instance = instance;
    this.data = new DrawData(effect.library);
    this.#layers = layers.map((layer) => new LayerMaterial(layer, this.#records, instance.worldFromSimulation));
    this.#owned = [instance, this.data, ...Object.values(this.#records), ...this.materials];
    if (layers.some(({ state }) => state.readsSceneColor)) this.#owned.push(holdPictureCopies());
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

  /** Makes the records for a camera, unless they are already those. */
  sortFor({ matrixWorld }: Camera): void {
    const sorted = this.#sorted;
    if (sorted.revision === this.instance.revision && sorted.camera.equals(matrixWorld)) return;
    simulationFromCamera.copy(this.instance.worldFromSimulation).invert().multiply(matrixWorld);
    this.data.fill([this.instance], {
      position: vector.setFromMatrixPosition(simulationFromCamera).toArray(),
      forward: vector.set(0, 0, -1).transformDirection(simulationFromCamera).toArray(),
    });
    const { particles, details, stripPoints, batches } = this.data.records();
    this.#records.particles.upload(particles);
    this.#records.details.upload(details);
    this.#records.stripPoints.upload(stripPoints);
    [sorted.revision, sorted.batches] = [this.instance.revision, batches];
    sorted.camera.copy(matrixWorld);
  }

  /** Readies a layer's material for its draw call, and returns how many records that should draw. */
  prepare(layer: number, renderer: WebGLRenderer, camera: Camera, surroundings: Surroundings): number {
    this.sortFor(camera);
    const batch = this.#sorted.batches.find((batch) => batch.layer === layer);
    if (batch) this.#layers[layer]?.prepare(batch, renderer, camera, surroundings);
    return batch?.recordCount ?? 0;
  }

  dispose(): void {
    for (const owned of this.#owned.splice(0)) owned.dispose();
  }
}
