// RGBA32UI textures of any width, with two texels for each record.
uniform highp usampler2D records;
uniform highp usampler2D details;

uvec4 words_of(highp usampler2D source, uint index) {
    uint width = uint(textureSize(source, 0).x);
    return texelFetch(source, ivec2(index % width, index / width), 0);
}

uvec4 mfx_record_words(uint index) {
    return words_of(records, index);
}

uvec4 mfx_detail_words(uint index) {
    return words_of(details, index);
}

// FUNCTIONS

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in float handedness;

out vec4 v_color, v_uv, v_position, v_normal, v_custom, v_extra;
flat out vec4 v_particle;

void main() {
    uint instance = uint(gl_InstanceID);
    MfxVertex vertex = MfxVertex(position, normal, uv, color, handedness);
    MfxVaryings varyings = mfx_expand_vertex(VIEW, vertex, first_record, first_detail, instance);
    gl_Position = varyings.clip;
    v_color = varyings.color;
    v_uv = varyings.uv;
    v_position = varyings.position;
    v_normal = varyings.normal;
    v_particle = varyings.particle;
    v_custom = varyings.custom;
    v_extra = varyings.extra;
}
