import type { Instance } from "./instance.js";
import { MotefxError } from "./library.js";

const [SMALLEST, LARGEST] = [1.001e-4, 1e4];

/** @internal Moves an effect with an object in a scene, whatever that object's matrix is. */
export class Follower {
  #wasMirrored = false;

  constructor(readonly target: Pick<Instance, "setMatrix" | "teleport">) {}

  /** Being mirrored, or ceasing to be, is always a jump. */
  moveTo(matrix: readonly number[], jumps: boolean): void {
    const [a = 0, b = 0, c = 0, , d = 0, e = 0, f = 0, , g = 0, h = 0, i = 0, , x = 0, y = 0, z = 0] = matrix;
    const isMirrored = a * (e * i - f * h) - d * (b * i - c * h) + g * (b * f - c * e) < 0;
    try {
      this.target.setMatrix(matrix, jumps || isMirrored !== this.#wasMirrored);
    } catch (error) {
      if (!(error instanceof MotefxError && error.status === "bad_argument")) throw error;
      // A game may flatten an object, or shrink it to nothing. The effect then keeps only a place and a size.
      const [, middle = 0] = [Math.hypot(a, b, c), Math.hypot(d, e, f), Math.hypot(g, h, i)].sort((p, q) => p - q);
      this.target.teleport({ position: [x, y, z], scale: Math.min(Math.max(middle, SMALLEST), LARGEST) });
    }
    this.#wasMirrored = isMirrored;
  }
}
