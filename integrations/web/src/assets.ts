import type { Effect } from "./effect.js";
import type { TgaDecoder } from "./images.js";
import { MotefxError } from "./library.js";
import { download } from "./loader.js";
import { PreparedEffect } from "./prepare.js";

const POLL_MILLISECONDS = 150;

/** An effect's textures, geometry and shaders, ready to draw with. Any number of objects can share them. */
export class EffectAssets {
  /** @internal */
  static readonly decodeTga: TgaDecoder | undefined;
  /** @internal */
  prepared: PreparedEffect;
  /** @internal Each is called after a reload, while the old version can still be used. */
  readonly onReload = new Set<(old: PreparedEffect) => void>();
  /** The one that the game gave, and so is to dispose of. */
  readonly #original: Effect;
  readonly #url: URL | undefined;
  #watch: AbortController | undefined;

  /** @internal */
  constructor(prepared: PreparedEffect, url: URL | undefined) {
    [this.prepared, this.#original, this.#url] = [prepared, prepared.effect, url];
  }

  /** Decodes the images. Any that are not embedded are downloaded from beside `url`, where the effect's file is. */
  static async load(effect: Effect, url: URL | undefined = effect.url): Promise<EffectAssets> {
    // biome-ignore lint/complexity/noThisInStatic: an engine's subclass may read more kinds of image.
    return new this(await PreparedEffect.load(effect, url, this.decodeTga), url);
  }

  /** The effect, or its latest version if the file is being watched. */
  get effect(): Effect {
    return this.prepared.effect;
  }

  /**
   * Reloads the effect whenever its file changes, for development. Everything that plays it keeps its time. A broken
   * file is reported in the console, and the last good one plays on. It returns a function that ends the watch.
   */
  watch(): () => void {
    if (!this.#url)
      throw new MotefxError("bad_argument", "the effect has no address to watch; load it with fetchEffect");
    this.#watch?.abort();
    const watch = new AbortController();
    this.#watch = watch;
    this.#poll(this.#url, watch.signal);
    return () => watch.abort();
  }

  /** Ends any watch, and frees the textures and the geometry on the GPU. */
  dispose(): void {
    this.#watch?.abort();
    this.#free(this.prepared);
  }

  async #poll(url: URL, signal: AbortSignal): Promise<void> {
    // The file may have changed since it was loaded, so the first look always reloads.
    let [loaded, complaint] = [new Uint8Array(), ""];
    while (!signal.aborted) {
      try {
        const file = await download(url, { cache: "no-cache", signal });
        const isSame = file.length === loaded.length && file.every((byte, at) => byte === loaded[at]);
        if (!isSame) await this.#reload(await this.effect.loader.loadBeside(file, url), url, signal);
        [loaded, complaint] = [file, ""];
      } catch (error) {
        const { message } = error as Error;
        if (message !== complaint && !signal.aborted) console.error(`MoteFX: ${url} was not reloaded: ${message}`);
        complaint = message;
      }
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    }
  }

  async #reload(effect: Effect, url: URL, signal: AbortSignal): Promise<void> {
    const { decodeTga } = this.constructor as typeof EffectAssets;
    const prepared = await PreparedEffect.load(effect, url, decodeTga).catch((error) => {
      effect.dispose();
      throw error;
    });
    if (signal.aborted) return this.#free(prepared);
    const old = this.prepared;
    this.prepared = prepared;
    for (const listener of [...this.onReload]) listener(old);
    this.#free(old);
  }

  #free(prepared: PreparedEffect): void {
    prepared.dispose();
    if (prepared.effect !== this.#original) prepared.effect.dispose();
  }
}
