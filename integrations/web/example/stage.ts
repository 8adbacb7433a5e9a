import { Surroundings } from "motefx/three";
import {
  Color,
  DepthTexture,
  HalfFloatType,
  Mesh,
  PlaneGeometry,
  Scene,
  ShaderMaterial,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { Finisher } from "./finisher.js";
import type { Show } from "./show.js";

/** Ground that fades into the background with distance. */
function createFloor(): Mesh<PlaneGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    uniforms: { color: { value: new Color() } },
    vertexShader: /* glsl */ `
      varying vec2 place;
      void main() {
        place = position.xz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
      }`,
    fragmentShader: /* glsl */ `
      uniform vec3 color;
      varying vec2 place;
      void main() {
        float near = 1.0 - smoothstep(0.1, 1.0, length(place));
        gl_FragColor = vec4(color, near * near);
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
  readonly #solids = new WebGLRenderTarget(1, 1, { depthTexture: new DepthTexture(1, 1) });
  readonly #picture = new WebGLRenderTarget(1, 1, { type: HalfFloatType });
  readonly #finisher = new Finisher();

  constructor(canvas: HTMLCanvasElement) {
    // The background is cleared to its colour with an alpha of 0, which premultiplying would make black.
    this.renderer = new WebGLRenderer({ canvas, premultipliedAlpha: false });
    this.surroundings.depth = this.#solids.depthTexture;
    this.#scene.add(this.#floor);
  }

  resize(width: number, height: number, pixelRatio: number): void {
    const [across, down] = [width, height].map((side) => Math.max(1, Math.floor(side * pixelRatio))) as [
      number,
      number,
    ];
    if (across === this.#picture.width && down === this.#picture.height) return;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    for (const target of [this.#solids, this.#picture, this.#finisher]) target.setSize(across, down);
  }

  /** Plays on by `seconds`, and draws. */
  render(show: Show, seconds: number): void {
    const { object, camera, display } = show;
    show.setAspect(this.#picture.width / this.#picture.height);
    this.#layFloor(show);
    object.update(seconds);

    this.#scene.add(object);
    this.renderer.setClearColor(display.background.slice(0, 7), 0);
    // What is solid comes first, for soft particles to read its depth.
    for (const target of [this.#solids, this.#picture]) {
      for (const material of object.material) material.visible = material.depthWrite || target === this.#picture;
      this.renderer.setRenderTarget(target);
      this.renderer.render(this.#scene, camera);
    }
    object.removeFromParent();
    this.#finisher.render(this.renderer, this.#picture.texture, display);
  }

  #layFloor({ display, target, halfHeight }: Show): void {
    const color: Color = this.#floor.material.uniforms.color?.value;
    color.set(display.background.slice(0, 7)).convertLinearToSRGB();
    const isDark = 0.3 * color.r + 0.6 * color.g + 0.1 * color.b < 0.5;
    color.lerp(new Color().setScalar(isDark ? 1 : 0), 0.09).convertSRGBToLinear();
    const radius = 9 * halfHeight + 5 * Math.abs(target.y);
    this.#floor.visible = display.floor;
    // A hair lower than it is, so that particles that lie on it are drawn.
    this.#floor.position.set(target.x, -0.004 * halfHeight, target.z);
    this.#floor.scale.setScalar(radius);
  }
}
