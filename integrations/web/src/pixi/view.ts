import {
  type Container,
  type ContainerOptions,
  type DestroyOptions,
  Matrix,
  type Renderer,
  RendererType,
  ViewContainer,
  type WebGLRenderer,
} from "pixi.js";
import { type Camera, DrawData, VERTEX_FLOATS } from "../draw.js";
import type { Effect } from "../effect.js";
import type { Library } from "../library.js";
import type { Vector } from "../packing.js";
import type { PreparedEffect } from "../prepare.js";
import { Painter } from "./painter.js";

/** What shades materials with `lighting`. Colours are linear, and Y is up the screen. */
export interface Light {
  /** Toward the light. */
  direction: Vector;
  /** What a surface that faces the light receives. */
  color: Vector;
  /** What every surface receives. */
  ambient: Vector;
}

export interface EffectViewOptions extends ContainerOptions {
  /** How large effects are. The default is 100. */
  pixelsPerMetre?: number;
  /** For perspective: how many metres above this object's origin the camera is. Without it the view is parallel. */
  cameraDistance?: number;
}

/** A parallel view shows this many metres on each side of the screen's plane. */
const DEPTH = 1000;

/** What draws effects in PixiJS. They are seen from the front, with their Y up the screen. */
export abstract class EffectView extends ViewContainer {
  override readonly renderPipeId = "customRender";
  batched = false;
  readonly pixelsPerMetre: number;
  cameraDistance: number | undefined;
  light: Light = { direction: [0.4, 0.8, 0.45], color: [0.85, 0.85, 0.85], ambient: [0.2, 0.2, 0.2] };
  /** @internal From the simulator's metres to this object's own pixels. */
  protected readonly localFromWorld: Matrix;
  /** @internal */
  protected readonly versions = new Map<Effect, PreparedEffect>();
  readonly #data: DrawData;

  /** @internal */
  constructor(library: Library, { pixelsPerMetre = 100, cameraDistance, ...options }: EffectViewOptions) {
    super(options);
    [this.pixelsPerMetre, this.cameraDistance] = [pixelsPerMetre, cameraDistance];
    this.localFromWorld = new Matrix(pixelsPerMetre, 0, 0, -pixelsPerMetre);
    this.#data = new DrawData(library);
  }

  /** @internal */
  protected abstract fill(data: DrawData, camera: Camera): void;

  /** PixiJS calls it. */
  render(renderer: Renderer): void {
    const webgl = renderer as WebGLRenderer;
    if (renderer.type !== RendererType.WEBGL || webgl.context.webGLVersion !== 2) {
      throw new Error('MoteFX draws with WebGL 2; start PixiJS with `preference: "webgl"`');
    }
    const { uProjectionMatrix, uWorldTransformMatrix, uWorldColorAlpha } =
      renderer.globalUniforms.uniformGroup.uniforms;
    const projection = uProjectionMatrix as Matrix;
    const clipFromWorld = projection
      .clone()
      .append(uWorldTransformMatrix as Matrix)
      .append(this.groupTransform)
      .append(this.localFromWorld);
    const determinant = clipFromWorld.a * clipFromWorld.d - clipFromWorld.b * clipFromWorld.c;
    if (determinant === 0 || !Number.isFinite(determinant)) return;

    const [red = 0, green = 0, blue = 0, alpha = 0] = [0, 8, 16, 24].map(
      (shift) => ((this.groupColorAlpha >>> shift) & 255) / 255,
    );
    const tint = [red * alpha, green * alpha, blue * alpha, alpha].map(
      (own, at) => own * ((uWorldColorAlpha as Float32Array)[at] ?? 1),
    );
    const camera = this.#camera();
    this.fill(this.#data, camera);
    const matrices = this.#matrices(clipFromWorld, camera.position, Math.sign(-projection.d));
    Painter.draw(webgl, this.#data.records(), this.versions, {
      ...matrices,
      isMirrored: determinant < 0,
      tint,
      light: this.light,
    });
  }

