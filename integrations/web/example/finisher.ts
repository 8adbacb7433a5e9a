import {
  Color,
  ConstantAlphaFactor,
  CustomBlending,
  HalfFloatType,
  OneMinusConstantAlphaFactor,
  ShaderMaterial,
  type Texture,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import type { Show } from "./show.js";

const PRELUDE = /* glsl */ `
  #include <common>
  uniform sampler2D source;
  uniform sampler2D glow;
  uniform vec3 background;
  uniform float exposure;
  uniform float bloom;
  uniform bool filmic;
  varying vec2 place;

  vec4 fourTaps(float texels) {
    vec2 offset = texels / vec2(textureSize(source, 0));
    vec2 across = vec2(offset.x, -offset.y);
    return 0.25 * (texture(source, place + offset) + texture(source, place - offset)
      + texture(source, place + across) + texture(source, place - across));
  }

  vec3 backgroundIn(vec4 scene) {
    return background * (1.0 - saturate(scene.a));
  }

  vec3 excess(ivec2 pixel) {
    vec4 scene = texelFetch(source, min(pixel, textureSize(source, 0) - 1), 0);
    vec3 light = max(min(scene.rgb, 65504.0) - backgroundIn(scene), 0.0) * exposure;
    float above = max(max3(light) - 1.0, 0.0);
    float eased = above * above / (above + 0.25);
    return light / (1.0 + above) * eased / (1.0 + eased / 48.0);
  }

  vec3 film(vec3 light) {
    const float SHOULDER = 0.55;
    vec3 whitened = light + 0.05 * max(max3(light) - 1.0, 0.0);
    vec3 above = max(whitened - SHOULDER, 0.0) / (1.0 - SHOULDER);
    return min(whitened, SHOULDER) + (1.0 - SHOULDER) * above * inversesqrt(1.0 + above * above);
  }`;

const EXTRACT = /* glsl */ `
  ivec2 pixel = ivec2(gl_FragCoord.xy) * 2;
  vec3 sum = excess(pixel) + excess(pixel + ivec2(1, 0)) + excess(pixel + ivec2(0, 1)) + excess(pixel + 1);
  gl_FragColor = vec4(sum * 0.25, 0);`;

const FINISH = /* glsl */ `
  vec4 scene = texture(source, place);
  // Multiplying can leave a channel darker than the background.
  vec3 own = min(scene.rgb, 65504.0) - backgroundIn(scene);
  vec3 light = max(own, 0.0) * exposure + texture(glow, place).rgb * bloom;
  light = (filmic ? film(light) : light) + min(own, 0.0) + backgroundIn(scene);
  gl_FragColor = linearToOutputTexel(vec4(saturate(light), 1));`;

/** The editor's bloom, exposure and tone mapping. They spare the background, which is where alpha is 0. */
export class Finisher {
  readonly #uniforms = {
    source: { value: null as Texture | null },
    glow: { value: null as Texture | null },
    background: { value: new Color() },
    exposure: { value: 1 },
    bloom: { value: 0 },
    filmic: { value: false },
  };
  readonly #extract = this.#filter(EXTRACT);
  readonly #shrink = this.#filter("gl_FragColor = fourTaps(0.75);");
  readonly #enlarge = this.#filter("gl_FragColor = mix(fourTaps(0.4), fourTaps(1.0), 0.4);");
  readonly #finish = this.#filter(FINISH);
  readonly #quad = new FullScreenQuad();
  /** Each is half the size of the last. */
  #levels: WebGLRenderTarget[] = [];

  constructor() {
    this.#enlarge.setValues({
      blending: CustomBlending,
      blendSrc: OneMinusConstantAlphaFactor,
      blendDst: ConstantAlphaFactor,
    });
  }

  setSize(width: number, height: number): void {
    for (const level of this.#levels) level.dispose();
    this.#levels = Array.from({ length: Math.floor(Math.log2(Math.max(height / 6, 4))) }, (_, index) => {
      const halved = (side: number) => Math.ceil(side / 2 ** (index + 1));
      return new WebGLRenderTarget(halved(width), halved(height), { type: HalfFloatType, depthBuffer: false });
    });
  }

  /** Draws `picture` on the canvas. */
  render(renderer: WebGLRenderer, picture: Texture, display: Show["display"]): void {
    const draw = (filter: ShaderMaterial, source: Texture, target: WebGLRenderTarget | null) => {
      this.#uniforms.source.value = source;
      this.#uniforms.glow.value = target ? null : (this.#levels[0]?.texture ?? null);
      this.#quad.material = filter;
      renderer.setRenderTarget(target);
      this.#quad.render(renderer);
    };
    this.#uniforms.background.value.set(display.background.slice(0, 7));
    this.#uniforms.exposure.value = display.exposure;
    this.#uniforms.bloom.value = display.bloom;
    this.#uniforms.filmic.value = display.tone_mapping === "filmic";
    renderer.autoClear = false;
    const levels = display.bloom > 0 ? this.#levels : [];
    for (const [index, level] of levels.entries()) {
      draw(index === 0 ? this.#extract : this.#shrink, levels[index - 1]?.texture ?? picture, level);
    }
    let [gathered, smaller]: [number, Texture?] = [0];
    for (const level of [...levels].reverse()) {
      // The level that is 64 texels high holds the most light, so the glow is the same at any size.
      const share = Math.exp(-0.5 * (Math.log2(level.height / 64) / 2) ** 2);
      gathered += share;
      this.#enlarge.blendAlpha = share / gathered;
      if (smaller) draw(this.#enlarge, smaller, level);
      smaller = level.texture;
    }
    draw(this.#finish, picture, null);
    renderer.autoClear = true;
  }

  #filter(body: string): ShaderMaterial {
    return new ShaderMaterial({
      uniforms: this.#uniforms,
      vertexShader: "varying vec2 place; void main() { place = uv; gl_Position = vec4(position.xy, 0, 1); }",
      fragmentShader: `${PRELUDE}\nvoid main() {\n${body}\n}`,
      depthTest: false,
    });
  }
}
