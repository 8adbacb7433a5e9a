import { State, type WebGLRenderer } from "pixi.js";
import { type Records, writeShading } from "../draw.js";
import type { Effect } from "../effect.js";
import type { PreparedEffect, PreparedLayer } from "../prepare.js";
import { createGeometry, createTexture, Program, ScratchTexture } from "./resources.js";
import type { Light } from "./view.js";

/** @internal */
export interface Frame {
  /** Column by column. */
  viewFromWorld: number[];
  clipFromView: number[];
  isMirrored: boolean;
  /** Multiplied by its alpha. */
  tint: number[];
  light: Light;
}

/** Texture units. The layer's own textures come after these. */
const [PARTICLES, STRIP_POINTS, DETAILS, SCENE_COLOR, FIRST_TEXTURE] = [0, 1, 2, 3, 4];

const painters = new WeakMap<WebGLRenderer, Painter>();
const FLAT = State.for2d();

/** @internal Draws records with plain WebGL 2 in the middle of PixiJS's pass. One serves all of a renderer's effects. */
export class Painter {
  readonly #renderer: WebGLRenderer;
  readonly #gl: WebGL2RenderingContext;
  readonly #programs = new Map<string, Program>();
  readonly #programOf = new WeakMap<PreparedLayer, Program>();
  readonly #scratch: ScratchTexture[];

  private constructor(renderer: WebGLRenderer) {
    const gl = renderer.gl;
    [this.#renderer, this.#gl] = [renderer, gl];
    this.#scratch = [gl.NEAREST, gl.NEAREST, gl.NEAREST, gl.LINEAR].map((filter) => new ScratchTexture(gl, filter));
    // Everything is uploaded again for the context that comes back.
    gl.canvas.addEventListener("webglcontextlost", () => painters.delete(renderer), { once: true });
  }

  static draw(
    renderer: WebGLRenderer,
    records: Records,
    effects: ReadonlyMap<Effect, PreparedEffect>,
    frame: Frame,
  ): void {
    if (renderer.gl.isContextLost() || records.batches.length === 0) return;
    const painter = painters.get(renderer) ?? new Painter(renderer);
    painters.set(renderer, painter);
    painter.#draw(records, effects, frame);
  }

  #draw(records: Records, effects: ReadonlyMap<Effect, PreparedEffect>, frame: Frame): void {
    const [gl, renderer] = [this.#gl, this.#renderer];
    const layerOf = ({ effect, layer }: Records["batches"][0]) => effects.get(effect)?.layers[layer];
    const hasSolids = records.batches.some((batch) => layerOf(batch)?.material.writesDepth);
    if (hasSolids) renderer.renderTarget.ensureDepthStencil();
    renderer.state.set(FLAT);
    renderer.state.setBlendMode("normal");
    renderer.texture.resetState();
    const frontFace = gl.getParameter(gl.FRONT_FACE);
    gl.frontFace(frame.isMirrored ? gl.CW : gl.CCW);
    if (hasSolids) {
      gl.enable(gl.DEPTH_TEST);
      gl.depthMask(true);
      gl.clear(gl.DEPTH_BUFFER_BIT);
    }
    for (const [unit, words] of [records.particles, records.stripPoints, records.details].entries()) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      this.#scratch[unit]?.upload(words);
    }

    const viewport: Int32Array = gl.getParameter(gl.VIEWPORT);
    let current: PreparedLayer | undefined;
    for (const batch of records.batches) {
      const layer = layerOf(batch);
      if (!layer) continue;
      const program = this.#program(layer);
      if (layer !== current) this.#bind(effects.get(batch.effect) as PreparedEffect, layer, program, frame, viewport);
      current = layer;
      if (layer.material.readsSceneColor) {
        const [x = 0, y = 0, width = 0, height = 0] = viewport;
        gl.activeTexture(gl.TEXTURE0 + SCENE_COLOR);
        this.#scratch[SCENE_COLOR]?.copyPicture(x + width, y + height);
      }
      writeShading(batch, program.shading);
      gl.uniform4fv(program.uniform("shading"), program.shading);
      gl.uniform1ui(program.uniform("firstRecord"), batch.firstRecord);
      gl.uniform1ui(program.uniform("firstDetail"), batch.firstDetail);
      gl.drawElementsInstanced(gl.TRIANGLES, layer.material.indices.length, gl.UNSIGNED_INT, 0, batch.recordCount);
    }

    // PixiJS is left with the state that it believes it has, or told to forget.
    for (const capability of [gl.DEPTH_TEST, gl.CULL_FACE]) gl.disable(capability);
    gl.depthMask(false);
    gl.depthFunc(gl.LESS);
    gl.frontFace(frontFace);
    gl.blendEquation(gl.FUNC_ADD);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    for (const unit of this.#scratch.keys()) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, null);
    }
    for (const system of [renderer.texture, renderer.shader, renderer.geometry]) system.resetState();
  }