  override destroy(options?: DestroyOptions): void {
    if (this.destroyed) return;
    super.destroy(options);
    this.#data.dispose();
  }

  /** PixiJS asks for them only for filters, culling and measuring. */
  protected override updateBounds(): void {
    const [camera, bounds] = [this.#camera(), this._bounds.clear()];
    const [x, y, distance] = camera.position;
    // This is the picture of a camera for which one pixel is one of this object's.
    const heightMetres = 2 * distance;
    this.fill(this.#data, { ...camera, heightMetres, heightPixels: heightMetres * this.pixelsPerMetre });
    const { vertices } = this.#data.triangles();
    for (let at = 0; at < vertices.length; at += VERTEX_FLOATS) {
      const nearness = this.cameraDistance
        ? distance / Math.max(distance - (vertices[at + 2] ?? 0), distance / 100)
        : 1;
      const [across, up] = [x + ((vertices[at] ?? 0) - x) * nearness, y + ((vertices[at + 1] ?? 0) - y) * nearness];
      bounds.addFrame(across, up, across, up, this.localFromWorld);
    }
    if (vertices.length === 0) bounds.set(0, 0, 0, 0);
  }

  #camera(): Camera {
    const { x, y } = this.localFromWorld.applyInverse({ x: 0, y: 0 });
    return {
      position: [x || 0, y || 0, this.cameraDistance ?? DEPTH],
      forward: [0, 0, -1],
      fieldOfView: this.cameraDistance ? 90 : 0,
    };
  }

  /**
   * Splits the way to the screen into a camera, which may be turned or mirrored, and a projection. `upright` is -1 where
   * PixiJS draws upside down, as it does into a texture.
   */
  #matrices(clipFromWorld: Matrix, [x, y, distance]: Vector, upright: number) {
    const { a, b, c, d } = clipFromWorld;
    const length = Math.hypot(b, d) * upright;
    const [upX, upY] = [b / length, d / length];
    const side = Math.sign(a * upY - c * upX);
    const [rightX, rightY] = [upY * side, -upX * side];
    const [scaleX, shear] = [a * rightX + c * rightY, a * upX + c * upY];
    const centre = clipFromWorld.apply({ x, y });
    const columns = (...all: number[][]) => all.flat();
    return {
      viewFromWorld: columns(
        [rightX, upX, 0, 0],
        [rightY, upY, 0, 0],
        [0, 0, 1, 0],
        [-rightX * x - rightY * y, -upX * x - upY * y, -distance, 1],
      ),
      clipFromView: this.cameraDistance
        ? columns(
            [scaleX * distance, 0, 0, 0],
            [shear * distance, length * distance, 0, 0],
            [-centre.x, -centre.y, -1, -1],
            [0, 0, -distance / 50, 0],
          )
        : columns([scaleX, 0, 0, 0], [shear, length, 0, 0], [0, 0, -1 / DEPTH, 0], [centre.x, centre.y, -1, 1]),
    };
  }
}

/** @internal The way from one container's pixels to another's, as they are now. */
export function matrixBetween(from: Container, to: Container): Matrix {
  if (from.parent !== to)
    return to.getGlobalTransform(new Matrix(), false).invert().append(from.getGlobalTransform(new Matrix(), false));
  from.updateLocalTransform();
  return from.localTransform.clone();
}

/** @internal A place in pixels as the simulator's matrix, in metres with Y up. */
export function placeOf({ a, b, c, d, tx, ty }: Matrix, pixelsPerMetre: number): number[] | undefined {
  const depth = (Math.hypot(a, b) + Math.hypot(c, d)) / 2;
  const matrix = [a, -b, 0, 0, -c, d, 0, 0, 0, 0, depth, 0, tx / pixelsPerMetre, -ty / pixelsPerMetre, 0, 1];
  // A world that has been shrunk to nothing has no places in it.
  return matrix.every(Number.isFinite) ? matrix : undefined;
}
