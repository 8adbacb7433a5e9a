// What PixiJS adds to the shaders of every engine: its matrices, its tint, and sRGB.

import { fragmentStage, vertexStage } from "../glsl.js";
import type { Material } from "../material.js";

const HEAD = /* glsl */ `#version 300 es
precision highp float;
precision highp int;
uniform mat4 viewFromWorld, clipFromView;
#define VIEW MfxView(viewFromWorld, clipFromView, viewport.zw, pixelScale, abs(clipFromView[2].w), \\
  normalize(mat3(viewFromWorld) * lightDirection), lightColor, ambient)`;

/** The attributes' locations are their places in `MotefxBaseVertex`. */
export const vertexShader = (material: Material) => /* glsl */ `${HEAD}
${vertexStage(material)}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in float handedness;

void main() {
  expand(VIEW, MfxVertex(position, normal, uv, color, handedness));
}`;

export const fragmentShader = (material: Material) => /* glsl */ `${HEAD}
${fragmentStage(material, "pixel / vec2(textureSize(sceneColor, 0))")}
// Multiplied by its alpha.
uniform vec4 tint;
out vec4 color;

void main() {
  MfxShaded shaded = shade(VIEW, gl_FrontFacing, 1e30);
  if (MFX_DISCARDS && shaded.discarded) discard;
  color = shaded.encoded * (MFX_DISTORTS ? tint.aaaa : tint);
  if (MFX_MULTIPLIES) color.rgb += 1.0 - tint.a;
}`;