  #program(layer: PreparedLayer): Program {
    const known = this.#programOf.get(layer);
    if (known) return known;
    const { glsl, shadingRows } = layer.material;
    const text = shadingRows + glsl.vertexFunctions + glsl.fragmentFunctions;
    const program = this.#programs.get(text) ?? new Program(this.#gl, layer.material);
    this.#programs.set(text, program);
    this.#programOf.set(layer, program);
    return program;
  }

  #bind(effect: PreparedEffect, layer: PreparedLayer, program: Program, frame: Frame, viewport: Int32Array): void {
    const [gl, { material, textures }] = [this.#gl, layer];
    const geometries = effect.uploads.get(this, () => {
      const all = effect.layers.map((own) => createGeometry(gl, own.material));
      return { all, dispose: () => all.map((geometry) => geometry.dispose()) };
    });
    gl.bindVertexArray(geometries.all[effect.layers.indexOf(layer)]?.handle ?? null);
    gl.useProgram(program.handle);
    for (const [index, texture] of textures.entries()) {
      gl.activeTexture(gl.TEXTURE0 + FIRST_TEXTURE + index);
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture.uploads.get(this, () => createTexture(gl, texture)).handle);
      gl.uniform1i(program.uniform(`mfx_texture_${index}`), FIRST_TEXTURE + index);
    }
    gl.uniform1i(program.uniform("records"), material.readsStripPoints ? STRIP_POINTS : PARTICLES);
    gl.uniform1i(program.uniform("details"), DETAILS);
    gl.uniform1i(program.uniform("sceneColor"), SCENE_COLOR);
    gl.uniformMatrix4fv(program.uniform("viewFromWorld"), false, frame.viewFromWorld);
    gl.uniformMatrix4fv(program.uniform("clipFromView"), false, frame.clipFromView);
    gl.uniform4fv(program.uniform("viewport"), [...viewport]);
    gl.uniform4fv(program.uniform("tint"), frame.tint);
    gl.uniform1f(program.uniform("pixelScale"), this.#renderer.renderTarget.renderTarget.resolution);
    gl.uniform3f(program.uniform("lightDirection"), ...frame.light.direction);
    gl.uniform3f(program.uniform("lightColor"), ...frame.light.color);
    gl.uniform3f(program.uniform("ambient"), ...frame.light.ambient);

    const factors = {
      zero: gl.ZERO,
      one: gl.ONE,
      source_color: gl.SRC_COLOR,
      one_minus_source_alpha: gl.ONE_MINUS_SRC_ALPHA,
      one_minus_source_color: gl.ONE_MINUS_SRC_COLOR,
    };
    const { colorSource, colorDestination, alphaSource, alphaDestination } = material;
    gl.blendFuncSeparate(
      factors[colorSource],
      factors[colorDestination],
      factors[alphaSource],
      factors[alphaDestination],
    );
    gl.blendEquationSeparate(material.subtracts ? gl.FUNC_REVERSE_SUBTRACT : gl.FUNC_ADD, gl.FUNC_ADD);
    gl.depthFunc(material.testsDepth ? gl.LEQUAL : gl.ALWAYS);
    gl.depthMask(material.writesDepth);
    gl[material.cullsBackFaces ? "enable" : "disable"](gl.CULL_FACE);
  }
}
