#version 300 es
precision highp float;
precision highp int;

layout(std140) uniform View {
    mat4 view_from_world;
    mat4 clip_from_view;
    vec2 size;
    float pixel_scale;
    float perspective;
    vec3 light_direction;
    vec3 light_color;
    vec3 ambient;
};

layout(std140) uniform Batch {
    uint first_record;
    uint first_detail;
    uint has_scene_depth;
    vec4 shading[SHADING_ROWS];
};

vec4 mfx_shading_row(uint index) {
    return shading[index];
}

#define VIEW MfxView(view_from_world, clip_from_view, size, pixel_scale, perspective, light_direction, light_color, ambient)

