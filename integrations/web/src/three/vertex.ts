import { ROW_TEXELS } from "./records.js";
import { SHARED } from "./shared.js";

/** Turns records into geometry. All of it is worked out in view space, where the camera looks along -Z. */
export const VERTEX = /* glsl */ `
#include <common>
#include <logdepthbuf_pars_vertex>
${SHARED}

// How far the normal of a round thing leans at its edge, as a tangent.
const float ROUNDNESS = 1.4;
// Neighbouring pieces of a strip share an edge unless the cosine of their turn is below this.
const float SHARPEST_JOIN = -0.2;
const int LOOKAHEAD = 4;
const uint STRIP_FIRST = 1u;
const uint STRIP_LAST = 2u;

uniform highp usampler2D records;
uniform highp usampler2D details;
uniform int firstRecord;
uniform int firstDetail;
uniform bool hasDetails;
uniform float aspect;
uniform float stretch;
uniform vec2 pivot;
uniform vec2 pixelRange;
uniform vec3 stripNormal;

struct Particle {
  vec3 position;
  vec3 size;
  vec4 color;
  float rotation;
  float life;
  float frame;
  uint random;
  vec4 orientation;
};

uvec4 halfOf(highp usampler2D from, int record, int which) {
  int texel = record * 2 + which;
  return texelFetch(from, ivec2(texel % ${ROW_TEXELS}, texel / ${ROW_TEXELS}), 0);
}

vec3 towardCamera(vec3 point) {
  return isOrthographic ? BACK : unitOr(-point, BACK);
}

vec3 rotate(vec4 quaternion, vec3 vector) {
  return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

vec2 turned(vec2 point, float angle) {
  return point * cos(angle) + vec2(-point.y, point.x) * sin(angle);
}

// What particles and strip points have in common.
Particle loadRecord(int index, out uvec2 rest) {
  vec4 head = uintBitsToFloat(halfOf(records, index, 0));
  uvec4 tail = halfOf(records, index, 1);
  vec4 color = vec4(tail.x & 0xffffu, tail.x >> 16, tail.y & 0xffffu, tail.y >> 16) / 65535.0;
  rest = tail.zw;
  vec3 point = (viewMatrix * vec4(head.xyz, 1)).xyz;
  return Particle(point, head.www, vec4(linearFromSrgb(color.rgb), color.a), 0.0, 0.0, 0.0, 0u, vec4(0, 0, 0, 1));
}

Particle loadParticle() {
  uvec2 rest;
  Particle particle = loadRecord(firstRecord + gl_InstanceID, rest);
  particle.rotation = float(rest.x & 0xffffu) * (PI2 / 65536.0);
  particle.life = float(rest.x >> 16) / 65535.0;
  // Just under one step more, so that a whole frame that was rounded down is still that frame.
  particle.frame = (float(rest.y & 0xffffu) + 0.98) / 65536.0 * float(frameCount);
  particle.random = rest.y >> 16;
  if (hasDetails) {
    particle.orientation = uintBitsToFloat(halfOf(details, firstDetail + gl_InstanceID, 0));
    particle.size *= uintBitsToFloat(halfOf(details, firstDetail + gl_InstanceID, 1).xyz);
  }
  return particle;
}

void vertexAt(vec3 point, Particle particle) {
  float between = float(particle.random) / 65535.0;
  gl_Position = projection * vec4(point, 1);
  tint = particle.color;
  place = vec3(0.5 + position.x, 0.5 - position.y, 1);
  facing = BACK;
  depthAndErosion = vec2(-point.z, 0);
  #ifdef ERODED
    depthAndErosion.y = ramp(2.0, particle.life, between).r;
  #endif
  own = vec4(particle.frame, vec2(particle.random & 0xffu, particle.random >> 8) / 256.0, between);
}

void shiftByPixels(vec2 pixels) {
  gl_Position.xy += pixels * 2.0 / viewport.zw * gl_Position.w;
}

void sprite(Particle particle, vec2 corner) {
  #if defined(SHAPE_POINT)
    vec2 pixels = vec2(pixelScale);
    particle.rotation = 0.0;
  #elif defined(SHAPE_SPRITE_IN_PIXELS)
    vec2 pixels = particle.size.xy * pixelScale;
  #else
    vec2 natural = abs(particle.size.xy) * pixelsPerMetre(-particle.position.z);
    vec2 pixels = sign(particle.size.xy) * min(max(natural, pixelRange.x * pixelScale), pixelRange.y * pixelScale);
  #endif
  vertexAt(particle.position, particle);
  shiftByPixels(turned(corner * pixels, particle.rotation));
  facing = vec3(turned(corner, particle.rotation) * (2.0 * ROUNDNESS), 1);
}

void billboard(Particle particle, vec2 corner) {
  vec2 size = vec2(particle.size.x, particle.size.y / aspect);
  vec3 right = RIGHT;
  vec3 up = UP;
  #if defined(SHAPE_ALONG_VELOCITY) || defined(SHAPE_ALONG_AXIS)
    vec3 along = viewDirection(particle.orientation.xyz);
    up = unitOr(along, UP);
    right = unitOr(cross(up, towardCamera(particle.position)), unitOr(cross(UP, up), RIGHT));
    size.y += length(along) * stretch;
  #elif defined(SHAPE_IN_PLANE)
    right = viewDirection(rotate(particle.orientation, RIGHT));
    up = viewDirection(rotate(particle.orientation, UP));
  #endif
  vec2 offset = turned((corner - pivot) * size, particle.rotation);
  vertexAt(particle.position + right * offset.x + up * offset.y, particle);
  facing = cross(right, up);
  #ifdef SHAPE_IN_PLANE
    facing *= dot(facing, towardCamera(particle.position)) >= 0.0 ? 1.0 : -1.0;
  #else
    vec2 lean = turned(corner * sign(size), particle.rotation) * (2.0 * ROUNDNESS);
    facing += right * lean.x + up * lean.y;
  #endif
}

void streak(Particle particle, vec2 corner) {
  vec3 tail = particle.position - viewDirection(particle.orientation.xyz) * stretch;
  vec4 headClip = projection * vec4(particle.position, 1);
  vec4 tailClip = projection * vec4(tail, 1);
  vec2 along = unitOr(vec3((headClip.xy * tailClip.w - tailClip.xy * headClip.w) * viewport.zw, 0), UP).xy;
  // An end behind the camera is drawn in to just before it, where it would otherwise turn the quad inside out.
  float toHead = corner.y + 0.5;
  float nearest = max(headClip.w, tailClip.w) * 1e-3;
  if (nearest > 0.0 && mix(tailClip.w, headClip.w, toHead) < nearest) {
    toHead = (nearest - tailClip.w) / (headClip.w - tailClip.w);
  }
  vertexAt(mix(tail, particle.position, toHead), particle);
  tint.a *= toHead;
  // Half a pixel more on each side leaves room for a smooth edge.
  float across = corner.x * (pixelScale + 1.0);
  shiftByPixels(along * (corner.y * pixelScale) + vec2(along.y, -along.x) * across);
  place = vec3(0, across, 1) * gl_Position.w;
}

void meshVertex(Particle particle) {
  vec3 size = particle.size;
  vertexAt(particle.position + viewDirection(rotate(particle.orientation, position * size)), particle);
  place = vec3(uv, 1);
  // The cofactors of the scale, which unlike its inverse allow a mesh that is squashed flat.
  facing = unitOr(viewDirection(rotate(particle.orientation, normal * size.yzx * size.zxy)), BACK);
}

bool stripEnds(int index, uint end) {
  return ((halfOf(records, index, 1).w >> 24) & end) != 0u;
}

// The direction of the strip within some points of this one, past any that rounding cannot tell from it, or zero.
vec3 directionBeyond(int index, bool forwards, int points) {
  vec3 here = uintBitsToFloat(halfOf(records, index, 0).xyz);
  for (int looked = 0; looked < points && !stripEnds(index, forwards ? STRIP_LAST : STRIP_FIRST); looked++) {
    index += forwards ? 1 : -1;
    vec3 away = uintBitsToFloat(halfOf(records, index, 0).xyz) - here;
    if (dot(away, away) > 1e-13 * dot(here, here) + 1e-20) {
      return viewDirection(normalize(forwards ? away : -away));
    }
  }
  return vec3(0);
}

void strip(vec2 corner) {
  int start = firstRecord + gl_InstanceID;
  int index = start + int(corner.x > 0.0);
  vec3 along = directionBeyond(start, true, 1);
  if (along == vec3(0)) {
    gl_Position = vec4(2, 2, 2, 1);
    return;
  }
  uvec2 rest;
  Particle point = loadRecord(index, rest);
  point.life = float(rest.y & 0xffffu) / 65535.0;
  point.frame = float((halfOf(records, start, 1).w >> 16) & 0xffu);
  #ifdef SHAPE_FLAT_STRIP
    vec3 front = viewDirection(stripNormal);
  #else
    vec3 front = towardCamera(point.position);
  #endif
  // Both pieces at a join reach the same side vector, so there is no crack. A hairpin is left open instead.
  vec3 side = unitOr(cross(front, along), UP);
  vec3 otherSide = unitOr(cross(front, directionBeyond(index, index != start, LOOKAHEAD)), side);
  if (dot(side, otherSide) > SHARPEST_JOIN) {
    side = normalize(side + otherSide);
  }
  float width = max(abs(point.size.x), 1e-12);
  vertexAt(point.position + side * (corner.y * width), point);
  own.w = 0.5;
  place = vec3(uintBitsToFloat(rest.x), -corner.y * width, width);
  #ifdef SHAPE_FLAT_STRIP
    facing = dot(front, towardCamera(point.position)) >= 0.0 ? front : -front;
  #else
    facing = front + side * (corner.y * 2.0 * ROUNDNESS);
  #endif
}

void main() {
  #if defined(ANY_STRIP)
    strip(position.xy);
  #elif defined(SHAPE_MESH)
    meshVertex(loadParticle());
  #elif defined(SHAPE_LINE)
    streak(loadParticle(), position.xy);
  #elif defined(SHAPE_POINT) || defined(SHAPE_SPRITE_IN_PIXELS) || defined(SHAPE_SPRITE_IN_METRES)
    sprite(loadParticle(), position.xy);
  #else
    billboard(loadParticle(), position.xy);
  #endif
  #include <logdepthbuf_vertex>
}
`;
