import type { Texture } from "three";
import type { Effect, Layer, TextureSource } from "../effect.js";
import { download } from "../runtime.js";
import { decode, type Pixels, WHITE } from "./pixels.js";
import { type Form, rampTexture, sheetTexture } from "./textures.js";

/** @internal */
export interface LayerAssets {
  readonly layer: Layer;
  readonly sheet: Texture;
  readonly mask: Texture | null;
  readonly ramps: Texture | null;
}

/** An effect's textures, decoded and ready to draw with. Any number of objects can share them. */
export class EffectAssets {
  readonly effect: Effect;
  /** @internal */
  readonly layers: readonly LayerAssets[];

  private constructor(effect: Effect, images: readonly Pixels[]) {
    const made = new Map<string, Texture>();
    const sheet = (image: number, form: Form) => {
      const key = JSON.stringify([image, form]);
      const texture = made.get(key) ?? sheetTexture(images[image] ?? WHITE, form);
      made.set(key, texture);
      return texture;
    };
    this.effect = effect;
    this.layers = effect.layers.map((layer) => {
      const { texture, blend, nearest, repeats } = layer.state;
      const content = layer.distorts ? "data" : blend === "premultiplied" ? blend : "straight";
      const maskForm: Form = { content: "data", grid: [1, 1], frameCount: 1, nearest, repeats: [true, true] };
      return {
        layer,
        sheet: sheet(texture, { content, grid: layer.grid, frameCount: layer.frameCount, nearest, repeats }),
        mask: layer.mask < 0 ? null : sheet(layer.mask, maskForm),
        ramps: layer.ramps ? rampTexture(layer.ramps) : null,
      };
    });
  }

  /** Decodes the images. Any that are not embedded are downloaded from beside `url`, where the effect's file is. */
  static async load(effect: Effect, url: URL | undefined = effect.url): Promise<EffectAssets> {
    const images = effect.textures.map((source, index) =>
      fileOf(source, url)
        .then(decode)
        .catch((cause: Error) => {
          const which = "path" in source ? source.path : index;
          throw new Error(`texture ${which} of "${effect.name}" cannot be used: ${cause.message}`, { cause });
        }),
    );
    return new EffectAssets(effect, await Promise.all(images));
  }

  /** Frees the textures on the GPU. */
  dispose(): void {
    for (const texture of this.layers.flatMap(({ sheet, mask, ramps }) => [sheet, mask, ramps])) texture?.dispose();
  }
}

async function fileOf(source: TextureSource, effectUrl: URL | undefined): Promise<Uint8Array<ArrayBuffer>> {
  if ("bytes" in source) return source.bytes;
  if (source.path.startsWith("builtin:")) throw new Error("only the editor has it; export the effect");
  if (!effectUrl) throw new Error("it is not embedded; use fetchEffect, or pass the address of the effect's file");
  // Each name is escaped, so that a path cannot lead to another site.
  const names = source.path.split("/").filter(Boolean);
  return download(new URL(names.map(encodeURIComponent).join("/"), effectUrl));
}
