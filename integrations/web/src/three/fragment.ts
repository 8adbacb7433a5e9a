import { SHARED } from "./shared.js";

/** Shades a fragment. Textures hold colour that is multiplied by alpha, and so does the result. */
export const FRAGMENT = /* glsl */ `
#include <common>
#include <logdepthbuf_pars_fragment>
${SHARED}

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
// The largest number that a 16-bit float holds.
const float BRIGHTEST = 65504.0;

uniform sampler2DArray sheet;
uniform sampler2DArray mask;
uniform sampler2D sceneDepth;
uniform sampler2D sceneColor;
uniform bool hasSceneDepth;
uniform int storedFrames;
uniform int frameAfterLast;
uniform vec2 tiling;
uniform vec2 textureOffset;
uniform vec2 maskTiling;
uniform vec2 maskOffset;
uniform vec3 lightDirection;
uniform vec3 lightColor;
uniform vec3 ambient;
uniform float intensity;
uniform float softDistance;
uniform float nearFade;
uniform float lighting;
uniform float distortion;
uniform float maskStrength;
uniform float erosionSoftness;

vec4 sampleFrame(vec2 uv, int number) {
  return texture(sheet, vec3(uv, number * storedFrames / frameCount));
}

vec4 sampleSheet(vec2 uv) {
  int number = min(int(own.x), frameCount - 1);
  #ifdef BLENDS_FRAMES
    int next = number + 1 == frameCount ? frameAfterLast : number + 1;
    return mix(sampleFrame(uv, number), sampleFrame(uv, next), fract(own.x));
  #else
    return sampleFrame(uv, number);
  #endif
}

// A premultiplied texture can glow where it covers nothing.
float presence(vec4 texel) {
  return max(texel.a, max3(texel.rgb));
}

vec4 gradientMapped(vec4 texel) {
  float amount = presence(texel);
  float brightness = sRGBTransferOETF(vec4(dot(texel.rgb, LUMINANCE) / max(amount, 1e-6))).r;
  vec4 color = ramp(0.0, brightness * amount, own.w);
  return vec4(linearFromSrgb(color.rgb) * amount, texel.a) * color.a;
}

vec2 onScreen(vec2 pixel) {
  return (pixel - viewport.xy) / viewport.zw;
}

// How far away the scene is, from the projection solved for the distance.
float sceneDistance() {
  float stored = textureLod(sceneDepth, onScreen(gl_FragCoord.xy), 0.0).r;
  #if defined(USE_LOGARITHMIC_DEPTH_BUFFER)
    if (!isOrthographic) return exp2(stored * 2.0 / logDepthBufFC) - 1.0;
  #endif
  #ifndef USE_REVERSED_DEPTH_BUFFER
    stored = stored * 2.0 - 1.0;
  #endif
  return (projection[3].w * stored - projection[3].z) / (projection[2].w * stored - projection[2].z);
}

// What the mask, erosion, the scene and the camera leave of the particle's alpha.
float visibility(vec2 uv, float textureAlpha) {
  float share = 1.0;
  #ifdef SHAPE_LINE
    share = saturate(0.5 + pixelScale * 0.5 - abs(place.y / place.z));
  #endif
  #ifdef MASKED
    vec4 texel = texture(mask, vec3(uv * maskTiling + maskOffset + own.yz, 0));
    share = mix(1.0, texel.r * texel.a, maskStrength);
  #endif
  #ifdef ERODED
    share *= saturate((textureAlpha * share - depthAndErosion.y) / max(erosionSoftness, 1e-4));
  #endif
  if (hasSceneDepth && softDistance > 0.0) {
    share *= saturate((sceneDistance() - depthAndErosion.x) / softDistance);
  }
  if (nearFade > 0.0) {
    share *= saturate(depthAndErosion.x / nearFade);
  }
  return share * tint.a;
}

vec3 sceneLight() {
  vec3 normal = unitOr(facing, BACK);
  #ifdef SHAPE_MESH
    normal *= gl_FrontFacing ? 1.0 : -1.0;
  #endif
  // The light wraps past the terminator, as it does in smoke.
  float diffuse = saturate((dot(normal, unitOr(viewDirection(lightDirection), vec3(0))) + 0.5) / 1.5);
  return mix(vec3(1), ambient + lightColor * diffuse, lighting);
}

vec4 distorted(vec2 uv, vec4 texel) {
  float strength = texel.a * visibility(uv, texel.a);
  vec2 right = unitOr(vec3(dFdx(uv.x), dFdy(uv.x), 0), RIGHT).xy;
  vec2 down = unitOr(vec3(dFdx(uv.y), dFdy(uv.y), 0), -UP).xy;
  vec2 direction = (texel.rg * 255.0 - 128.0) / 127.0;
  float reach = strength * distortion * pixelsPerMetre(depthAndErosion.x);
  vec2 source = gl_FragCoord.xy - (right * direction.x - down * direction.y) * reach;
  // A faint edge gives way to what is under it.
  return vec4(textureLod(sceneColor, onScreen(source), 0.0).rgb, 1) * saturate(strength * 8.0);
}

// Straight onto a canvas, three.js maps tones and encodes each fragment, which must not happen to its coverage.
vec4 forTarget(vec4 color, float cover) {
  vec3 straight = color.rgb / max(cover, 1e-6);
  #if defined(TONE_MAPPING) && !defined(FILTERS)
    straight = toneMapping(straight);
  #endif
  return vec4(linearToOutputTexel(vec4(straight, 1)).rgb * cover, color.a);
}

void main() {
  #include <logdepthbuf_fragment>
  vec2 uv = place.xy;
  #ifdef ANY_STRIP
    uv.y = 0.5 + uv.y / place.z;
  #endif
  vec4 texel = sampleSheet(uv * tiling + textureOffset);
  #ifdef DISTORTS
    vec4 shifted = distorted(uv, texel);
    gl_FragColor = forTarget(shifted, shifted.a);
  #else
    float share = visibility(uv, presence(texel));
    #ifdef GRADIENT_MAPPED
      texel = gradientMapped(texel);
    #endif
    vec4 color = vec4(min(texel.rgb * tint.rgb * intensity * sceneLight(), BRIGHTEST), texel.a) * share;
    #ifdef SOLID
      if (color.a < 0.004) discard;
    #endif
    #ifdef FILTERS
      vec3 passed = color.rgb + (1.0 - color.a);
      gl_FragColor = forTarget(vec4(passed, saturate(1.0 - dot(passed, LUMINANCE))), 1.0);
    #else
      gl_FragColor = forTarget(color, presence(texel) * share);
      #ifdef ADDS
        gl_FragColor.a = 0.0;
      #endif
    #endif
  #endif
}
`;
