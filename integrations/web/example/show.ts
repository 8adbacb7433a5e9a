import type { Runtime } from "motefx";
import { EffectAssets, EffectObject, type Surroundings } from "motefx/three";
import { MathUtils, OrthographicCamera, PerspectiveCamera, Vector3 } from "three";

/** What a file's `camera` and `display` hold where they say nothing. A game has its own, so the runtime ignores them. */
const CAMERA = { target: [0, 1, 0], yaw: 0, pitch: 0, distance: 6, field_of_view: 40, projection: "perspective" };
const DISPLAY = {
  background: "#101115",
  floor: false,
  exposure: 1,
  bloom: 0,
  tone_mapping: "none",
  blend_space: "linear",
  smooth_edges: true,
};

/** An effect with the camera and the display that it was saved with. */
export class Show {
  readonly object: EffectObject;
  readonly camera: PerspectiveCamera | OrthographicCamera;
  readonly target: Vector3;
  readonly display: typeof DISPLAY;
  /** Half of what the saved camera sees at its target, from bottom to top. */
  readonly halfHeight: number;
  readonly #assets: EffectAssets;

  private constructor(assets: EffectAssets, surroundings: Surroundings, file: { camera?: object; display?: object }) {
    const { target, yaw, pitch, distance, field_of_view, projection } = { ...CAMERA, ...file.camera };
    this.#assets = assets;
    this.object = new EffectObject(assets, { surroundings });
    this.display = { ...DISPLAY, ...file.display };
    this.target = new Vector3().fromArray(target);
    this.halfHeight = distance * Math.tan(MathUtils.degToRad(field_of_view / 2));
    this.camera =
      projection === "perspective"
        ? new PerspectiveCamera(field_of_view, 1, distance / 100, distance * 100)
        : new OrthographicCamera(-1, 1, this.halfHeight, -this.halfHeight, -distance * 100, distance * 100);
    if (projection !== "2d") this.camera.rotation.set(MathUtils.degToRad(-pitch), MathUtils.degToRad(yaw), 0, "YXZ");
    this.camera.position.set(0, 0, distance).applyEuler(this.camera.rotation).add(this.target);
  }

  static async load(runtime: Runtime, url: string, surroundings: Surroundings): Promise<Show> {
    const text = await (await fetch(url)).text();
    const assets = await EffectAssets.load(runtime.loadEffect(text), new URL(url, location.href));
    return new Show(assets, surroundings, JSON.parse(text));
  }

  /** Whether it has quads or meshes whose edges are to be smoothed. Pixel art stays sharp. */
  get isSmoothed(): boolean {
    const { layers } = this.#assets.effect;
    const hasEdges = layers.some(({ shape, distorts }) => shape !== "point" && shape !== "line" && !distorts);
    return this.display.smooth_edges && hasEdges && !layers.some(({ state }) => state.nearest);
  }

  setAspect(aspect: number): void {
    if (this.camera instanceof PerspectiveCamera) this.camera.aspect = aspect;
    else [this.camera.left, this.camera.right] = [-this.halfHeight * aspect, this.halfHeight * aspect];
    this.camera.updateProjectionMatrix();
  }

  dispose(): void {
    for (const owned of [this.object, this.#assets, this.#assets.effect]) owned.dispose();
  }
}
