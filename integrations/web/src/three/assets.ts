import type { InstancedBufferGeometry, Texture } from "three";
import type { Effect, TextureSource } from "../effect.js";
import type { Material, MaterialTexture, Pixels } from "../material.js";
import { download } from "../runtime.js";
import { layersGeometry } from "./geometry.js";
import { decode, deviceLimits } from "./pixels.js";
import { fragmentShader, vertexShader } from "./shaders.js";
import { imageTexture, tableTexture } from "./textures.js";

/** @internal */
export interface LayerAssets {
  /** That of its emitter. */
  readonly name: string;
  readonly state: Omit<Material, "vertices" | "indices" | "textures" | "glsl">;
  readonly textures: readonly Texture[];
  readonly vertexShader: string;
  readonly fragmentShader: string;
}

/** An effect's textures, geometry and shaders, ready to draw with. Any number of objects can share them. */
export class EffectAssets {
  readonly effect: Effect;
  /** @internal */
  readonly layers: readonly LayerAssets[];
  /** @internal */
  readonly geometry: InstancedBufferGeometry;

  private constructor(effect: Effect, images: readonly Pixels[]) {
    const materials = effect.layers.map((_, layer) => effect.material(layer));
    const made = new Map<string, Texture>();
    const textureOf = (layer: number, listed: MaterialTexture, index: number) => {
      if (listed.table) return tableTexture(listed.table, listed);
      const key = JSON.stringify(listed);
      const texture =
        made.get(key) ??
        imageTexture(effect.mipmaps(layer, index, images[listed.image] as Pixels, deviceLimits()), listed);
      made.set(key, texture);
      return texture;
    };
    this.effect = effect;
    this.geometry = layersGeometry(materials);
    this.layers = materials.map(({ vertices, indices, textures, glsl, ...state }, layer) => ({
      name: effect.emitters[effect.layers[layer]?.emitter ?? 0] ?? "",
      state,
      textures: textures.map((listed, index) => textureOf(layer, listed, index)),
      vertexShader: vertexShader(glsl.vertexFunctions),
      fragmentShader: fragmentShader(glsl.fragmentFunctions),
    }));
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

  /** Frees the textures and the geometry on the GPU. */
  dispose(): void {
    for (const owned of [this.geometry, ...this.layers.flatMap(({ textures }) => textures)]) owned.dispose();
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
