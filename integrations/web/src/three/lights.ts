import { type Camera, Group, type Object3D, PointLight, Vector3 } from "three";
import type { PointLight as EffectLight } from "../draw.js";
import { whole } from "../library.js";

/** An `EffectObject` or an `EffectManager`. */
export interface LightSource extends Object3D {
  /** The lights of its effects that are on, from the most important to this camera to the least. */
  lightsFor(camera: Camera): readonly EffectLight[];
}

/**
 * A fixed number of point lights, which take the places of effects' lights. three.js compiles every lit material again
 * when a scene's number of lights changes, so the spare ones stay in it, dark.
 */
export class EffectLights extends Group {
  readonly #pool: PointLight[];

  constructor(count = 4) {
    super();
    this.#pool = Array.from({ length: whole(count, "count") }, () => new PointLight(0xffffff, 0));
    for (const light of this.#pool) this.add(light);
  }

  /** Shows the lights that matter most to the camera. Call it each frame, after the effects have been updated. */
  update(camera: Camera, sources: LightSource | readonly LightSource[]): void {
    camera.updateWorldMatrix(true, false);
    const [eye, place] = [new Vector3().setFromMatrixPosition(camera.matrixWorld), new Vector3()];
    // As each source ranks its own.
    const importance = ({ position, range, color, intensity }: EffectLight) =>
      (intensity * Math.max(...color)) / Math.max(place.fromArray(position).distanceTo(eye) / range, 1) ** 2;
    const ranked = [sources]
      .flat()
      .filter((source) => isShown(source) && source.layers.test(camera.layers))
      .flatMap((source) => source.lightsFor(camera).slice(0, this.#pool.length))
      .sort((one, other) => importance(other) - importance(one));
    for (const [index, light] of this.#pool.entries()) {
      const own = ranked[index];
      // three.js divides by pi the light that a matt surface gives back.
      light.intensity = (own?.intensity ?? 0) * Math.PI;
      if (!own) continue;
      this.worldToLocal(light.position.fromArray(own.position));
      light.color.setRGB(...own.color);
      light.distance = own.range;
    }
  }

  /** Another pool of the same size, whose lights are dark until it is updated. */
  override clone(): this {
    return new EffectLights(this.#pool.length).copy(this, false) as this;
  }
}

function isShown({ visible, parent }: Object3D): boolean {
  return visible && (!parent || isShown(parent));
}
