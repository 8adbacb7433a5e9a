import type { Effect } from "./effect.js";
import { Handle, MotefxError, whole } from "./library.js";
import { BOUNDS, EVENT, INSTANCE_INFO, pointer, u64, type ValueOf } from "./structs.js";

export interface InstanceOptions {
  /** The most deaths and collisions that one advance reports. At 0, the default, none are looked for. */
  eventCapacity?: number;
}

export type Vector = readonly [x: number, y: number, z: number];

/** Where an effect is in the game's world. */
export interface Transform {
  position?: Vector;
  /** A quaternion. */
  rotation?: readonly [x: number, y: number, z: number, w: number];
  /** Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000. */
  scale?: number;
}

/** A box along the world's axes. */
export interface Bounds {
  readonly min: Vector;
  readonly max: Vector;
}

/** A death or a collision, in the world. `normal` is that of the surface at a collision, and otherwise zero. */
export type ParticleEvent = Readonly<ValueOf<typeof EVENT>>;

/** One playing copy of an effect. It shows nothing until it is first advanced, so it can be placed first. */
export class Instance extends Handle {
  readonly effect: Effect;
  /** @internal Counts the calls that may have changed what there is to draw. */
  revision = 0;

  /** @internal */
  constructor(effect: Effect, { eventCapacity = 0 }: InstanceOptions) {
    const { library } = effect;
    const address = library.ask("instance_create", pointer, effect.address, whole(eventCapacity, "eventCapacity"));
    super(library, "instance", address);
    this.effect = effect;
  }

  /** Seconds since the effect began. */
  get time(): number {
    return this.#info().time;
  }

  /** How many particles are alive. */
  get live(): number {
    return this.#info().live;
  }

  /** Whether nothing is left to draw and nothing more will be born. A looping effect must be stopped first. */
  get finished(): boolean {
    return this.#info().finished;
  }

  /** How many events of the last advance did not fit. */
  get missedEvents(): number {
    return Number(this.#info().missedEvents);
  }

  /** Plays on by any step. However long it is, it costs no more than a seek, and leaves no backlog of births. */
  advance(seconds: number): void {
    this.#tell("advance", seconds);
  }

  /**
   * Jumps to a time, in either direction, and shows just what playing there would with the input as it is now. If that
   * is too much work it throws `seek_too_long`, as a long advance does, and plays on from there with no particles.
   */
  seek(seconds: number): void {
    this.#tell("seek", seconds);
  }

  /** Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay. */
  restart(): void {
    this.#tell("restart");
  }

  /** Stops gently: emission ends, the emitters of the stop phase play, and particles live out their lives. */
  stop(): void {
    this.#tell("stop");
  }

  /** Stops at once: every particle is gone, and none is born until a seek or a restart. */
  clear(): void {
    this.#tell("clear");
  }

  /** Replaces the file's seed. From the next advance or seek, it is as if the instance had always had this one. */
  setSeed(seed: number): void {
    this.#tell("set_seed", whole(seed, "seed"));
  }

  /** Thins the effect out for a slow device: only this share of births, from 0 to 1, happen. */
  setDensity(share: number): void {
    this.#tell("set_density", share);
  }

  /** Moves the effect there over the next advance, with births spread along the way. */
  setTransform(transform: Transform): void {
    this.#place("set_transform", transform);
  }

  /** Moves the effect there with nothing born along the way. */
  teleport(transform: Transform): void {
    this.#place("teleport", transform);
  }

  /** Sets a number, which is held to its range; a vector; or three or four channels of sRGB, from 0 to 1. */
  setParameter(name: string, value: number | readonly number[]): void {
    const values = new Float32Array(typeof value === "number" ? [value] : value);
    this.library.lendText(name, (text) =>
      this.library.lend(values, (address) => this.#tell("set_parameter", text, address, values.length)),
    );
  }

  /** Has an emitter, by its name or its place in the list, emit at the next tick, within its budget. */
  emit(emitter: string | number, count: number): void {
    const index = typeof emitter === "number" ? emitter : this.effect.emitters.indexOf(emitter);
    if (typeof emitter === "string" && index < 0) {
      const known = this.effect.emitters.join(", ");
      throw new MotefxError("bad_argument", `no emitter is called "${emitter}"; expected one of ${known}`);
    }
    this.#tell("emit", whole(index, "emitter"), whole(count, "count"));
  }

  /** A box that holds every vertex now, from any view, unless there is nothing to draw. It looks at every particle. */
  bounds(): Bounds | undefined {
    const { min, max, empty } = this.library.ask("instance_bounds", BOUNDS, this.address);
    return empty ? undefined : { min, max };
  }

  /** The deaths and collisions of the last advance, if the instance was given an `eventCapacity`. */
  events(): ParticleEvent[] {
    return this.library.askEach("instance_event", EVENT, this.address, this.#info().eventCount);
  }

  /** A hash of the live particles, which is the same in every runtime and from `motefx sim`. It is for tests. */
  hash(): string {
    return this.library.ask("instance_hash", u64, this.address).toString(16).padStart(16, "0");
  }

  #info() {
    return this.library.ask("instance_info", INSTANCE_INFO, this.address);
  }

  #tell(verb: string, ...values: number[]): void {
    this.revision++;
    this.library.call(`instance_${verb}`, this.address, ...values);
  }

  #place(verb: string, { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = 1 }: Transform): void {
    const [[x, y, z], [i, j, k, w]] = [position, rotation];
    this.library.lend(Float32Array.of(x, y, z, i, j, k, w, scale), (address) => this.#tell(verb, address));
  }
}
