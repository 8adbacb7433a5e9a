// What the benches of three.js and PixiJS share.

import { type Effect, Runtime } from "motefx";

export const SIDE = 256;
export const runtime = await Runtime.load();

/** One untextured particle, 1 m wide, that stands still. */
const STILL = { emission: { rate: 0, bursts: [{ count: 1 }] }, lifetime: 100, speed: 0, size: 1 };

export type Emitter = { renderer?: object } & Record<string, unknown>;

/** Pixels are counted from the top left. The camera shows 64 to a metre, with the origin at (128, 128). */
export class Picture {
  constructor(readonly rgba: Uint8Array) {}

  /** Red, green and blue, in 8-bit sRGB. */
  at(column = 128, row = 128): number[] {
    const start = ((SIDE - 1 - row) * SIDE + column) * 4;
    return [...this.rgba.subarray(start, start + 3)];
  }

  /** The pixels that are not black, as their columns and rows. */
  lit(): [number, number][] {
    const all = Array.from({ length: SIDE * SIDE }, (_, at): [number, number] => [at % SIDE, Math.floor(at / SIDE)]);
    return all.filter((pixel) => this.at(...pixel).some((level) => level > 0));
  }

  /** The width and height of all that is lit. */
  extent(): number[] {
    const lit = this.lit();
    return [0, 1].map((axis) => new Set(lit.map((pixel) => pixel[axis])).size);
  }

  /** How many pixels are plainly unlike the other's, which may be read from right to left. */
  unlike(other: Picture, isFlipped = false): number {
    let count = 0;
    for (let row = 0; row < SIDE; row++) {
      for (let column = 0; column < SIDE; column++) {
        const theirs = other.at(isFlipped ? SIDE - 1 - column : column, row);
        count += Number(this.at(column, row).some((level, part) => Math.abs(level - (theirs[part] ?? 0)) > 4));
      }
    }
    return count;
  }
}

/** Each emitter is a still particle but for what it says. */
export async function effectOf(emitters: Emitter[], top: object = {}): Promise<Effect> {
  const whole = emitters.map((own) => ({ ...STILL, ...own, renderer: { texture: null, ...own.renderer } }));
  const file = JSON.stringify({ version: 1, looping: false, emitters: whole, ...top });
  // Only the program has the built-in meshes.
  return runtime.loadEffect(file.includes('"mesh"') ? await exportEffect(file) : file);
}

declare global {
  function exportEffect(file: string): Promise<string>;
}
