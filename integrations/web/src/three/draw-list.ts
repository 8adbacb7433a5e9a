import { type Camera, MathUtils, Vector3 } from "three";
import { type Batch, DrawData, type PointLight, type Camera as View } from "../draw.js";
import type { Library } from "../library.js";
import { RecordTexture, type RecordTextures } from "./records.js";

/** @internal */
export function viewOf({ matrixWorld, projectionMatrix }: Camera): View {
  const [vector, halfHeight] = [new Vector3(), 1 / Math.abs(projectionMatrix.elements[5])];
  const isParallel = projectionMatrix.elements[11] === 0;
  return {
    position: vector.setFromMatrixPosition(matrixWorld).toArray(),
    forward: vector.set(0, 0, -1).transformDirection(matrixWorld).toArray(),
    up: vector.set(0, 1, 0).transformDirection(matrixWorld).toArray(),
    fieldOfView: isParallel ? 0 : 2 * MathUtils.radToDeg(Math.atan(halfHeight)),
    heightMetres: 2 * halfHeight,
  };
}

/** @internal Records on the GPU, and their batches. They are made only when a camera needs them. */
export class DrawList {
  readonly data: DrawData;
  readonly records: RecordTextures = {
    particles: new RecordTexture(),
    details: new RecordTexture(),
    stripPoints: new RecordTexture(),
  };
  #last = { asked: "", batches: [] as readonly Batch[], lights: [] as readonly PointLight[] };

  constructor(
    library: Library,
    readonly fill: (data: DrawData, view: View, layers: number) => void,
  ) {
    this.data = new DrawData(library);
  }

  /** `revision` changes whenever what there is to draw may have. */
  batchesFor(camera: Camera, revision: number): readonly Batch[] {
    const view = viewOf(camera);
    const asked = `${revision} ${camera.layers.mask} ${Object.values(view)}`;
    if (asked === this.#last.asked) return this.#last.batches;
    this.fill(this.data, view, camera.layers.mask);
    const { particles, details, stripPoints, batches } = this.data.records();
    this.records.particles.upload(particles);
    this.records.details.upload(details);
    this.records.stripPoints.upload(stripPoints);
    this.#last = { asked, batches, lights: this.data.lights() };
    return batches;
  }

  /** The camera's render then finds its batches ready. */
  lightsFor(camera: Camera, revision: number): readonly PointLight[] {
    this.batchesFor(camera, revision);
    return this.#last.lights;
  }

  dispose(): void {
    for (const owned of [this.data, ...Object.values(this.records)]) owned.dispose();
  }
}
