import { type Camera, Object3D, Quaternion, Vector3 } from "three";
import { DrawData } from "../draw.js";
import type { InstanceOptions } from "../effect.js";
import type { Instance, Transform } from "../instance.js";
import type { EffectAssets } from "./assets.js";
import { LayerMesh } from "./layer-mesh.js";
import { RecordTexture } from "./records.js";
import { Surroundings } from "./surroundings.js";

export interface EffectObjectOptions extends InstanceOptions {
  /** The light, depth and colour of the scene. */
  surroundings?: Surroundings;
}

const [place, turn, size, forward] = [new Vector3(), new Quaternion(), new Vector3(), new Vector3()];

/** A playing effect in a scene for `WebGLRenderer`. Move it as any object, and call `update` before each render. */
export class EffectObject extends Object3D {
  /** For parameters, emitting, stopping, seeking and events. Its transform follows the object's. */
  readonly instance: Instance;
  readonly surroundings: Surroundings;
  readonly #draw: DrawData;
  readonly #textures = { particles: new RecordTexture(), details: new RecordTexture(), strips: new RecordTexture() };
  readonly #meshes: LayerMesh[];

  constructor(assets: EffectAssets, options: EffectObjectOptions = {}) {
    super();
    this.name = assets.effect.name;
    this.instance = assets.effect.createInstance(options);
    this.surroundings = options.surroundings ?? new Surroundings();
    this.#draw = new DrawData(assets.effect.library);
    const { particles, details, strips } = this.#textures;
    this.#meshes = assets.layers.map(
      (own) => new LayerMesh(own, own.layer.shape.endsWith("strip") ? strips : particles, details, this.surroundings),
    );
    for (const mesh of this.#meshes) this.add(mesh);
  }

  /** Plays on by `seconds`, which may be 0, while moving to where the object now is, and sorts for `camera`. */
  update(seconds: number, camera: Camera): void {
    this.instance.setTransform(this.#transform());
    this.instance.advance(seconds);
    const view = {
      position: camera.getWorldPosition(place).toArray(),
      forward: camera.getWorldDirection(forward).toArray(),
    };
    this.#draw.fill([this.instance], view);
    const { particles, details, stripPoints, batches } = this.#draw.records();
    this.#textures.particles.upload(particles);
    this.#textures.details.upload(details);
    this.#textures.strips.upload(stripPoints);
    for (const [index, mesh] of this.#meshes.entries()) mesh.show(batches.find((batch) => batch.layer === index));
  }

  /** Call it after a jump, so that nothing is born along the way. */
  teleport(): void {
    this.instance.teleport(this.#transform());
  }

  /** Leaves the scene, and frees all but the assets. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    const drawn = this.#meshes.flatMap((mesh) => [mesh, mesh.geometry, mesh.material]);
    for (const owned of [this.instance, this.#draw, ...Object.values(this.#textures), ...drawn]) owned.dispose();
  }

  /** An effect has one scale, so it takes the mean of the object's three. */
  #transform(): Transform {
    this.updateWorldMatrix(true, false);
    this.matrixWorld.decompose(place, turn, size);
    const scale = this.matrixWorld.determinant() === 0 ? 0 : (Math.abs(size.x) + size.y + size.z) / 3;
    // A game may shrink an object to nothing, which leaves it no rotation.
    const rotation = scale === 0 ? undefined : ([turn.x, turn.y, turn.z, turn.w] as const);
    return { position: place.toArray(), rotation, scale: Math.min(Math.max(scale, 1.001e-4), 1e4) };
  }
}
