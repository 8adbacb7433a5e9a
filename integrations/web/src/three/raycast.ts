import { type Intersection, type OrthographicCamera, type PerspectiveCamera, type Raycaster, Vector3 } from "three";
import type { Camera } from "../draw.js";
import type { Drawing } from "./drawing.js";

const VERTEX_FLOATS = 9;

/** @internal Where a ray first meets a particle's quad, strip or mesh. */
export function nearestHit(
  drawing: Drawing,
  raycaster: Raycaster,
): Pick<Intersection, "distance" | "point"> | undefined {
  const { instance, data } = drawing;
  const ray = raycaster.ray.clone().applyMatrix4(instance.worldFromSimulation.clone().invert());
  data.fill([instance], cameraOf(drawing, raycaster));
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
  return Number.isFinite(nearest) ? { distance: nearest, point: raycaster.ray.at(nearest, point) } : undefined;
}

/** Particles face the raycaster's camera or, if it has none, its ray. */
function cameraOf({ instance }: Drawing, { ray, camera }: Raycaster): Camera {
  const lens = camera as (Partial<PerspectiveCamera> & Partial<Pick<OrthographicCamera, "top" | "bottom">>) | null;
  const matrix = instance.worldFromSimulation.clone().invert();
  if (camera) matrix.multiply(camera.matrixWorld);
  return {
    position: (camera ? new Vector3() : ray.origin.clone()).applyMatrix4(matrix).toArray(),
    forward: (camera ? new Vector3(0, 0, -1) : ray.direction.clone()).transformDirection(matrix).toArray(),
    up: new Vector3(0, 1, 0).transformDirection(matrix).toArray(),
    fieldOfView: lens?.getEffectiveFOV?.() ?? 0,
    heightMetres: ((lens?.top ?? 0) - (lens?.bottom ?? 0)) / (lens?.zoom ?? 1),
  };
}
