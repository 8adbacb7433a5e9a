// What PixiJS adds around a material's own functions: where records and matrices come from, its tint, and sRGB.

import { SHADING_FLOATS } from "../shading.js";
import { ROW_TEXELS } from "../structs.js";

const INPUTS = /* glsl */ `#version 300 es
precision highp float;
precision highp int;
uniform vec4 shading[${SHADING_FLOATS / 4}];
uniform mat4 viewFromWorld, clipFromView;
uniform vec4 viewport;
uniform float pixelScale;
uniform vec3 lightDirection, lightColor, ambient;
#define VIEW MfxView(viewFromWorld, clipFromView, viewport.zw, pixelScale, abs(clipFromView[2].w), \\
  normalize(mat3(viewFromWorld) * lightDirection), lightColor, ambient)

vec4 mfx_shading_row(uint index) { return shading[index]; }`;

/** The attributes' locations are their places in `MotefxBaseVertex`. */
export const vertexShader = (functions: string) => /* glsl */ `${INPUTS}
uniform highp usampler2D records, details;
uniform uint firstRecord, firstDetail;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in float handedness;
out vec4 vColor, vUv, vPosition, vNormal, vCustom, vExtra;
flat out vec4 vParticle;

uvec4 mfx_record_words(uint index) { return texelFetch(records, ivec2(index % ${ROW_TEXELS}u, index / ${ROW_TEXELS}u), 0); }
uvec4 mfx_detail_words(uint index) { return texelFetch(details, ivec2(index % ${ROW_TEXELS}u, index / ${ROW_TEXELS}u), 0); }
${functions}

void main() {
  MfxVertex vertex = MfxVertex(position, normal, uv, color, handedness);
  uint instance = uint(gl_InstanceID);
  MfxVaryings expanded = mfx_expand_vertex(VIEW, vertex, firstRecord, firstDetail, instance);
  gl_Position = expanded.clip;
  vColor = expanded.color;
  vUv = expanded.uv;
  vPosition = expanded.position;
  vNormal = expanded.normal;
  vParticle = expanded.particle;
  vCustom = expanded.custom;
  vExtra = expanded.extra;
}`;

export const fragmentShader = (functions: string) => /* glsl */ `${INPUTS}
uniform sampler2D sceneColor;
// Multiplied by its alpha.
uniform vec4 tint;
in vec4 vColor, vUv, vPosition, vNormal, vCustom, vExtra;
flat in vec4 vParticle;
out vec4 color;

vec3 mfx_scene_color(vec2 pixel) {
  pixel = clamp(pixel, viewport.xy + 0.5, viewport.xy + viewport.zw - 0.5);
  return textureLod(sceneColor, pixel / vec2(textureSize(sceneColor, 0)), 0.0).rgb;
}
${functions}

void main() {
  MfxVaryings varyings = MfxVaryings(vec4(0), vColor, vUv, vPosition, vNormal, vParticle, vCustom, vExtra);
  MfxShaded shaded = mfx_shade_fragment(VIEW, varyings, MfxFragment(gl_FragCoord.xy, gl_FrontFacing, 1e30));
  if (MFX_SOLID && shaded.discarded) discard;
  // PixiJS blends in sRGB, which the copy of the scene is in already.
  color = shaded.color;
  if (!MFX_DISTORTS) color.rgb = mfx_srgb_from_linear(color.rgb / max(shaded.cover, 1e-6)) * shaded.cover;
  color *= MFX_DISTORTS ? tint.aaaa : tint;
  if (MFX_MULTIPLIES) color.rgb += 1.0 - tint.a;
}`;
