// What a game tells an instance or a manager, laid out as the structs of motefx.h.

import { MotefxError } from "./library.js";

export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** Where an effect is in the game's world. */
export interface Transform {
  position?: Vector;
  rotation?: Quaternion;
  /** Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000. */
  scale?: number;
}

/** Where emitted particles are born, in the game's world. It takes the place of the effect's own origin and rotation. */
export interface EmitFrom {
  position: Vector;
  rotation?: Quaternion;
  /** It is added to each particle's own. */
  velocity?: Vector;
}

/** Something in the game's world that particles hit, if their emitter has a `game_colliders` module. */
export type Collider = {
  /** The game's own whole number for it. One that comes again with the same id has moved, and hits at that speed. */
  id: number;
  /** Its centre, or a point on the plane. */
  position?: Vector;
  rotation?: Quaternion;
  /** Whether it has jumped to its place, and so hits nothing on the way. */
  teleported?: boolean;
} & (
  | { /** Everything below a plane that faces its own +Y. */ shape: "plane" }
  | { shape: "sphere"; radius: number }
  | {
      /** It lies along its own Y, and its height includes its ends. */ shape: "capsule";
      radius: number;
      height: number;
    }
  | { shape: "box"; size: Vector }
);

/** A place to emit from, in the effect's own space, for emitters that have `launch.points`. */
export interface EmitPoint {
  position: Vector;
  /** The way that particles leave, at any length. The default is +Y. */
  normal?: Vector;
  /** How fast it moves within the effect, in metres a second. */
  velocity?: Vector;
  /** sRGB with straight alpha, from 0 to 1. The default is white. */
  color?: readonly [red: number, green: number, blue: number, alpha: number];
}

/** A list of points, or 13 numbers for each: its position, normal, velocity and colour. */
export type EmitPoints = readonly EmitPoint[] | Float32Array;

const [ORIGIN, UNTURNED]: [Vector, Quaternion] = [
  [0, 0, 0],
  [0, 0, 0, 1],
];
const COLLIDER_SHAPES = ["plane", "sphere", "capsule", "box"];
const COLLIDER_WORDS = 14;
const POINT_FLOATS = 13;
const WHITE = [1, 1, 1, 1];

/** @internal A missing number becomes NaN, which is refused, and a spare one cannot shift the rest. */
export function floats(numbers: ArrayLike<number>, length: number): Float32Array {
  return Float32Array.from({ length }, (_, at) => numbers[at] ?? Number.NaN);
}

/** @internal As `MotefxTransform`. */
export function packTransform({ position = ORIGIN, rotation = UNTURNED, scale = 1 }: Transform): Float32Array {
  return Float32Array.of(...floats(position, 3), ...floats(rotation, 4), scale);
}

/** @internal As `MotefxEmitFrom`. */
export function packEmitFrom({ position, rotation = UNTURNED, velocity = ORIGIN }: EmitFrom): Float32Array {
  return Float32Array.of(...floats(position, 3), ...floats(rotation, 4), ...floats(velocity, 3));
}

/** @internal As an array of `MotefxPoint`, and its length. */
export function packPoints(points: EmitPoints): [Float32Array, number] {
  if (points instanceof Float32Array) {
    if (points.length % POINT_FLOATS === 0) return [points, points.length / POINT_FLOATS];
    throw new MotefxError("bad_argument", `${points.length} numbers are not ${POINT_FLOATS} for each point`);
  }
  const packed = new Float32Array(points.length * POINT_FLOATS);
  let at = 0;
  const put = (numbers: readonly number[], length: number) => {
    for (let part = 0; part < length; part++) packed[at++] = numbers[part] ?? Number.NaN;
  };
  for (const { position, normal = ORIGIN, velocity = ORIGIN, color = WHITE } of points) {
    put(position, 3);
    put(normal, 3);
    put(velocity, 3);
    put(color, 4);
  }
  return [packed, points.length];
}

/** @internal As an array of `MotefxCollider`. */
export function packColliders(colliders: readonly Collider[]): Float32Array {
  const packed = new Float32Array(colliders.length * COLLIDER_WORDS);
  const words = new Uint32Array(packed.buffer);
  for (const [index, collider] of colliders.entries()) {
    const { id, shape, position = ORIGIN, rotation = UNTURNED, teleported = false } = collider;
    if (!Number.isSafeInteger(id) || id < 0 || !COLLIDER_SHAPES.includes(shape)) {
      throw new MotefxError(
        "bad_argument",
        `collider ${index} needs a whole id, and a shape from ${COLLIDER_SHAPES.join(", ")}`,
      );
    }
    words.set([id, id / 2 ** 32, COLLIDER_SHAPES.indexOf(shape), Number(teleported)], index * COLLIDER_WORDS);
    packed.set(
      [...floats(position, 3), ...floats(rotation, 4), ...floats(sizeOf(collider), 3)],
      index * COLLIDER_WORDS + 4,
    );
  }
  return packed;
}

function sizeOf(collider: Collider): Vector {
  switch (collider.shape) {
    case "plane":
      return ORIGIN;
    case "sphere":
      return [collider.radius, 0, 0];
    case "capsule":
      return [collider.radius, collider.height, 0];
    case "box":
      return collider.size;
  }
}
