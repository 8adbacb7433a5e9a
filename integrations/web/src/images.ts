// Image files as pixels, exactly as they were saved.

import type { Pixels, TextureLimits } from "./material.js";

const LARGEST_SIDE = 8192;

/** Browsers cannot read the TGA files that older exports may hold. */
export type TgaDecoder = (file: ArrayBuffer) => Pixels;

export async function decode(file: Uint8Array<ArrayBuffer>, decodeTga: TgaDecoder | undefined): Promise<Pixels> {
  const header = new DataView(file.buffer, file.byteOffset, file.byteLength);
  if (file.length < 24) throw new Error("it is not a whole PNG, JPEG or TGA file");
  const [isPng, isJpeg] = [header.getUint32(0) === 0x89504e47, header.getUint16(0) === 0xffd8];
  if (!isPng && !isJpeg) {
    if (!decodeTga) throw new Error("it is not a PNG or a JPEG; export the effect again");
    // TGA has no signature.
    checkSize(header.getUint16(12, true), header.getUint16(14, true));
    return decodeTga(file.slice().buffer);
  }
  if (isPng) checkSize(header.getUint32(16), header.getUint32(20));
  const bitmap = await createImageBitmap(new Blob([file]), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  try {
    checkSize(bitmap.width, bitmap.height);
    return readBack(bitmap);
  } finally {
    bitmap.close();
  }
}

function checkSize(width: number, height: number): void {
  if (Math.min(width, height) === 0 || Math.max(width, height) > LARGEST_SIDE) {
    throw new Error(`it is ${width}x${height}; make each side from 1 to ${LARGEST_SIDE} pixels`);
  }
}

let context: WebGL2RenderingContext | null = null;

function webgl(): WebGL2RenderingContext {
  if (!context || context.isContextLost()) context = new OffscreenCanvas(1, 1).getContext("webgl2");
  if (!context) throw new Error("this browser has no WebGL 2");
  return context;
}

export function deviceLimits(): TextureLimits {
  const gl = webgl();
  return { layers: gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS), side: gl.getParameter(gl.MAX_TEXTURE_SIZE) };
}

/** A 2D canvas would multiply by alpha, and so lose the colour of a texture that glows where it covers nothing. */
function readBack(bitmap: ImageBitmap): Pixels {
  const [gl, { width, height }] = [webgl(), bitmap];
  const [texture, frame, rgba] = [gl.createTexture(), gl.createFramebuffer(), new Uint8Array(width * height * 4)];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  gl.deleteFramebuffer(frame);
  gl.deleteTexture(texture);
  return { width, height, rgba };
}
