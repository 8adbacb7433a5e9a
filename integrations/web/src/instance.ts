import type { Effect } from "./effect.js";
import { Handle, MotefxError, whole } from "./library.js";
import {
  type Collider,
  type EmitFrom,
  type EmitPoints,
  floats,
  packColliders,
  packEmitFrom,
  packPoints,
  packTransform,
  type Transform,
  type Vector,
} from "./packing.js";
import { BOUNDS, CUE, EVENT, INSTANCE_INFO, pointer, u64, type ValueOf } from "./structs.js";

export interface InstanceOptions {
  /** The most deaths and collisions that one advance reports. At 0, the default, none are looked for. */
  eventCapacity?: number;
}

/** A box along the world's axes. */
export interface Bounds {
  readonly min: Vector;
  readonly max: Vector;
}

/** A death or a collision, in the world. `normal` is that of the surface at a collision, and otherwise zero. */
export type ParticleEvent = Readonly<ValueOf<typeof EVENT>>;

/** A cue that has come: what the file calls it, and when it came, in seconds since the effect began. */
export interface Cue {
  readonly name: string;
  readonly time: number;
}

/** One playing copy of an effect. It shows nothing until it is first advanced, so it can be placed first. */
export class Instance extends Handle {
  /** @internal Counts the calls that may have changed what there is to draw. */
  revision = 0;
  #effect: Effect;
  readonly #eventCapacity: number;

  /** @internal */
  constructor(effect: Effect, { eventCapacity = 0 }: InstanceOptions) {
    super(effect.library, "instance", create(effect, eventCapacity));
    [this.#effect, this.#eventCapacity] = [effect, eventCapacity];
  }

  /** What it plays. */
  get effect(): Effect {
    return this.#effect;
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

  /** Sets the quality that its levels of detail go by, from 0 for the slowest device to 1, the default. */
  setQuality(quality: number): void {
    this.#tell("set_quality", quality);
  }

  /** Says how many metres the camera is from it, for its levels of detail. The default is 0. */
  setDistance(metres: number): void {
    this.#tell("set_distance", metres);
  }

  /** Replaces the points that it emits from. Of a long list it takes 16,384. With none, emitters use their shapes. */
  setPoints(points: EmitPoints): void {
    const [packed, count] = packPoints(points);
    this.library.lend(packed, (address) => this.#tell("set_points", address, count));
  }

  /** Moves the effect there over the next advance, with births spread along the way. */
  setTransform(transform: Transform): void {
    this.#place("set_transform", transform);
  }

  /** Moves the effect there with nothing born along the way. */
  teleport(transform: Transform): void {
    this.#place("teleport", transform);
  }

  /** Tells it that the game has moved its whole world by `offset`. The particles that it has left behind move too. */
  shiftOrigin(offset: Vector): void {
    this.library.lend(floats(offset, 3), (address) => this.#tell("shift_origin", address));
  }

  /** Replaces the game's colliders. It takes the 16 that are nearest to it. */
  setColliders(colliders: readonly Collider[]): void {
    this.library.lend(packColliders(colliders), (address) => this.#tell("set_colliders", address, colliders.length));
  }

  /** As `setTransform` or `teleport`, for a parent that may be mirrored or stretched. It takes 16 numbers, by columns. */
  setMatrix(matrix: ArrayLike<number>, teleports = false): void {
    this.library.lend(floats(matrix, 16), (address) => this.#tell("set_matrix", address, Number(teleports)));
  }

  /** Sets a number, which is held to its range; a vector; or three or four channels of sRGB, from 0 to 1. */
  setParameter(name: string, value: number | readonly number[]): void {
    const values = new Float32Array(typeof value === "number" ? [value] : value);
    this.library.lendText(name, (text) =>
      this.library.lend(values, (address) => this.#tell("set_parameter", text, address, values.length)),
    );
  }

  /** Has an emitter, by its name or its place in the list, emit at the next tick, within its budget. */
  emit(emitter: string | number, count: number, from?: EmitFrom): void {
    const request = [emitterIndex(this.effect, emitter), whole(count, "count")];
    if (from) this.library.lend(packEmitFrom(from), (address) => this.#tell("emit_from", ...request, address));
    else this.#tell("emit", ...request);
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

  /** The cues that the last advance played through, in order of time. A seek has none. */
  cues(): Cue[] {
    const { library } = this;
    return library
      .askAll("instance_cue", CUE, this.address)
      .map(({ name, time }) => ({ name: library.text(name), time }));
  }

  /** A hash of the live particles, which is the same in every runtime and from `motefx sim`. It is for tests. */
  hash(): string {
    return this.library.ask("instance_hash", u64, this.address).toString(16).padStart(16, "0");
  }

  /** @internal Becomes a new instance of this effect. */
  protected recreate(effect: Effect): void {
    this.replaceWith(create(effect, this.#eventCapacity));
    this.#effect = effect;
    this.revision++;
  }

  #info() {
    return this.library.ask("instance_info", INSTANCE_INFO, this.address);
  }

  #tell(verb: string, ...values: number[]): void {
    this.revision++;
    this.library.call(`instance_${verb}`, this.address, ...values);
  }

  #place(verb: string, transform: Transform): void {
    this.library.lend(packTransform(transform), (address) => this.#tell(verb, address));
  }
}

function create({ library, address }: Effect, eventCapacity: number): number {
  return library.ask("instance_create", pointer, address, whole(eventCapacity, "eventCapacity"));
}

/** @internal */
export function emitterIndex({ emitters }: Effect, emitter: string | number): number {
  if (typeof emitter === "number") return whole(emitter, "emitter");
  if (emitters.includes(emitter)) return emitters.indexOf(emitter);
  throw new MotefxError("bad_argument", `no emitter is called "${emitter}"; expected one of ${emitters.join(", ")}`);
}
