import type { Effect } from "./effect.js";
import { Follower } from "./follower.js";
import { Instance, type InstanceOptions } from "./instance.js";
import { MotefxError } from "./library.js";
import type { Collider, EmitFrom, EmitPoints } from "./packing.js";

/** @internal The instance of an object in a scene. It remembers what it was told, for clones and for reloads. */
export class FollowingInstance extends Instance {
  readonly #settings = new Map<string, (instance: Instance) => void>();
  readonly #follower = new Follower(this);
  #stoppedAt: number | undefined;
  #isCleared = false;
  #hasBeenUpdated = false;
  /** After a seek that came before the first update, when the object may not have been placed: the emits since. */
  #earlySeek: Parameters<Instance["emit"]>[] | undefined;

  /** `place` gives the object's matrix in the world, by columns. */
  constructor(
    effect: Effect,
    options: InstanceOptions,
    readonly place: () => readonly number[],
  ) {
    super(effect, options);
  }

  /** Moves to where the object is. */
  follow(jumps: boolean): void {
    this.#follower.moveTo(this.place(), jumps);
  }

  /** Plays on while moving to where the object is. */
  update(seconds: number): void {
    const emits = this.#earlySeek;
    this.#hasBeenUpdated = true;
    this.#withoutRefusal(() => {
      if (emits) this.seek(this.time);
      for (const emit of emits ?? []) this.emit(...emit);
      this.follow(false);
      this.advance(seconds);
    });
  }

  /** Takes another's seed, density, quality, points, parameters and time. */
  copy(source: FollowingInstance): void {
    this.#replay(source, source.time);
  }

  /** Goes on as another version of its effect. */
  reload(effect: Effect): void {
    const { time } = this;
    this.recreate(effect);
    this.#replay(this, time);
  }

  override seek(seconds: number): void {
    this.follow(true);
    this.#earlySeek = undefined;
    super.seek(seconds);
    this.#isCleared = false;
    if (!this.#hasBeenUpdated) this.#earlySeek = [];
  }

  override emit(emitter: string | number, count: number, from?: EmitFrom): void {
    super.emit(emitter, count, from);
    this.#earlySeek?.push([emitter, count, from]);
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

  override setColliders(colliders: readonly Collider[]): void {
    super.setColliders(colliders);
    this.#settings.set("colliders", (instance) => instance.setColliders(colliders));
  }

  override setDensity(share: number): void {
    super.setDensity(share);
    this.#settings.set("density", (instance) => instance.setDensity(share));
  }

  override setQuality(quality: number): void {
    super.setQuality(quality);
    this.#settings.set("quality", (instance) => instance.setQuality(quality));
  }

  override setDistance(metres: number): void {
    super.setDistance(metres);
    this.#settings.set("distance", (instance) => instance.setDistance(metres));
  }

  override setPoints(points: EmitPoints): void {
    super.setPoints(points);
    this.#settings.set("points", (instance) => instance.setPoints(points));
  }

  override setParameter(name: string, value: number | readonly number[]): void {
    super.setParameter(name, value);
    const { effect } = this;
    const kept = typeof value === "number" ? value : [...value];
    this.#settings.set(`parameter ${name}`, (instance) => {
      const kind = ({ parameters }: Effect) => parameters.find((parameter) => parameter.name === name)?.initial.length;
      if (kind(instance.effect) === kind(effect)) instance.setParameter(name, kept);
    });
  }

  #replay(source: FollowingInstance, time: number): void {
    const [stoppedAt, isCleared] = [source.#stoppedAt, source.#isCleared];
    for (const tell of [...source.#settings.values()]) tell(this);
    const seek = (seconds: number) => seconds > 0 && this.#withoutRefusal(() => this.seek(seconds));
    if (stoppedAt !== undefined) {
      seek(stoppedAt);
      this.stop();
    }
    if (isCleared) this.clear();
    else seek(time);
  }

  /** After a seek is refused the instance plays on, and so should the game's loop. */
  #withoutRefusal(act: () => void): void {
    try {
      act();
    } catch (error) {
      if (!(error instanceof MotefxError && error.status === "seek_too_long")) throw error;
      console.warn(`${this.effect.name}: ${error.message}`);
    }
  }
}
