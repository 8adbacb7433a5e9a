// A small scene for tests that read single pixels.

import {
  EffectAssets,
  EffectLights,
  EffectManager,
  EffectObject,
  type EffectObjectOptions,
  Surroundings,
} from "motefx/three";
import * as three from "three";
import { type Emitter, effectOf, Picture, runtime, SIDE } from "./bench.js";
import { engines } from "./conformance.js";
import { StageBench } from "./pixi-bench.js";

const renderers = new Map<string, three.WebGLRenderer>();

class SceneBench {
  readonly three = three;
  readonly motefx = { runtime, EffectAssets, EffectLights, EffectObject };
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

  async assets(emitters: Emitter[], top: object = {}): Promise<EffectAssets> {
    return EffectAssets.load(await effectOf(emitters, top));
  }

  /** Adds a manager to the scene. */
  manager(options: EffectObjectOptions = {}): EffectManager {
    const manager = new EffectManager(runtime, options);
    this.scene.add(manager);
    return manager;
  }

  /** Adds an effect to the scene, and does not start it. */
  async add(emitters: Emitter[], top: object = {}, options: EffectObjectOptions = {}): Promise<EffectObject> {
    const object = new EffectObject(await this.assets(emitters, top), { surroundings: this.surroundings, ...options });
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
  var Bench: typeof SceneBench;
  var PixiBench: typeof StageBench;
  var conformance: typeof engines;
}
Object.assign(globalThis, { Bench: SceneBench, PixiBench: StageBench, conformance: engines });
