// What three.js adds around a material's own functions: where records, matrices and the scene come from, and fog,
// clipping planes, logarithmic depth and the canvas's encoding.

import { SHADING_FLOATS } from "../shading.js";
import { ROW_TEXELS } from "../structs.js";

const INPUTS = /* glsl */ `
#include <common>
uniform vec4 shading[${SHADING_FLOATS / 4}];
uniform vec4 viewport;
uniform float pixelScale;
uniform vec3 lightDirection, lightColor, ambient;
varying vec4 vColor, vUv, vPosition, vNormal, vCustom, vExtra;
flat varying vec4 vParticle;

vec4 mfx_shading_row(uint index) { return shading[index]; }`;

const VIEW = /* glsl */ `
MfxView currentView() {
  return MfxView(viewMatrix, projectionMatrix, viewport.zw, pixelScale, float(!isOrthographic),
    mat3(viewMatrix) * lightDirection, lightColor, ambient);
}`;

export const vertexShader = (functions: string) => /* glsl */ `${INPUTS}
#include <clipping_planes_pars_vertex>
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>
uniform highp usampler2D records, details;
uniform uint firstRecord, firstDetail;
attribute vec3 layerPosition, layerNormal;
attribute vec2 layerUv;
attribute vec4 layerColor;
attribute float layerHandedness;

uvec4 mfx_record_words(uint index) { return texelFetch(records, ivec2(index % ${ROW_TEXELS}u, index / ${ROW_TEXELS}u), 0); }
uvec4 mfx_detail_words(uint index) { return texelFetch(details, ivec2(index % ${ROW_TEXELS}u, index / ${ROW_TEXELS}u), 0); }
${functions}
${VIEW}

void main() {
  MfxVertex vertex = MfxVertex(layerPosition, layerNormal, layerUv, layerColor, layerHandedness);
  uint instance = uint(gl_InstanceID);
  MfxVaryings expanded = mfx_expand_vertex(currentView(), vertex, firstRecord, firstDetail, instance);
  gl_Position = expanded.clip;
  vColor = expanded.color;
  vUv = expanded.uv;
  vPosition = expanded.position;
  vNormal = expanded.normal;
  vParticle = expanded.particle;
  vCustom = expanded.custom;
  vExtra = expanded.extra;
  vec3 mvPosition = vPosition.xyz;
  #include <clipping_planes_vertex>
  #include <fog_vertex>
  #include <logdepthbuf_vertex>
}`;

export const fragmentShader = (functions: string) => /* glsl */ `${INPUTS}
#include <clipping_planes_pars_fragment>
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
uniform mat4 projectionMatrix;
uniform sampler2D sceneDepth, sceneColor;
// The pixels of the target that each of those covers.
uniform vec4 sceneDepthArea, sceneColorArea;
uniform bool facesAreFlipped, hasSceneDepth, sceneColorIsEncoded;

vec3 mfx_scene_color(vec2 pixel) {
  pixel = clamp(pixel, viewport.xy + 0.5, viewport.xy + viewport.zw - 0.5);
  return textureLod(sceneColor, (pixel - sceneColorArea.xy) / sceneColorArea.zw, 0.0).rgb;
}
${functions}
${VIEW}

float sceneDistance(MfxView view) {
  if (!MFX_SOFT || !hasSceneDepth) return 1e30;
  float stored = textureLod(sceneDepth, (gl_FragCoord.xy - sceneDepthArea.xy) / sceneDepthArea.zw, 0.0).r;
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (!isOrthographic) return exp2(stored * 2.0 / logDepthBufFC) - 1.0;
  #endif
  #ifndef USE_REVERSED_DEPTH_BUFFER
    stored = stored * 2.0 - 1.0;
  #endif
  return mfx_distance_from_depth(view, stored);
}

// On a canvas, three.js maps tones and encodes each fragment, which must not happen to its coverage.
vec3 encoded(MfxShaded shaded) {
  if (sceneColorIsEncoded) return shaded.color.rgb;
  vec3 straight = shaded.color.rgb / max(shaded.cover, 1e-6);
  #ifdef TONE_MAPPING
    if (!MFX_MULTIPLIES) straight = toneMapping(straight);
  #endif
  return linearToOutputTexel(vec4(straight, 1)).rgb * shaded.cover;
}

void main() {
  MfxView view = currentView();
  MfxVaryings varyings = MfxVaryings(vec4(0), vColor, vUv, vPosition, vNormal, vParticle, vCustom, vExtra);
  MfxFragment fragment = MfxFragment(gl_FragCoord.xy, gl_FrontFacing != facesAreFlipped, sceneDistance(view));
  MfxShaded shaded = mfx_shade_fragment(view, varyings, fragment);
  if (shaded.discarded) discard;
  #include <clipping_planes_fragment>
  #include <logdepthbuf_fragment>
  gl_FragColor = vec4(encoded(shaded), shaded.color.a);

  #ifdef USE_FOG
    // Fog shows only where a particle covers, so added light fades to nothing, and a filter fades to clear.
    vec3 fogged = MFX_MULTIPLIES ? vec3(1) : fogColor * shaded.color.a;
    #define fogColor fogged
    #include <fog_fragment>
    if (MFX_MULTIPLIES) gl_FragColor.a *= 1.0 - fogFactor;
  #endif
}`;
