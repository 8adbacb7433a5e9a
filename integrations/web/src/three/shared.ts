import { RAMP_WIDTH } from "../structs.js";

/** What both shaders begin with. They follow the wgpu renderer's, in crates/render/src/particles. */
export const SHARED = /* glsl */ `
#if defined(SHAPE_STRIP) || defined(SHAPE_FLAT_STRIP)
  #define ANY_STRIP
#endif

const vec3 RIGHT = vec3(1, 0, 0);
const vec3 UP = vec3(0, 1, 0);
const vec3 BACK = vec3(0, 0, 1);

uniform sampler2D ramps;
uniform vec4 viewport;
uniform mat4 projection;
uniform float pixelScale;
uniform int frameCount;

// Linear, with straight alpha.
varying vec4 tint;
// On a strip, V is centred and multiplied by the width in z, so that tapering does not kink the texture.
varying vec3 place;
varying vec3 facing;
varying vec2 depthAndErosion;
// The flipbook's frame, the mask's random offset, and the mix between two gradients.
flat varying vec4 own;

vec3 linearFromSrgb(vec3 color) {
  return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

vec4 ramp(float row, float t, float between) {
  float u = (clamp(t, 0.0, 1.0) * ${RAMP_WIDTH - 1}.0 + 0.5) / ${RAMP_WIDTH}.0;
  return textureLod(ramps, vec2(u, (row + between + 0.5) / 4.0), 0.0);
}

float pixelsPerMetre(float depth) {
  return abs(projection[1].y) * 0.5 * viewport.w / max(isOrthographic ? 1.0 : depth, 1e-20);
}

vec3 unitOr(vec3 vector, vec3 fallback) {
  float square = dot(vector, vector);
  return square > 1e-30 ? vector * inversesqrt(square) : fallback;
}

vec3 viewDirection(vec3 direction) {
  return mat3(viewMatrix) * direction;
}
`;
