import type { Object3D } from "three";

/** @internal An object's matrix in the world as it is now, which three.js otherwise works out only when it renders. */
export function placeOf(object: Object3D): readonly number[] {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld.elements;
}
