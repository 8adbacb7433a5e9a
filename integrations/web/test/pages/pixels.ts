/** RGBA rows, top first. */
export function pixelsOf(image: HTMLCanvasElement | ImageBitmap): Uint8ClampedArray {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height).data;
}

export async function fetchImage(url: string): Promise<ImageBitmap> {
  return createImageBitmap(await (await fetch(url)).blob());
}

/** The mean difference between two pictures' colour channels, out of 255. */
export function difference(first: ArrayLike<number>, second: ArrayLike<number>): number {
  const gaps = Array.from(first, (level, at) => (at % 4 === 3 ? 0 : Math.abs(level - (second[at] ?? 0))));
  return gaps.reduce((sum, gap) => sum + gap) / (first.length * 0.75);
}

/** The mean light of each block of 4x4 pixels, since two rasterisers do not agree on which pixel a thin thing falls in. */
export function coarsened(rgba: Uint8ClampedArray, width: number): Float32Array {
  const blocks = new Float32Array(rgba.length / 16);
  for (const [at, level] of rgba.entries()) {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    const place = ((y >> 2) * (width >> 2) + (x >> 2)) * 4 + (at % 4);
    blocks[place] = (blocks[place] ?? 0) + level ** 2.2 / 16;
  }
  return blocks.map((light) => light ** (1 / 2.2));
}
