// What three.js adds to the shaders of every engine: its matrices and the scene, and fog, clipping planes, logarithmic
// depth and the canvas's encoding.

import { fragmentStage, vertexStage } from "../glsl.js";
import type { Material } from "../material.js";

const VIEW = /* glsl */ `
MfxView currentView() {
  return MfxView(viewMatrix, projectionMatrix, viewport.zw, pixelScale, float(!isOrthographic),
    mat3(viewMatrix) * lightDirection, lightColor, ambient);
}`;

export const vertexShader = (material: Material) => /* glsl */ `
#include <common>
#include <clipping_planes_pars_vertex>
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>
attribute vec3 layerPosition, layerNormal;
attribute vec2 layerUv;
attribute vec4 layerColor;
attribute float layerHandedness;
${vertexStage(material)}
${VIEW}

void main() {
  expand(currentView(), MfxVertex(layerPosition, layerNormal, layerUv, layerColor, layerHandedness));
  vec3 mvPosition = vPosition.xyz;
  #include <clipping_planes_vertex>
  #include <fog_vertex>
  #include <logdepthbuf_vertex>
}`;

export const fragmentShader = (material: Material) => /* glsl */ `
#include <common>
#include <clipping_planes_pars_fragment>
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
uniform mat4 projectionMatrix;
uniform sampler2D sceneDepth;
// The pixels of the target that the depth and the colour of the scene cover.
uniform vec4 sceneDepthArea, sceneColorArea;
uniform bool facesAreFlipped, hasSceneDepth, sceneColorIsEncoded, blendsSrgb;

${fragmentStage(material, "(pixel - sceneColorArea.xy) / sceneColorArea.zw")}
${VIEW}

float sceneDistance(MfxView view) {
  if (!MFX_READS_SCENE_DEPTH || !hasSceneDepth) return 1e30;
  float stored = textureLod(sceneDepth, (gl_FragCoord.xy - sceneDepthArea.xy) / sceneDepthArea.zw, 0.0).r;
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (!isOrthographic) return exp2(stored * 2.0 / logDepthBufFC) - 1.0;
  #endif
  #ifndef USE_REVERSED_DEPTH_BUFFER
    stored = stored * 2.0 - 1.0;
  #endif
  return mfx_distance_from_depth(view, stored);
}

vec3 encoded(MfxShaded shaded) {
  if (sceneColorIsEncoded) return shaded.color.rgb;
  // On a canvas, three.js maps tones and encodes each fragment, which must not happen to its coverage.
  vec3 straight = shaded.color.rgb / max(shaded.cover, 1e-6);
  #ifdef TONE_MAPPING
    if (!MFX_MULTIPLIES) return linearToOutputTexel(vec4(toneMapping(straight), 1)).rgb * shaded.cover;
  #endif
  if (blendsSrgb && !MFX_DISTORTS) return shaded.encoded.rgb;
  return linearToOutputTexel(vec4(straight, 1)).rgb * shaded.cover;
}

void main() {
  MfxView view = currentView();
  MfxShaded shaded = shade(view, gl_FrontFacing != facesAreFlipped, sceneDistance(view));
  if (MFX_DISCARDS && shaded.discarded) discard;
  #include <clipping_planes_fragment>
  #include <logdepthbuf_fragment>
  gl_FragColor = vec4(encoded(shaded), shaded.color.a);

  #ifdef USE_FOG
    // Fog shows only where a particle covers. Light that is added or taken away fades to nothing, and a filter to clear.
    const bool filters = MFX_MULTIPLIES || MFX_SUBTRACTS || MFX_SCREENS;
    vec3 fogged = filters ? vec3(MFX_MULTIPLIES) : fogColor * shaded.color.a;
    #define fogColor fogged
    #include <fog_fragment>
    if (filters) gl_FragColor.a *= 1.0 - fogFactor;
  #endif
}`;
