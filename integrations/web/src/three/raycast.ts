import { type Intersection, type Raycaster, Vector3 } from "three";
import { VERTEX_FLOATS } from "../draw.js";
import { viewOf } from "./draw-list.js";
import type { Drawing } from "./drawing.js";

/** @internal Where a ray first meets a particle's quad, strip or mesh. */
export function nearestHit(
  drawing: Drawing,
  raycaster: Raycaster,
): Pick<Intersection, "distance" | "point"> | undefined {
  const [{ instance }, { data }] = [drawing, drawing.list];
  const { ray, camera } = raycaster;
  // Particles face the raycaster's camera or, if it has none, its ray.
  data.fill([instance], camera ? viewOf(camera) : { position: ray.origin.toArray(), forward: ray.direction.toArray() });
  const { vertices, indices } = data.triangles();
  const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const read = (corner: Vector3, at: number) => corner.fromArray(vertices, (indices[at] ?? 0) * VERTEX_FLOATS);
  let nearest = Number.POSITIVE_INFINITY;
  for (let at = 0; at < indices.length; at += 3) {
    const distance = ray
      .intersectTriangle(read(a, at), read(b, at + 1), read(c, at + 2), false, point)
      ?.distanceTo(ray.origin);
    if (distance !== undefined && distance >= raycaster.near && distance <= raycaster.far)
      nearest = Math.min(nearest, distance);
  }
  return Number.isFinite(nearest) ? { distance: nearest, point: ray.at(nearest, point) } : undefined;
}
