import type { Effect } from "./effect.js";
import type { Cue, InstanceOptions, ParticleEvent } from "./instance.js";
import { Handle, type Library, whole } from "./library.js";
import { type Collider, floats, packColliders, packTransform, type Transform, type Vector } from "./packing.js";
import { Playing } from "./playing.js";
import { CUE, MANAGER_EVENT, MANAGER_INFO, pointer, u64 } from "./structs.js";

/** How to play an effect, and where it starts. */
export interface PlayOptions extends Transform {
  /** Without one, each play gets another. Give the file's to see just what the editor shows. */
  seed?: number;
  /** How fast its time runs, from 0 to 1,000. The default is 1. */
  speed?: number;
  /** Whether its time stands still. */
  paused?: boolean;
  /** A bit for each layer of the game's that it is on. The default is 1. */
  layers?: number;
  /** Over the particle budget, the effects of the lowest priority are thinned first. The default is 0. */
  priority?: number;
  /** It is culled while its origin is further than this from every viewer. */
  maxDistance?: number;
  /** Whether it stays once it has finished, to be restarted or scrubbed, until it is removed. */
  keep?: boolean;
}

/** A camera that effects are culled for. */
export interface Viewer {
  position: Vector;
  /** Its projection times its view: sixteen numbers, column by column. */
  clipFromWorld: ArrayLike<number>;
  /** It sees the effects that share a bit with this. By default it sees all. */
  layers?: number;
}

/** A cue came; an effect is over; its prewarm or seek was too much work and was left out; or a particle died or collided. */
export type ManagerEvent =
  | ({ readonly kind: "cue"; readonly playing: Playing } & Cue)
  | { readonly kind: "finished" | "refused"; readonly playing: Playing }
  | { readonly kind: "particle"; readonly playing: Playing; readonly particle: ParticleEvent };

const [SEEDED, PAUSED, KEEP] = [1, 2, 4];
const VIEWER_WORDS = 20;

/** Plays any number of effects. It pools their instances, skips those that are out of view, and gives one draw list. */
export class Manager extends Handle {
  /** @internal Those that it has pools for. */
  effects: readonly Effect[] = [];
  /** @internal Those that exist, by their handles. */
  readonly plays = new Map<bigint, Playing>();
  /** @internal Counts the calls that may have changed what there is to draw. */
  revision = 0;
  #events: readonly ManagerEvent[] = [];

  /** @internal */
  constructor(library: Library, { eventCapacity = 0 }: InstanceOptions) {
    super(library, "manager", library.ask("manager_create", pointer, whole(eventCapacity, "eventCapacity")));
  }

  /** How many effects have not ended, and how many of those are simulated and drawn. */
  get counts(): { playing: number; shown: number } {
    const { playing, shown } = this.library.ask("manager_info", MANAGER_INFO, this.address);
    return { playing, shown };
  }

  /** Makes instances now, so that `count` copies of an effect can play at once with no more being made. */
  preload(effect: Effect, count: number): void {
    this.#tell("preload", this.#hold(effect), whole(count, "count"));
  }

