uniform highp sampler2D scene_depth;
uniform highp sampler2D scene_color;

vec3 mfx_scene_color(vec2 pixel) {
    return textureLod(scene_color, pixel / vec2(textureSize(scene_color, 0)), 0.0).rgb;
}

// FUNCTIONS

in vec4 v_color, v_uv, v_position, v_normal, v_custom, v_extra;
flat in vec4 v_particle;

out vec4 color;

void main() {
    MfxFragment fragment = MfxFragment(gl_FragCoord.xy, gl_FrontFacing, 1e30);
    if (MFX_READS_SCENE_DEPTH && has_scene_depth != 0u) {
        float depth = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
        fragment.scene_distance = mfx_distance_from_depth(VIEW, depth * 2.0 - 1.0);
    }
    MfxVaryings varyings = MfxVaryings(gl_FragCoord, v_color, v_uv, v_position, v_normal, v_particle, v_custom, v_extra);
    MfxShaded shaded = mfx_shade_fragment(VIEW, varyings, fragment);
    if (MFX_DISCARDS && shaded.discarded) {
        discard;
    }
    color = shaded.color;
}
