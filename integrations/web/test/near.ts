import assert from "node:assert/strict";

type Numbers = number | undefined | readonly Numbers[];

/** Asserts that numbers, in lists of any depth, are each within `tolerance` of those expected. */
export function near(actual: Numbers, expected: Numbers, tolerance: number, what = ""): void {
  const flat = (numbers: Numbers): number[] =>
    typeof numbers === "object" ? numbers.flatMap(flat) : [numbers ?? Number.NaN];
  const [got, wanted] = [flat(actual), flat(expected)];
  const isNear =
    got.length === wanted.length && got.every((value, at) => Math.abs(value - (wanted[at] ?? 0)) <= tolerance);
  assert.ok(isNear, `${what} ${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`);
}

/** Linear light as an 8-bit sRGB level. */
export function level(light: number): number {
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
}