  /** Starts an effect. It shows from the next update, and ends by itself. */
  play(effect: Effect, options: PlayOptions = {}): Playing {
    const { seed, speed = 1, paused, layers = 1, priority = 0, maxDistance = Number.POSITIVE_INFINITY, keep } = options;
    // As `MotefxPlay`.
    const play = Float32Array.of(...packTransform(options), 0, 0, speed, 0, 0, maxDistance);
    const flags = (seed === undefined ? 0 : SEEDED) | (paused ? PAUSED : 0) | (keep ? KEEP : 0);
    const words = new Uint32Array(play.buffer);
    words.set([flags, whole(seed ?? 0, "seed")], 8);
    words.set([layers, priority], 11);
    const { library } = this;
    const handle = library.lend(play, (address) =>
      library.ask("manager_play", u64, this.address, this.#hold(effect), address, play.byteLength),
    );
    const playing = new Playing(this, handle, effect);
    this.plays.set(handle, playing);
    return playing;
  }

  /** Moves every effect on. Those that no viewer can see cost nothing, and seek when they return. With none, none is culled. */
  update(seconds: number, viewers: readonly Viewer[] = []): void {
    const packed = new Float32Array(viewers.length * VIEWER_WORDS);
    for (const [index, { position, clipFromWorld, layers = 0xffffffff }] of viewers.entries()) {
      packed.set([...floats(clipFromWorld, 16), ...floats(position, 3)], index * VIEWER_WORDS);
      new Uint32Array(packed.buffer)[index * VIEWER_WORDS + 19] = layers;
    }
    const { library, address } = this;
    library.lend(packed, (list) => this.#tell("update", seconds, list, viewers.length));
    const { eventCount } = library.ask("manager_info", MANAGER_INFO, address);
    const events = library.askEach("manager_event", MANAGER_EVENT, address, eventCount);
    const cues = library.askAll("manager_cue", CUE, address).flatMap(({ handle, name, time }): ManagerEvent[] => {
      const playing = this.plays.get(handle);
      return playing ? [{ kind: "cue", playing, name: library.text(name), time }] : [];
    });
    const others = events.flatMap(({ handle, kind, particle }): ManagerEvent[] => {
      const playing = this.plays.get(handle);
      return playing ? [kind === "particle" ? { kind, playing, particle } : { kind, playing }] : [];
    });
    this.#events = cues.concat(others);
    for (const { handle, kind } of events)
      if (kind === "finished" && !this.plays.get(handle)?.exists) this.plays.delete(handle);
  }

  /** What happened in the last update, with the cues first. Deaths and collisions need an `eventCapacity`. */
  events(): readonly ManagerEvent[] {
    return this.#events;
  }

  /** Thins births so that the effects in view hold about this many particles at most. `undefined` lifts the limit. */
  setBudget(particles: number | undefined): void {
    this.#tell("set_budget", whole(particles ?? 0xffffffff, "particles"));
  }

  /** Sets the quality that levels of detail go by, from 0 for the slowest device to 1, the default. */
  setQuality(quality: number): void {
    this.#tell("set_quality", quality);
  }

  /** Replaces the game's colliders. Each effect takes the 16 that are nearest to it. */
  setColliders(colliders: readonly Collider[]): void {
    this.library.lend(packColliders(colliders), (address) => this.#tell("set_colliders", address, colliders.length));
  }

  /** Tells it that the game has moved its whole world by `offset`. Every effect, particle and collider moves too. */
  shiftOrigin(offset: Vector): void {
    this.library.lend(floats(offset, 3), (address) => this.#tell("shift_origin", address));
  }

  /** Has every play of one effect go on as another, with its time, seed, place and parameters. */
  replace(old: Effect, replacement: Effect): void {
    if (old === replacement || !this.effects.includes(old)) return;
    this.#tell("replace", old.identity, this.#hold(replacement));
    for (const playing of this.plays.values()) if (playing.effect === old) playing.effect = replacement;
    this.effects = this.effects.filter((held) => held !== old);
  }

  /** Removes every play of an effect, and frees its instances. */
  unload(effect: Effect): void {
    if (!this.effects.includes(effect)) return;
    // The manager has kept it, even if the game has disposed of it.
    this.#tell("unload", effect.identity);
    for (const [handle, playing] of this.plays) if (playing.effect === effect) this.plays.delete(handle);
    this.effects = this.effects.filter((held) => held !== effect);
  }

  override dispose(): void {
    super.dispose();
    this.plays.clear();
    this.effects = [];
  }

  #hold(effect: Effect): number {
    const address = this.library.own(effect, "the effect");
    if (!this.effects.includes(effect)) {
      // From here the module keeps it too, whether or not what follows is refused.
      this.#tell("preload", address, 0);
      this.effects = [...this.effects, effect];
    }
    return address;
  }

  #tell(verb: string, ...values: number[]): void {
    this.revision++;
    this.library.call(`manager_${verb}`, this.address, ...values);
  }
}
