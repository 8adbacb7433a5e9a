// An effect's images and materials, ready for any engine to upload.

import type { Effect, TextureSource } from "./effect.js";
import { decode, deviceLimits, type TgaDecoder } from "./images.js";
import { beside, download } from "./loader.js";
import type { Material, MaterialTexture, Mipmap, Pixels } from "./material.js";

/** @internal What engines have made from something, to be freed with it. */
export class Uploads {
  readonly #made = new Map<object, { dispose(): void }>();

  get<T extends { dispose(): void }>(key: object, make: () => T): T {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as T;
  }

  dispose(): void {
    for (const made of this.#made.values()) made.dispose();
    this.#made.clear();
  }
}

/** @internal */
export interface PreparedTexture {
  readonly listed: MaterialTexture;
  /** There are none for a table. */
  readonly mipmaps: readonly Mipmap[];
  readonly uploads: Uploads;
  readonly users: Set<PreparedEffect>;
}

/** @internal */
export interface PreparedLayer {
  readonly material: Material;
  readonly textures: readonly PreparedTexture[];
}

/** Effects that share an image, and read it in the same way, share its texture. */
const shared = new WeakMap<TextureSource, Map<string, PreparedTexture>>();

/** @internal */
export class PreparedEffect {
  readonly uploads = new Uploads();

  private constructor(
    readonly effect: Effect,
    readonly layers: readonly PreparedLayer[],
  ) {
    for (const { users } of layers.flatMap(({ textures }) => textures)) users.add(this);
  }

  static async load(effect: Effect, url: URL | undefined, decodeTga: TgaDecoder | undefined): Promise<PreparedEffect> {
    const decoded = new Map<number, Promise<Pixels>>();
    const prepare = async (layer: number, listed: MaterialTexture, index: number): Promise<PreparedTexture> => {
      const texture = (mipmaps: Mipmap[]) => ({
        listed,
        mipmaps,
        uploads: new Uploads(),
        users: new Set<PreparedEffect>(),
      });
      const source = effect.textures[listed.image];
      if (!source) return texture([]);
      const [forms, form] = [shared.get(source) ?? new Map(), JSON.stringify({ ...listed, image: 0 })];
      shared.set(source, forms);
      if (forms.has(form)) return forms.get(form);
      const pending = decoded.get(listed.image) ?? pixelsOf(effect, listed.image, url, decodeTga);
      decoded.set(listed.image, pending);
      const pixels = await pending;
      if (!forms.has(form)) forms.set(form, texture(effect.mipmaps(layer, index, pixels, deviceLimits())));
      return forms.get(form);
    };
    const layers = effect.layers.map(async (_, layer) => {
      const material = await effect.material(layer);
      return {
        material,
        textures: await Promise.all(material.textures.map((listed, index) => prepare(layer, listed, index))),
      };
    });
    return new PreparedEffect(effect, await Promise.all(layers));
  }

  dispose(): void {
    this.uploads.dispose();
    for (const { users, uploads } of this.layers.flatMap(({ textures }) => textures)) {
      users.delete(this);
      if (users.size === 0) uploads.dispose();
    }
  }
}

async function pixelsOf(
  effect: Effect,
  image: number,
  url: URL | undefined,
  decodeTga: TgaDecoder | undefined,
): Promise<Pixels> {
  const source = effect.textures[image] as TextureSource;
  try {
    return await decode(await fileOf(source, url), decodeTga);
  } catch (cause) {
    const which = "path" in source ? source.path : image;
    throw new Error(`texture ${which} of "${effect.name}" cannot be used: ${(cause as Error).message}`, { cause });
  }
}

async function fileOf(source: TextureSource, effectUrl: URL | undefined): Promise<Uint8Array<ArrayBuffer>> {
  if ("bytes" in source) return source.bytes;
  if (source.path.startsWith("builtin:")) throw new Error("only the editor has it; export the effect");
  if (!effectUrl) throw new Error("it is not embedded; use fetchEffect, or pass the address of the effect's file");
  return download(beside(effectUrl, source.path));
}
