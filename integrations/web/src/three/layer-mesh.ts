import {
  BufferAttribute,
  type Camera,
  CustomBlending,
  DoubleSide,
  FrontSide,
  InstancedBufferGeometry,
  type IUniform,
  Mesh,
  OneFactor,
  OneMinusSrcAlphaFactor,
  ShaderMaterial,
  Sphere,
  SrcColorFactor,
  type Texture,
  Vector3,
  Vector4,
  type WebGLRenderer,
  ZeroFactor,
} from "three";
import type { Batch } from "../draw.js";
import type { Layer } from "../effect.js";
import type { LayerAssets } from "./assets.js";
import { FRAGMENT } from "./fragment.js";
import type { RecordTexture } from "./records.js";
import type { Surroundings } from "./surroundings.js";
import { MOST_STORED_FRAMES } from "./textures.js";
import { VERTEX } from "./vertex.js";

/** The fields of a batch, and of its shading, that the shaders have a uniform for. */
const BATCH_UNIFORMS = ["firstRecord", "firstDetail", "hasDetails"] as const;
const SHADING_UNIFORMS = [
  "intensity",
  "softDistance",
  "nearFade",
  "lighting",
  "distortion",
  "maskStrength",
  "erosionSoftness",
  "aspect",
  "stretch",
  "textureOffset",
  "maskOffset",
] as const;

const viewport = new Vector4();

/** One layer of one object: a quad, or the layer's mesh, for each record. */
export class LayerMesh extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  readonly #layer: Layer;
  readonly #surroundings: Surroundings;
  readonly #uniforms;

  constructor(assets: LayerAssets, records: RecordTexture, details: RecordTexture, surroundings: Surroundings) {
    const { layer } = assets;
    super(geometryOf(layer), materialOf(layer));
    this.#layer = layer;
    this.#surroundings = surroundings;
    this.#uniforms = {
      ...Object.fromEntries([...BATCH_UNIFORMS, ...SHADING_UNIFORMS].map((name) => [name, { value: 0 }])),
      records: records.uniform,
      details: details.uniform,
      sheet: { value: assets.sheet },
      mask: { value: assets.mask },
      ramps: { value: assets.ramps },
      pivot: { value: layer.pivot },
      pixelRange: { value: layer.pixels },
      tiling: { value: layer.tiling },
      maskTiling: { value: layer.maskTiling },
      frameCount: { value: layer.frameCount },
      storedFrames: { value: Math.min(layer.frameCount, MOST_STORED_FRAMES) },
      frameAfterLast: { value: layer.framesLoop ? 0 : layer.frameCount - 1 },
      stripNormal: { value: new Vector3() },
      viewport: { value: viewport },
      pixelScale: { value: 1 },
      projection: { value: this.matrix },
      lightDirection: { value: surroundings.lightDirection },
      lightColor: { value: surroundings.lightColor },
      ambient: { value: surroundings.ambient },
      hasSceneDepth: { value: false },
      sceneDepth: { value: null as Texture | null },
      sceneColor: { value: null as Texture | null },
    };
    this.material.uniforms = this.#uniforms;
    this.visible = false;
    // Records are in world space, wherever the object is.
    this.frustumCulled = false;
    // What distorts shows the scene without its effects, so it must not cover any.
    this.renderOrder = layer.distorts ? Number.MIN_SAFE_INTEGER : layer.state.order;
  }

  show(batch: Batch | undefined): void {
    this.visible = batch !== undefined && !(this.#layer.distorts && this.#surroundings.color === null);
    if (!batch) return;
    this.geometry.instanceCount = batch.recordCount;
    this.#uniforms.stripNormal.value.fromArray(batch.shading.normal);
    for (const name of BATCH_UNIFORMS) (this.material.uniforms[name] as IUniform).value = batch[name];
    for (const name of SHADING_UNIFORMS) (this.material.uniforms[name] as IUniform).value = batch.shading[name];
  }

  override onBeforeRender(renderer: WebGLRenderer, _scene: unknown, camera: Camera): void {
    const [uniforms, { depth, color }] = [this.#uniforms, this.#surroundings];
    renderer.getCurrentViewport(viewport);
    uniforms.pixelScale.value = renderer.getPixelRatio();
    uniforms.projection.value = camera.projectionMatrix;
    uniforms.hasSceneDepth.value = depth !== null;
    uniforms.sceneDepth.value = depth;
    uniforms.sceneColor.value = color;
    this.material.uniformsNeedUpdate = true;
  }

  /** Its records are not where its geometry says. */
  override raycast(): void {}
}

function geometryOf({ mesh }: Layer): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  const corners = Float32Array.of(-0.5, -0.5, 0, 0.5, -0.5, 0, -0.5, 0.5, 0, 0.5, 0.5, 0);
  geometry.setAttribute("position", new BufferAttribute(mesh?.positions ?? corners, 3));
  geometry.setIndex(new BufferAttribute(mesh?.indices ?? Uint16Array.of(0, 1, 2, 2, 1, 3), 1));
  if (mesh) {
    geometry.setAttribute("normal", new BufferAttribute(mesh.normals, 3));
    geometry.setAttribute("uv", new BufferAttribute(mesh.uvs, 2));
  }
  // three.js sorts by this sphere's centre. With one for all layers, they stay in their order.
  geometry.boundingSphere = new Sphere(new Vector3(), 0);
  return geometry;
}

function materialOf(layer: Layer): ShaderMaterial {
  const { blend, solid } = layer.state;
  const hasArea = layer.shape !== "point" && layer.shape !== "line";
  const filters = blend === "multiply" && !layer.distorts;
  return new ShaderMaterial({
    name: "MoteFX",
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    defines: {
      [`SHAPE_${layer.shape.toUpperCase()}`]: true,
      BLENDS_FRAMES: layer.blendsFrames,
      MASKED: layer.mask >= 0,
      GRADIENT_MAPPED: hasArea && layer.gradientMapped,
      ERODED: hasArea && layer.eroded,
      DISTORTS: layer.distorts,
      FILTERS: filters,
      ADDS: blend === "additive",
      SOLID: solid,
    },
    transparent: true,
    depthWrite: solid,
    side: solid ? FrontSide : DoubleSide,
    forceSinglePass: true,
    blending: CustomBlending,
    blendSrc: filters ? ZeroFactor : OneFactor,
    blendDst: filters ? SrcColorFactor : OneMinusSrcAlphaFactor,
    blendSrcAlpha: OneFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
  });
}
