import {
  Box3,
  type BufferGeometry,
  type Camera,
  type InstancedBufferGeometry,
  type Intersection,
  type Material,
  Mesh,
  Object3D,
  type Raycaster,
  type Scene,
  type ShaderMaterial,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { PointLight } from "../draw.js";
import { FollowingInstance } from "../following-instance.js";
import type { Instance, InstanceOptions } from "../instance.js";
import { type EffectAssets, geometryOf } from "./assets.js";
import { Drawing } from "./drawing.js";
import { placeOf } from "./place.js";
import { nearestHit } from "./raycast.js";
import { Surroundings } from "./surroundings.js";

export interface EffectObjectOptions extends InstanceOptions {
  /** The light, depth and colour of the scene. */
  surroundings?: Surroundings;
}

type Frustum = Parameters<Mesh["intersectsFrustum"]>[0];

const [origin, eye] = [new Vector3(), new Vector3()];

/**
 * A playing effect in a scene for `WebGLRenderer`. Move it as any object, and call `update` once a frame. It is one
 * mesh, with a material for each of the effect's layers.
 */
export class EffectObject extends Mesh<InstancedBufferGeometry, ShaderMaterial[]> {
  /** The light, depth and colour of the scene. */
  surroundings: Surroundings;
  /** Whether a `Raycaster` hits its particles. Otherwise rays go through it, as shots and clicks do through smoke. */
  pickable = false;
  #assets: EffectAssets;
  #options: InstanceOptions;
  #drawing: Drawing;
  #distortion: Mesh | undefined;
  /** Those that have looked at it since the last update, and those that had by the last update at which any had. */
  #cameras = { fresh: new Set<Camera>(), known: new Set<Camera>() };
  readonly #onReload = () => {
    const old = this.#drawing;
    old.instance.reload(this.#assets.effect);
    this.#drawing = this.#createDrawing(old.instance);
    this.#drawing.takeSettings(old);
    old.dispose();
  };

  constructor(assets: EffectAssets, { surroundings = new Surroundings(), ...options }: EffectObjectOptions = {}) {
    super(geometryOf(assets.prepared), []);
    this.name = assets.effect.name;
    this.surroundings = surroundings;
    this.#assets = assets;
    this.#options = options;
    this.#drawing = this.#createDrawing();
  }

  /** For parameters, emitting, stopping, seeking and events. Its transform follows the object's. */
  get instance(): Instance {
    return this.#drawing.instance;
  }

  /** A box around the particles in the object's own space, which `Box3.setFromObject` reads. */
  get boundingBox(): Box3 {
    return new Box3().copy(this.#drawing.box).applyMatrix4(this.matrixWorld.clone().invert());
  }

  /**
   * Plays on by `seconds`, which may be 0, while moving to where the object now is. Particles are sorted for each
   * camera as it renders them; passing one does that camera's sorting now. Levels of detail go by the nearest of
   * those cameras.
   */
  update(seconds: number, camera?: Camera): void {
    if (camera) this.#cameras.fresh.add(camera);
    this.#measureDistance();
    this.#drawing.instance.update(seconds);
    if (camera && this.visible) this.#drawing.sortFor(camera);
  }

  /** Its lights that are on, from the most important to this camera to the least. */
  lightsFor(camera: Camera): readonly PointLight[] {
    return this.#drawing.list.lightsFor(camera, this.instance.revision);
  }

  /** Call it after a jump, so that nothing is born along the way. */
  teleport(): void {
    this.#drawing.instance.follow(true);
  }

  /** Another object with the same assets and surroundings, and an instance of its own. */
  override clone(recursive?: boolean): this {
    const Own = this.constructor as new (assets: EffectAssets, options: EffectObjectOptions) => this;
    return new Own(this.#assets, this.#options).copy(this, recursive);
  }

  /** From another effect it also takes a new `instance`, with that one's settings and time. */
  override copy(source: Object3D, recursive = true): this {
    if (source === this) return this;
    Object3D.prototype.copy.call(this, source, false);
    if (source instanceof EffectObject) this.#copyEffect(source);
    const skipped = source instanceof EffectObject ? source.#distortion : undefined;
    for (const child of recursive ? source.children : []) if (child !== skipped) this.add(child.clone());
    return this;
  }

  override intersectsFrustum(frustum: Frustum): boolean {
    // Measuring looks at every particle, and cannot know how far something that is sized in pixels reaches.
    if (frustum.containsPoint(origin.setFromMatrixPosition(this.matrixWorld))) return true;
    if (this.#assets.effect.layers.some(({ shape }) => shape.startsWith("sprite"))) return true;
    const { box } = this.#drawing;
    return !box.isEmpty() && frustum.intersectsBox(box);
  }

  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    const hit = this.pickable && nearestHit(this.#drawing, raycaster);
    if (hit) intersections.push({ ...hit, object: this });
  }

  /** three.js calls it after each layer. */
  override onAfterRender(
    renderer: WebGLRenderer,
    scene: Scene,
    camera: Camera,
    _: BufferGeometry,
    drawn: Material,
  ): void {
    if (this.geometry.instanceCount > 0)
      this.#drawing.finish(this.material.indexOf(drawn as ShaderMaterial), renderer, scene, camera);
    // This leaves nothing for a pass with another material to draw.
    this.geometry.instanceCount = 0;
  }

  /** Leaves the scene, and frees all but the assets. */
  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.#assets.onReload.delete(this.#onReload);
    for (const owned of [this.#drawing, this.instance]) owned.dispose();
  }

  /** While it is culled no camera looks at it, so it goes on with those that last did. */
  #measureDistance(): void {
    if (this.#cameras.fresh.size > 0) this.#cameras = { fresh: new Set(), known: this.#cameras.fresh };
    this.getWorldPosition(origin);
    const nearest = Math.min(
      ...[...this.#cameras.known].map((camera) => camera.getWorldPosition(eye).distanceTo(origin)),
    );
    if (Number.isFinite(nearest)) this.instance.setDistance(nearest);
  }

  #createDrawing(instance = new FollowingInstance(this.#assets.effect, this.#options, () => placeOf(this))): Drawing {
    const { prepared, onReload } = this.#assets;
    const [{ layers }, geometry] = [prepared, geometryOf(prepared)];
    const drawing = new Drawing(prepared, instance);
    onReload.add(this.#onReload);
    [this.geometry, this.material] = [geometry, drawing.materials];
    for (const [layer, material] of this.material.entries()) {
      material.onBeforeRender = (renderer, _scene, camera, _geometry, object) => {
        this.#cameras.fresh.add(camera);
        const isEarly = layers[layer]?.material.readsSceneColor === true && this.surroundings.color !== null;
        const isDue = isEarly === (object !== this);
        geometry.instanceCount = isDue
          ? drawing.prepare(layer, renderer, camera, this.surroundings, this.matrixWorld.determinant() < 0)
          : 0;
      };
    }
    this.#distortion?.removeFromParent();
    this.#distortion = layers.some(({ material }) => material.readsSceneColor) ? this.#addDistortion() : undefined;
    return drawing;
  }

  /** `surroundings.color` shows the scene without its effects, so the layers that bend it go before all of those. */
  #addDistortion(): Mesh {
    const mesh = new Mesh(this.geometry, this.material);
    mesh.renderOrder = Number.MIN_SAFE_INTEGER;
    mesh.layers = this.layers;
    mesh.intersectsFrustum = (frustum) =>
      this.surroundings.color !== null && (!this.frustumCulled || this.intersectsFrustum(frustum));
    mesh.onAfterRender = (renderer, scene, camera, geometry, drawn) =>
      EffectObject.prototype.onAfterRender.call(this, renderer, scene, camera, geometry, drawn);
    mesh.raycast = () => {};
    this.add(mesh);
    return mesh;
  }

  #copyEffect(source: EffectObject): void {
    const isFresh = this.#assets === source.#assets && this.instance.revision === 0;
    if (!isFresh || this.#options.eventCapacity !== source.#options.eventCapacity) {
      const old = this.#drawing;
      this.#assets.onReload.delete(this.#onReload);
      [this.#assets, this.#options] = [source.#assets, source.#options];
      this.#drawing = this.#createDrawing();
      for (const owned of [old, old.instance]) owned.dispose();
    }
    [this.surroundings, this.pickable] = [source.surroundings, source.pickable];
    this.#drawing.takeSettings(source.#drawing);
    this.#drawing.instance.copy(source.#drawing.instance);
  }
}
