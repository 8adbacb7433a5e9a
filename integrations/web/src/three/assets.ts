import type { Texture } from "three";
import { TGALoader } from "three/addons/loaders/TGALoader.js";
import { EffectAssets as AnyEngineAssets } from "../assets.js";
import type { TgaDecoder } from "../images.js";
import type { Pixels } from "../material.js";
import type { PreparedEffect, PreparedTexture } from "../prepare.js";
import { layersGeometry } from "./geometry.js";
import { imageTexture, tableTexture } from "./textures.js";

/** An effect's textures, geometry and shaders, ready to draw with. Any number of objects can share them. */
export class EffectAssets extends AnyEngineAssets {
  /** @internal */
  static override readonly decodeTga: TgaDecoder = (file) => {
    const { data, width, height } = new TGALoader().parse(file);
    return { width, height, rgba: data } as Pixels;
  };
}

/** @internal */
export function geometryOf({ uploads, layers }: PreparedEffect) {
  return uploads.get(geometryOf, () => layersGeometry(layers.map(({ material }) => material)));
}

/** @internal */
export function textureOf({ uploads, listed, mipmaps }: PreparedTexture): Texture {
  return uploads.get(textureOf, () =>
    listed.table ? tableTexture(listed.table, listed) : imageTexture(mipmaps, listed),
  );
}
