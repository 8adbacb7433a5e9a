// Pixels and ramps as three.js textures.

import {
  ClampToEdgeWrapping,
  Color,
  DataArrayTexture,
  DataTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  RGBAFormat,
  SRGBColorSpace,
} from "three";
import { RAMP_WIDTH } from "../structs.js";
import { isPlainlyStraight, type Pixels } from "./pixels.js";

/** The layers that every WebGL 2 device allows in an array texture. A longer flipbook skips frames. */
export const MOST_STORED_FRAMES = 256;

/** How an image is read. */
export interface Form {
  readonly content: "straight" | "premultiplied" | "data";
  readonly grid: readonly [number, number];
  readonly frameCount: number;
  readonly nearest: boolean;
  readonly repeats: readonly [boolean, boolean];
}

/**
 * A layer for each frame, so that none bleeds into another. Colour is multiplied by alpha in linear light, so filtering
 * gives clear texels no say in it.
 */
export function sheetTexture(pixels: Pixels, form: Form): DataArrayTexture {
  const [columns, rows] = form.grid;
  const width = Math.max(1, Math.floor(pixels.width / columns));
  const height = Math.max(1, Math.floor(pixels.height / rows));
  const layers = Math.min(form.frameCount, MOST_STORED_FRAMES);
  const rgba = new Uint8Array(width * height * layers * 4);
  for (let layer = 0; layer < layers; layer++) {
    const cell = Math.ceil((layer * form.frameCount) / layers);
    const left = Math.floor(((cell % columns) * pixels.width) / columns);
    const top = Math.floor((Math.floor(cell / columns) * pixels.height) / rows);
    for (let y = 0; y < height; y++) {
      const start = ((top + y) * pixels.width + left) * 4;
      rgba.set(pixels.rgba.subarray(start, start + width * 4), (layer * height + y) * width * 4);
    }
  }
  if (form.content === "straight" || (form.content === "premultiplied" && isPlainlyStraight(pixels))) premultiply(rgba);

  const texture = new DataArrayTexture(rgba, width, height, layers);
  texture.colorSpace = form.content === "data" ? NoColorSpace : SRGBColorSpace;
  texture.generateMipmaps = true;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.magFilter = form.nearest ? NearestFilter : LinearFilter;
  texture.wrapS = form.repeats[0] ? RepeatWrapping : ClampToEdgeWrapping;
  texture.wrapT = form.repeats[1] ? RepeatWrapping : ClampToEdgeWrapping;
  texture.needsUpdate = true;
  return texture;
}

/** For each alpha and then each sRGB channel, their product in linear light as sRGB. */
let products: Uint8Array | undefined;

function premultiply(rgba: Uint8Array): void {
  const color = new Color();
  products ??= Uint8Array.from({ length: 256 * 256 }, (_, index) => {
    const light = color.setScalar((index & 255) / 255).convertSRGBToLinear();
    return Math.round(light.multiplyScalar((index >> 8) / 255).convertLinearToSRGB().r * 255);
  });
  for (let index = 0; index < rgba.length; index++) {
    if (index % 4 !== 3) rgba[index] = products[(rgba[index | 3] ?? 0) * 256 + (rgba[index] ?? 0)] ?? 0;
  }
}

/** The gradient map stays in sRGB, which the shader decodes. */
export function rampTexture(ramps: Float32Array): DataTexture {
  const halves = Uint16Array.from(ramps, (value) => DataUtils.toHalfFloat(value));
  const texture = new DataTexture(halves, RAMP_WIDTH, 4, RGBAFormat, HalfFloatType);
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}
