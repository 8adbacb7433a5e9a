import { Box3, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Effect } from "../effect.js";
import {
  type Bounds,
  Instance,
  type InstanceOptions,
  type ParticleEvent,
  type Transform,
  type Vector,
} from "../instance.js";

const [matrix, position, rotation, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];

/**
 * @internal An instance that follows an object. It remembers what it was told, so that a clone can be told the same.
 *
 * The simulator takes no mirror. So a mirrored object is simulated in a reflection of the world along Z, which leaves
 * gravity and the plane of a 2D game as they are, and all that comes out is reflected back.
 */
export class ObjectInstance extends Instance {
  /** It only ever changes Z. */
  readonly worldFromSimulation = new Matrix4();
  readonly #object: Object3D;
  readonly #settings = new Map<string, (instance: Instance) => void>();
  #stoppedAt: number | undefined;
  #isCleared = false;
  #hasBeenUpdated = false;
  /** After a seek that came before the first update, when the object may not have been placed: the emits since. */
  #earlySeek: Parameters<Instance["emit"]>[] | undefined;

  constructor(effect: Effect, options: InstanceOptions, object: Object3D) {
    super(effect, options);
    this.#object = object;
  }

  /** Plays on while moving to where the object is. */
  update(seconds: number): void {
    const emits = this.#earlySeek;
    this.#hasBeenUpdated = true;
    if (emits) {
      this.seek(this.time);
      for (const emit of emits) this.emit(...emit);
    }
    this.follow(false);
    this.advance(seconds);
  }

  /** Moves to where the object is. Being mirrored, or ceasing to be, is always a jump. */
  follow(jumps: boolean): void {
    this.#object.updateWorldMatrix(true, false);
    const { matrixWorld } = this.#object;
    const flips = matrixWorld.determinant() * this.worldFromSimulation.determinant() < 0;
    if (flips) this.#reflectAbout(position.setFromMatrixPosition(matrixWorld).z);
    const transform = transformOf(matrix.copy(this.worldFromSimulation).invert().multiply(matrixWorld));
    if (jumps || flips) this.teleport(transform);
    else this.setTransform(transform);
  }

  /** Takes another's seed, density, parameters and time. */
  copy(source: ObjectInstance): void {
    for (const tell of source.#settings.values()) tell(this);
    if (source.#stoppedAt !== undefined) {
      if (source.#stoppedAt > 0) this.seek(source.#stoppedAt);
      this.stop();
    }
    if (source.#isCleared) this.clear();
    else if (source.time > 0) this.seek(source.time);
  }

  override seek(seconds: number): void {
    this.follow(true);
    this.#earlySeek = undefined;
    super.seek(seconds);
    this.#isCleared = false;
    if (!this.#hasBeenUpdated) this.#earlySeek = [];
  }

  override emit(emitter: string | number, count: number): void {
    super.emit(emitter, count);
    this.#earlySeek?.push([emitter, count]);
  }

  override restart(): void {
    super.restart();
    [this.#stoppedAt, this.#isCleared, this.#earlySeek] = [undefined, false, undefined];
  }

  override stop(): void {
    super.stop();
    this.#stoppedAt ??= this.time;
  }

  override clear(): void {
    super.clear();
    [this.#isCleared, this.#earlySeek] = [true, undefined];
  }

  override setSeed(seed: number): void {
    super.setSeed(seed);
    this.#settings.set("seed", (instance) => instance.setSeed(seed));
  }

  override setDensity(share: number): void {
    super.setDensity(share);
    this.#settings.set("density", (instance) => instance.setDensity(share));
  }

  override setParameter(name: string, value: number | readonly number[]): void {
    super.setParameter(name, value);
    const kept = typeof value === "number" ? value : [...value];
    this.#settings.set(`parameter ${name}`, (instance) => instance.setParameter(name, kept));
  }

  override bounds(): Bounds | undefined {
    const bounds = super.bounds();
    const box =
      bounds && new Box3().setFromArray([...bounds.min, ...bounds.max]).applyMatrix4(this.worldFromSimulation);
    return box && { min: box.min.toArray(), max: box.max.toArray() };
  }

  override events(): ParticleEvent[] {
    const sign = this.worldFromSimulation.determinant();
    const direction = ([x, y, z]: Vector): [number, number, number] => [x, y, z * sign + 0];
    return super.events().map((event) => ({
      ...event,
      position: position.fromArray(event.position).applyMatrix4(this.worldFromSimulation).toArray(),
      velocity: direction(event.velocity),
      normal: direction(event.normal),
    }));
  }

  /** The plane goes through the object, so that the particles around it stay around it. */
  #reflectAbout(z: number): void {
    this.worldFromSimulation.premultiply(matrix.makeScale(1, 1, -1).setPosition(0, 0, 2 * z));
    if (this.worldFromSimulation.determinant() > 0 && this.live === 0) this.worldFromSimulation.identity();
  }
}

/** An effect has one scale, so it takes the mean of the matrix's three. */
function transformOf(unmirrored: Matrix4): Transform {
  unmirrored.decompose(position, rotation, scale);
  // A game may shrink an object to nothing.
  const mean = unmirrored.determinant() === 0 ? 0 : (scale.x + scale.y + scale.z) / 3;
  return {
    position: position.toArray(),
    rotation: [rotation.x, rotation.y, rotation.z, rotation.w],
    scale: Math.min(Math.max(mean, 1.001e-4), 1e4),
  };
}
