// A small scene for tests that read single pixels.

import { Runtime } from "motefx";
import { EffectAssets, EffectObject, type EffectObjectOptions, Surroundings } from "motefx/three";
import * as three from "three";

const SIDE = 256;
const runtime = await Runtime.load();
const renderers = new Map<string, three.WebGLRenderer>();

/** One untextured particle, 1 m wide, that stands still. */
const STILL = { emission: { rate: 0, bursts: [{ count: 1 }] }, lifetime: 100, speed: 0, size: 1 };

type Emitter = { renderer?: object } & Record<string, unknown>;

/** Pixels are counted from the top left. The camera shows 64 to a metre, with the origin at (128, 128). */
class Picture {
  constructor(readonly rgba: Uint8Array) {}

  /** Red, green and blue, in 8-bit sRGB. */
  at(column = 128, row = 128): number[] {
    const start = ((SIDE - 1 - row) * SIDE + column) * 4;
    return [...this.rgba.subarray(start, start + 3)];
  }

  /** The pixels that are not black, as their columns and rows. */
  lit(): [number, number][] {
    const all = Array.from({ length: SIDE * SIDE }, (_, at): [number, number] => [at % SIDE, Math.floor(at / SIDE)]);
    return all.filter((pixel) => this.at(...pixel).some((level) => level > 0));
  }

  /** The width and height of all that is lit. */
  extent(): number[] {
    const lit = this.lit();
    return [0, 1].map((axis) => new Set(lit.map((pixel) => pixel[axis])).size);
  }

  /** How many pixels are plainly unlike the other's, which may be read from right to left. */
  unlike(other: Picture, isFlipped = false): number {
    let count = 0;
    for (let row = 0; row < SIDE; row++) {
      for (let column = 0; column < SIDE; column++) {
        const theirs = other.at(isFlipped ? SIDE - 1 - column : column, row);
        count += Number(this.at(column, row).some((level, part) => Math.abs(level - (theirs[part] ?? 0)) > 4));
      }
    }
    return count;
  }
}

class SceneBench {
  readonly three = three;
  readonly scene = new three.Scene();
  readonly surroundings = new Surroundings();
  readonly renderer: three.WebGLRenderer;
  camera: three.Camera = new three.OrthographicCamera(-2, 2, 2, -2, 0.1, 100);
  /** It blends in linear light, as the editor does. Without it, pictures are drawn straight onto the canvas. */
  target: three.WebGLRenderTarget | null = new three.WebGLRenderTarget(SIDE, SIDE, {
    colorSpace: three.SRGBColorSpace,
  });

  constructor(options: three.WebGLRendererParameters = {}) {
    const key = JSON.stringify(options);
    this.renderer = renderers.get(key) ?? new three.WebGLRenderer(options);
    renderers.set(key, this.renderer);
    this.renderer.setSize(SIDE, SIDE);
    Object.assign(this.renderer, { clippingPlanes: [], localClippingEnabled: false });
    this.camera.position.z = 10;
  }

  /** Adds an effect to the scene, and does not start it. Each emitter is a still particle but for what it says. */
  async add(emitters: Emitter[], top: object = {}, options: EffectObjectOptions = {}): Promise<EffectObject> {
    const whole = emitters.map((own) => ({ ...STILL, ...own, renderer: { texture: null, ...own.renderer } }));
    const file = JSON.stringify({ version: 1, looping: false, emitters: whole, ...top });
    // Only the program has the built-in meshes.
    const effect = runtime.loadEffect(file.includes('"mesh"') ? await exportEffect(file) : file);
    const object = new EffectObject(await EffectAssets.load(effect), { surroundings: this.surroundings, ...options });
    this.scene.add(object);
    return object;
  }

  /** Adds an effect, and plays it for half a second. */
  async play(...emitters: Emitter[]): Promise<EffectObject> {
    const object = await this.add(emitters);
    object.update(0.5);
    return object;
  }

  /** Adds an ordinary square that faces +Z. */
  square(side: number, z: number, material: three.MeshBasicMaterialParameters) {
    const mesh = new three.Mesh(new three.PlaneGeometry(side, side), new three.MeshBasicMaterial(material));
    mesh.position.z = z;
    this.scene.add(mesh);
    return mesh;
  }

  /** A PNG file for an effect's `embedded` list, whose pixels have the CSS colours that `paint` gives. */
  png(side: number, paint: (x: number, y: number) => string): string {
    const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    for (let at = 0; at < side * side; at++) {
      context.fillStyle = paint(at % side, Math.floor(at / side));
      context.fillRect(at % side, Math.floor(at / side), 1, 1);
    }
    return canvas.toDataURL();
  }

  render(camera = this.camera): Picture {
    const [gl, rgba] = [this.renderer.getContext(), new Uint8Array(SIDE * SIDE * 4)];
    this.renderer.setRenderTarget(this.target);
    this.renderer.render(this.scene, camera);
    if (this.target) this.renderer.readRenderTargetPixels(this.target, 0, 0, SIDE, SIDE, rgba);
    else gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    return new Picture(rgba);
  }
}

declare global {
  function exportEffect(file: string): Promise<string>;
  var Bench: typeof SceneBench;
}
globalThis.Bench = SceneBench;
