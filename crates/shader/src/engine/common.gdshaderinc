// These are the records' bytes as RGBA8 images of any width that is a multiple of 4.
uniform sampler2D records : filter_nearest;
uniform sampler2D details : filter_nearest;
uniform uint first_record;
uniform uint first_detail;
uniform vec4 shading[SHADING_ROWS];
uniform float pixel_scale = 1.0;
uniform vec3 light_direction = vec3(0.4, 0.8, 0.45);
uniform vec3 light_color = vec3(0.85);
uniform vec3 ambient = vec3(0.2);
// Godot copies the screen for any shader that declares this.
#if READS_SCENE_COLOR
uniform sampler2D scene_color : hint_screen_texture, filter_linear, repeat_disable;
#endif

varying vec4 v_color;
varying vec4 v_uv;
varying vec4 v_position;
varying vec4 v_normal;
varying flat vec4 v_particle;
varying vec4 v_custom;
varying vec4 v_extra;

// Where Godot stores sRGB, it leaves textures so and takes its colours so.
vec3 from_engine(vec3 color) {
    return stores_srgb ? mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045))) : color;
}

// Half a texel inside the edge, in the smaller of the two mipmaps that are read.
vec2 clamped_to_edge(vec2 uv, ivec2 size) {
    float texels = max(length(dFdx(uv) * vec2(size)), length(dFdy(uv) * vec2(size)));
    vec2 margin = min(0.5 * exp2(ceil(log2(max(texels, 1.0)))) / vec2(size), vec2(0.5));
    return clamp(uv, margin, 1.0 - margin);
}

uint word_at(sampler2D source, ivec2 texel) {
    uvec4 bytes = uvec4(round(texelFetch(source, texel, 0) * 255.0));
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}

uvec4 words_of(sampler2D source, uint index) {
    uint width = uint(textureSize(source, 0).x);
    ivec2 texel = ivec2(int(index * 4u % width), int(index * 4u / width));
    ivec2 next = ivec2(1, 0);
    return uvec4(word_at(source, texel), word_at(source, texel + next), word_at(source, texel + next * 2), word_at(source, texel + next * 3));
}

uvec4 mfx_record_words(uint index) {
    return words_of(records, index);
}

uvec4 mfx_detail_words(uint index) {
    return words_of(details, index);
}

vec4 mfx_shading_row(uint index) {
    return shading[index];
}

vec3 mfx_scene_color(vec2 pixel) {
#if READS_SCENE_COLOR
    return textureLod(scene_color, pixel / vec2(textureSize(scene_color, 0)), 0.0).rgb;
#else
    return vec3(0.0);
#endif
}

// FUNCTIONS
