import { EffectLights, Surroundings } from "motefx/three";
import {
  Color,
  DepthTexture,
  HalfFloatType,
  Mesh,
  PlaneGeometry,
  Scene,
  ShaderMaterial,
  UniformsLib,
  UniformsUtils,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { Finisher } from "./finisher.js";
import type { Show } from "./show.js";

/** Ground that fades into the background with distance, and gives back a quarter of the effect's light. */
function createFloor(): Mesh<PlaneGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    uniforms: { ...UniformsUtils.clone(UniformsLib.lights), color: { value: new Color() } },
    lights: true,
    vertexShader: /* glsl */ `
      varying vec2 place;
      varying vec3 inView;
      void main() {
        place = position.xz;
        inView = (modelViewMatrix * vec4(position, 1)).xyz;
        gl_Position = projectionMatrix * vec4(inView, 1);
      }`,
    fragmentShader: /* glsl */ `
      #include <common>
      #include <lights_pars_begin>
      uniform vec3 color;
      varying vec2 place;
      varying vec3 inView;
      void main() {
        vec3 light = color;
        for (int index = 0; index < NUM_POINT_LIGHTS; index++) {
          IncidentLight arriving;
          getPointLightInfo(pointLights[index], inView, arriving);
          light += arriving.color * saturate(dot(arriving.direction, viewMatrix[1].xyz)) * BRDF_Lambert(vec3(0.25));
        }
        float near = 1.0 - smoothstep(0.1, 1.0, length(place));
        gl_FragColor = vec4(light, near * near);
        #include <colorspace_fragment>
      }`,
    transparent: true,
  });
  const floor = new Mesh(new PlaneGeometry(4, 4, 8, 8).rotateX(-Math.PI / 2), material);
  floor.renderOrder = -Number.MAX_VALUE;
  return floor;
}

/** Draws an effect as the editor does: in linear light, over a floor, and then with bloom and tone mapping. */
export class Stage {
  readonly renderer: WebGLRenderer;
  readonly surroundings = new Surroundings();
  readonly #scene = new Scene();
  readonly #floor = createFloor();
  readonly #lights = new EffectLights(8);
  readonly #ground = new WebGLRenderTarget(1, 1, { depthTexture: new DepthTexture(1, 1) });
  readonly #solids = new WebGLRenderTarget(1, 1, { depthTexture: new DepthTexture(1, 1) });
  readonly #picture = new WebGLRenderTarget(1, 1, { type: HalfFloatType });
  readonly #finisher = new Finisher();

  constructor(canvas: HTMLCanvasElement) {
    // The background is cleared to its colour with an alpha of 0, which premultiplying would make black.
    this.renderer = new WebGLRenderer({ canvas, premultipliedAlpha: false });
    this.surroundings.depth = this.#ground.depthTexture;
    this.surroundings.depthWithSolids = this.#solids.depthTexture;
    this.#scene.add(this.#floor, this.#lights);
  }

  resize(width: number, height: number, pixelRatio: number): void {
    const [across, down] = [width, height].map((side) => Math.max(1, Math.floor(side * pixelRatio))) as [
      number,
      number,
    ];
    if (across === this.#picture.width && down === this.#picture.height) return;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    for (const target of [this.#ground, this.#solids, this.#picture, this.#finisher]) target.setSize(across, down);
  }

  /** Plays on by `seconds`, and draws. */
  render(show: Show, seconds: number): void {
    const { object, camera, display } = show;
    show.setAspect(this.#picture.width / this.#picture.height);
    this.#layFloor(show);
    object.update(seconds, camera);
    this.#lights.update(camera, object);
    const samples = show.isSmoothed ? 4 : 0;
    if (samples !== this.#picture.samples) Object.assign(this.#picture, { samples }).dispose();
    // The canvas itself blends as a 2D engine does.
    const picture = display.blend_space === "srgb" ? null : this.#picture;

    this.#scene.add(object);
    this.renderer.setClearColor(display.background.slice(0, 7), picture ? 0 : 1);
    // What is solid comes first, for soft particles and decals to read its depth.
    const hasSolids = object.material.some(({ depthWrite }) => depthWrite);
    for (const target of [this.#ground, ...(hasSolids ? [this.#solids] : []), picture]) {
      for (const material of object.material) {
        material.visible = target === picture || (target === this.#solids && material.depthWrite);
      }
      // In the picture it is a hair lower than it is, so that particles that lie on it are drawn.
      this.#floor.position.y = target === picture ? -0.004 * show.halfHeight : 0;
      this.renderer.setRenderTarget(target);
      this.renderer.render(this.#scene, camera);
    }
    object.removeFromParent();
    if (picture) this.#finisher.render(this.renderer, picture.texture, display);
  }

  #layFloor({ display, target, halfHeight }: Show): void {
    const color: Color = this.#floor.material.uniforms.color?.value;
    color.set(display.background.slice(0, 7)).convertLinearToSRGB();
    const isDark = 0.3 * color.r + 0.6 * color.g + 0.1 * color.b < 0.5;
    color.lerp(new Color().setScalar(isDark ? 1 : 0), 0.09).convertSRGBToLinear();
    const radius = 9 * halfHeight + 5 * Math.abs(target.y);
    this.#floor.visible = display.floor;
    this.#floor.position.set(target.x, 0, target.z);
    this.#floor.scale.setScalar(radius);
  }
}
