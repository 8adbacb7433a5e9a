import type { Effect } from "./effect.js";
import { emitterIndex } from "./instance.js";
import { type Argument, whole } from "./library.js";
import type { Manager } from "./manager.js";
import {
  type EmitFrom,
  type EmitPoints,
  floats,
  packEmitFrom,
  packPoints,
  packTransform,
  type Transform,
} from "./packing.js";
import { PLAYING_INFO, u64 } from "./structs.js";

/** One of a manager's effects. It needs no disposing of, and once the effect has ended its methods do nothing. */
export class Playing {
  /** What it plays, which changes when that is replaced. */
  effect: Effect;
  readonly #manager: Manager;
  readonly #handle: bigint;

  /** @internal */
  constructor(manager: Manager, handle: bigint, effect: Effect) {
    [this.#manager, this.#handle, this.effect] = [manager, handle, effect];
  }

  /** Whether it has neither ended nor been removed. */
  get exists(): boolean {
    return this.#info()?.exists ?? false;
  }

  /** Whether it is simulated and drawn, and not culled. */
  get shown(): boolean {
    return this.#info()?.shown ?? false;
  }

  /** Whether it is over, though it may have been kept. */
  get finished(): boolean {
    const info = this.#info();
    return !info?.exists || info.finished;
  }

  /** Seconds since it began, whether or not it has been in view. */
  get time(): number {
    return this.#info()?.time ?? 0;
  }

  /** How many particles are alive, while it is shown. */
  get live(): number {
    return this.#info()?.live ?? 0;
  }

  /** The seed that it plays with. */
  get seed(): number {
    return this.#info()?.seed ?? 0;
  }

  /** Stops gently. It ends when its last particle does. */
  stop(): void {
    this.#tell("stop");
  }

  /** Ends it at once, with no event. */
  remove(): void {
    this.#tell("remove");
    this.#manager.plays.delete(this.#handle);
  }

  /** Goes back to before the beginning, and undoes any stop. */
  restart(): void {
    this.#tell("restart");
  }

  /** Jumps to a time, in either direction. */
  seek(seconds: number): void {
    this.#tell("seek", seconds);
  }

  /** Moves it there over the next update, with births spread along the way. */
  setTransform(transform: Transform): void {
    this.#manager.library.lend(packTransform(transform), (address) => this.#tell("set_transform", address));
  }

  /** Moves it there with nothing born along the way. */
  teleport(transform: Transform): void {
    this.#manager.library.lend(packTransform(transform), (address) => this.#tell("teleport", address));
  }

  /** As `setTransform` or `teleport`, for a parent that may be mirrored or stretched. It takes 16 numbers, by columns. */
  setMatrix(matrix: ArrayLike<number>, teleports = false): void {
    this.#manager.library.lend(floats(matrix, 16), (address) => this.#tell("set_matrix", address, Number(teleports)));
  }

  /** Sets a number, which is held to its range; a vector; or three or four channels of sRGB, from 0 to 1. */
  setParameter(name: string, value: number | readonly number[]): void {
    const [{ library }, values] = [this.#manager, new Float32Array(typeof value === "number" ? [value] : value)];
    library.lendText(name, (text) =>
      library.lend(values, (address) => this.#tell("set_parameter", text, address, values.length)),
    );
  }

  /** Has an emitter, by its name or its place in the list, emit at the next tick, within its budget. */
  emit(emitter: string | number, count: number, from?: EmitFrom): void {
    const request = [emitterIndex(this.effect, emitter), whole(count, "count")];
    if (from) this.#manager.library.lend(packEmitFrom(from), (address) => this.#tell("emit_from", ...request, address));
    else this.#tell("emit", ...request);
  }

  /** Replaces the points that it emits from. Of a long list it takes 16,384. With none, emitters use their shapes. */
  setPoints(points: EmitPoints): void {
    const [packed, count] = packPoints(points);
    this.#manager.library.lend(packed, (address) => this.#tell("set_points", address, count));
  }

  /** From the next update, it is as if it had always had this seed. */
  setSeed(seed: number): void {
    this.#tell("set_seed", whole(seed, "seed"));
  }

  /** Holds its time still, or lets it run. */
  setPaused(paused: boolean): void {
    this.#tell("set_paused", Number(paused));
  }

  /** Sets how fast its time runs, from 0 to 1,000. */
  setSpeed(speed: number): void {
    this.#tell("set_speed", speed);
  }

  /** Sets the game's layers that it is on, a bit for each. */
  setLayers(layers: number): void {
    this.#tell("set_layers", layers);
  }

  /** Sets its priority for the particle budget. */
  setPriority(priority: number): void {
    this.#tell("set_priority", priority);
  }

  /** Sets how far from every viewer it is culled. */
  setMaxDistance(distance: number): void {
    this.#tell("set_max_distance", distance);
  }

  /** As `Instance.hash`, or zeros unless it is shown. It is for tests. */
  hash(): string {
    const { library, address } = this.#manager;
    return library.ask("playing_hash", u64, address, this.#handle).toString(16).padStart(16, "0");
  }

  #info() {
    const manager = this.#manager;
    if (manager.plays.has(this.#handle))
      return manager.library.ask("playing_info", PLAYING_INFO, manager.address, this.#handle);
  }

  #tell(verb: string, ...values: Argument[]): void {
    const manager = this.#manager;
    manager.revision++;
    if (manager.plays.has(this.#handle))
      manager.library.call(`playing_${verb}`, manager.address, this.#handle, ...values);
  }
}
