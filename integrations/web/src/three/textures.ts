// Images and tables as three.js textures.

import {
  ClampToEdgeWrapping,
  CompressedArrayTexture,
  type CompressedPixelFormat,
  DataArrayTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  RGBAFormat,
  SRGBColorSpace,
  type Texture,
} from "three";
import type { MaterialTexture, Mipmap } from "../material.js";

/** Nothing is compressed, but only this kind of array texture takes mipmaps that are already made. */
export function imageTexture(mipmaps: readonly Mipmap[], listed: MaterialTexture): Texture {
  const { width, height, layers } = mipmaps[0] as Mipmap;
  const levels = mipmaps.map(({ rgba, width, height }) => ({ data: rgba, width, height }));
  const texture = new CompressedArrayTexture(levels, width, height, layers, RGBAFormat as CompressedPixelFormat);
  texture.colorSpace = listed.content === "data" ? NoColorSpace : SRGBColorSpace;
  return sampledAs(listed, texture);
}

export function tableTexture(table: Float32Array, listed: MaterialTexture): Texture {
  const texture = new DataArrayTexture(Uint16Array.from(table, DataUtils.toHalfFloat), ...listed.tableSize, 1);
  texture.type = HalfFloatType;
  return sampledAs(listed, texture);
}

function sampledAs({ nearest, repeats }: MaterialTexture, texture: Texture): Texture {
  texture.magFilter = nearest ? NearestFilter : LinearFilter;
  texture.minFilter = texture.mipmaps.length > 1 ? LinearMipmapLinearFilter : texture.magFilter;
  texture.wrapS = repeats[0] ? RepeatWrapping : ClampToEdgeWrapping;
  texture.wrapT = repeats[1] ? RepeatWrapping : ClampToEdgeWrapping;
  texture.needsUpdate = true;
  return texture;
}
