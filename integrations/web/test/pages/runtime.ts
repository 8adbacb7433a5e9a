// What the tests of hashes and pictures call.

import { type Material, Runtime } from "motefx";
import { EffectAssets } from "motefx/three";
import { Show } from "../../example/show.js";
import { Stage } from "../../example/stage.js";
import { coarsened, difference, fetchImage, pixelsOf } from "./pixels.js";
import { cameraOf, meshOf } from "./triangles.js";

const runtime = await Runtime.load();
const draw = runtime.createDrawData();
const canvas = document.createElement("canvas");
const stage = new Stage(canvas);

const probe = {
  async hash(url: string, frames: number): Promise<string> {
    const effect = await runtime.fetchEffect(url);
    const instance = effect.createInstance();
    for (let frame = 0; frame < frames; frame++) instance.advance(1 / 60);
    const hash = instance.hash();
    instance.dispose();
    effect.dispose();
    return hash;
  },

  /**
   * Draws an effect, and adds it to the page after the editor's picture. `error` is how far it is from that picture, and
   * `content` how far that is from the empty stage.
   */
  async compare(url: string, seconds: number, editors: string, asTriangles: boolean) {
    const [show, expected] = await Promise.all([Show.load(runtime, url, stage.surroundings), fetchImage(editors)]);
    const { instance } = show.object;
    const picture = () => {
      stage.render(show, 0);
      return pixelsOf(canvas);
    };
    stage.resize(expected.width, expected.height, 1);
    instance.clear();
    const empty = picture();
    instance.seek(seconds);
    if (asTriangles) {
      draw.fill([instance], cameraOf(show, expected.height));
      show.object.add(await meshOf(draw.triangles()));
      instance.clear();
    }
    const drawn = picture();
    document.body.append(...[editors, canvas.toDataURL()].map((src) => Object.assign(new Image(), { src })));
    show.dispose();
    // The floor's colour is half way between two levels, and rasterisers round it differently.
    const isBareStage = (level: number, at: number) =>
      drawn[at] === empty[at] && Math.abs(level - (empty[at] ?? 0)) <= 1;
    const wanted = pixelsOf(expected).map((level, at) => (isBareStage(level, at) ? (empty[at] ?? 0) : level));
    const from = (rgba: Uint8ClampedArray) =>
      difference(coarsened(rgba, canvas.width), coarsened(wanted, canvas.width));
    return { error: from(drawn), content: from(empty) };
  },

  /** Why an effect with this texture cannot be drawn. */
  refusal(texture: string, embedded: string[]): Promise<string> {
    const effect = runtime.loadEffect(JSON.stringify({ version: 1, emitters: [{ renderer: { texture } }], embedded }));
    return EffectAssets.load(effect).then(
      () => "",
      (error: Error) => error.message,
    );
  },

  /** For each layer of these effects, what WebGL says of its complete shaders. */
  async linkLogs(urls: string[]): Promise<string[]> {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2") as WebGL2RenderingContext;
    const link = ({ vertex, fragment }: Material["glsl"]) => {
      const program = gl.createProgram();
      const logs = [vertex, fragment].map((text) => {
        const shader = gl.createShader(text === vertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader;
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
        return gl.getShaderInfoLog(shader);
      });
      gl.linkProgram(program);
      return (
        logs.join("") + (gl.getProgramParameter(program, gl.LINK_STATUS) ? "linked" : gl.getProgramInfoLog(program))
      );
    };
    const effects = await Promise.all(urls.map((url) => runtime.fetchEffect(url)));
    const materials = effects.flatMap((effect) => effect.layers.map((_, layer) => effect.material(layer)));
    return (await Promise.all(materials)).map(({ glsl }) => link(glsl));
  },

  /** What three.js still holds on the GPU. */
  held: () => ({ ...stage.renderer.info.memory }),
};

declare global {
  var runtimeProbe: typeof probe;
}
globalThis.runtimeProbe = probe;
