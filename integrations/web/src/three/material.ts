import {
  AddEquation,
  AlwaysDepth,
  BackSide,
  type Camera,
  Color,
  CustomBlending,
  DoubleSide,
  FrontSide,
  LessEqualDepth,
  OneFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  ReverseSubtractEquation,
  type Scene,
  ShaderMaterial,
  SRGBColorSpace,
  SrcColorFactor,
  type Texture,
  UniformsLib,
  UniformsUtils,
  Vector2,
  Vector3,
  Vector4,
  type WebGLRenderer,
  ZeroFactor,
} from "three";
import { type Batch, writeShading } from "../draw.js";
import type { Material } from "../material.js";
import type { PreparedLayer } from "../prepare.js";
import { textureOf } from "./assets.js";
import { Clamp } from "./clamp.js";
import type { DrawList } from "./draw-list.js";
import { copyPicture, holdPictureCopies } from "./picture-copy.js";
import { fragmentShader, vertexShader } from "./shaders.js";
import type { Surroundings } from "./surroundings.js";

const FACTORS = {
  zero: ZeroFactor,
  one: OneFactor,
  source_color: SrcColorFactor,
  one_minus_source_alpha: OneMinusSrcAlphaFactor,
  one_minus_source_color: OneMinusSrcColorFactor,
} as const;

const [size, wholeTarget] = [new Vector2(), new Vector4()];

/** @internal The three.js material of one layer of one object. */
export class LayerMaterial {
  readonly material: ShaderMaterial;
  readonly #state: Material;
  readonly #followsSolids: boolean;
  readonly #copies: { dispose(): void } | undefined;
  readonly #clamp: Clamp | undefined;
  readonly #uniforms = {
    shading: { value: new Float32Array() },
    firstRecord: { value: 0 },
    firstDetail: { value: 0 },
    viewport: { value: new Vector4() },
    facesAreFlipped: { value: false },
    pixelScale: { value: 1 },
    lightDirection: { value: new Vector3() },
    lightColor: { value: new Color() },
    ambient: { value: new Color() },
    hasSceneDepth: { value: false },
    sceneDepth: { value: null as Texture | null },
    sceneDepthArea: { value: new Vector4() },
    sceneColor: { value: null as Texture | null },
    sceneColorArea: { value: new Vector4() },
    sceneColorIsEncoded: { value: false },
    blendsSrgb: { value: false },
  };

  /** One for each of an effect's layers. */
  static allOf(layers: readonly PreparedLayer[], list: DrawList): LayerMaterial[] {
    const firstSolid = layers.findIndex(({ material }) => material.writesDepth);
    return layers.map((layer, index) => new LayerMaterial(layer, list, firstSolid >= 0 && index > firstSolid));
  }

  private constructor({ material: state, textures }: PreparedLayer, { records }: DrawList, followsSolids: boolean) {
    this.#state = state;
    this.#followsSolids = followsSolids;
    this.#copies = state.readsSceneColor ? holdPictureCopies() : undefined;
    this.#clamp = state.subtracts ? new Clamp() : undefined;
    this.#uniforms.shading.value = new Float32Array(state.shadingRows * 4);
    this.material = new ShaderMaterial({
      name: "MoteFX",
      vertexShader: vertexShader(state),
      fragmentShader: fragmentShader(state),
      uniforms: {
        ...this.#uniforms,
        ...UniformsUtils.clone(UniformsLib.fog),
        ...Object.fromEntries(
          textures.map((texture, index) => [`mfx_texture_${index}`, { value: textureOf(texture) }]),
        ),
        records: (state.readsStripPoints ? records.stripPoints : records.particles).uniform,
        details: records.details.uniform,
      },
      clipping: true,
      // The scene that is bent has its fog already.
      fog: !state.readsSceneColor,
      transparent: true,
      depthWrite: state.writesDepth,
      depthFunc: state.testsDepth ? LessEqualDepth : AlwaysDepth,
      side: state.cullsBackFaces ? FrontSide : DoubleSide,
      forceSinglePass: true,
      blending: CustomBlending,
      blendEquation: state.subtracts ? ReverseSubtractEquation : AddEquation,
      blendEquationAlpha: AddEquation,
      blendSrc: FACTORS[state.colorSource],
      blendDst: FACTORS[state.colorDestination],
      blendSrcAlpha: FACTORS[state.alphaSource],
      blendDstAlpha: FACTORS[state.alphaDestination],
    });
  }

  /** Sets the uniforms for a draw call that is about to be made. */
  prepare(
    batch: Batch,
    renderer: WebGLRenderer,
    camera: Camera,
    surroundings: Surroundings,
    isMirrored: boolean,
  ): void {
    const [uniforms, { material }] = [this.#uniforms, this];
    // three.js turns the faces of a mirrored object round, but records are in the world, where nothing is mirrored.
    if (material.side !== DoubleSide) material.side = isMirrored ? BackSide : FrontSide;
    uniforms.facesAreFlipped.value = isMirrored && material.side === DoubleSide;
    writeShading(batch, uniforms.shading.value);
    uniforms.firstRecord.value = batch.firstRecord;
    uniforms.firstDetail.value = batch.firstDetail;
    uniforms.pixelScale.value = renderer.getPixelRatio();
    uniforms.lightDirection.value.copy(surroundings.lightDirection).normalize();
    uniforms.lightColor.value.copy(surroundings.lightColor);
    uniforms.ambient.value.copy(surroundings.ambient);
    this.#bindScene(renderer, camera, surroundings);
    this.material.uniformsNeedUpdate = true;
  }

  /** Follows that draw call. */
  finish(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    this.#clamp?.draw(renderer, scene, camera);
  }

  /** Whether it bends a picture that has no effects in it, and so must be drawn before them all. */
  isEarly({ color }: Surroundings): boolean {
    return this.#state.readsSceneColor && color !== null;
  }

  dispose(): void {
    this.material.dispose();
    this.#copies?.dispose();
    this.#clamp?.dispose();
  }

  #bindScene(renderer: WebGLRenderer, camera: Camera, surroundings: Surroundings): void {
    const { color, depthWithSolids } = surroundings;
    const depth = (this.#followsSolids ? depthWithSolids : null) ?? surroundings.depth;
    const [uniforms, state, target] = [this.#uniforms, this.#state, renderer.getRenderTarget()];
    const { width, height } = target ?? renderer.getDrawingBufferSize(size);
    wholeTarget.set(0, 0, width, height);
    const viewport = renderer.getCurrentViewport(uniforms.viewport.value);
    // The cameras of an ArrayCamera share out the earlier pass as they do this one.
    const earlierArea = camera.viewport ? wholeTarget : viewport;

    // WebGL refuses to read a texture that it is drawing into.
    uniforms.hasSceneDepth.value = state.readsSceneDepth && depth !== null && depth !== target?.depthTexture;
    uniforms.sceneDepth.value = uniforms.hasSceneDepth.value ? depth : null;
    uniforms.sceneDepthArea.value.copy(earlierArea);
    const isShown = target === null || "isXRRenderTarget" in target;
    uniforms.blendsSrgb.value = isShown && (target?.texture.colorSpace ?? renderer.outputColorSpace) === SRGBColorSpace;
    if (!state.readsSceneColor) return;
    const isGiven = color !== null && color !== target?.texture;
    uniforms.sceneColor.value = isGiven ? color : copyPicture(renderer, width, height);
    uniforms.sceneColorArea.value.copy(isGiven ? earlierArea : wholeTarget);
    uniforms.sceneColorIsEncoded.value = !isGiven && isShown;
  }
}
