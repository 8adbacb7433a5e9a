// What every engine adds around a material's own functions: its values, its records and its varyings.

import type { Material } from "./material.js";
import { ROW_TEXELS } from "./structs.js";

const VARYINGS = [
  ["vColor", "color"],
  ["vUv", "uv"],
  ["vPosition", "position"],
  ["vNormal", "normal"],
  ["vParticle", "particle"],
  ["vCustom", "custom"],
  ["vExtra", "extra"],
] as const;

function inputs({ shadingRows }: Material, direction: "in" | "out"): string {
  return /* glsl */ `
uniform vec4 shading[${shadingRows}];
uniform vec4 viewport;
uniform float pixelScale;
uniform vec3 lightDirection, lightColor, ambient;
${VARYINGS.map(([name, member]) => `${member === "particle" ? "flat " : ""}${direction} vec4 ${name};`).join("\n")}

vec4 mfx_shading_row(uint index) { return shading[index]; }`;
}

/** Defines `expand`, which sets `gl_Position` and the varyings for one vertex of this instance's record. */
export const vertexStage = (material: Material) => /* glsl */ `${inputs(material, "out")}
uniform highp usampler2D records, details;
uniform uint firstRecord, firstDetail;

ivec2 texelOf(uint index) { return ivec2(index % ${ROW_TEXELS}u, index / ${ROW_TEXELS}u); }
uvec4 mfx_record_words(uint index) { return texelFetch(records, texelOf(index), 0); }
uvec4 mfx_detail_words(uint index) { return texelFetch(details, texelOf(index), 0); }
${material.glsl.vertexFunctions}

void expand(MfxView view, MfxVertex vertex) {
  MfxVaryings expanded = mfx_expand_vertex(view, vertex, firstRecord, firstDetail, uint(gl_InstanceID));
  gl_Position = expanded.clip;
  ${VARYINGS.map(([name, member]) => `${name} = expanded.${member};`).join("\n  ")}
}`;

/** Defines `shade`. `sceneColorPlace` is an expression for where in the `sceneColor` texture `pixel` is. */
export const fragmentStage = (material: Material, sceneColorPlace: string) => /* glsl */ `${inputs(material, "in")}
uniform sampler2D sceneColor;

vec3 mfx_scene_color(vec2 pixel) {
  pixel = clamp(pixel, viewport.xy + 0.5, viewport.xy + viewport.zw - 0.5);
  return textureLod(sceneColor, ${sceneColorPlace}, 0.0).rgb;
}
${material.glsl.fragmentFunctions}

MfxShaded shade(MfxView view, bool front, float sceneDistance) {
  MfxVaryings varyings = MfxVaryings(gl_FragCoord, ${VARYINGS.map(([name]) => name).join(", ")});
  return mfx_shade_fragment(view, varyings, MfxFragment(gl_FragCoord.xy, front, sceneDistance));
}`;
