
render_mode unshaded, skip_vertex_transform;
#if MULTIPLIES
render_mode blend_mul;
#elif ONLY_COVERS && CURRENT_RENDERER == RENDERER_COMPATIBILITY
render_mode blend_mix;
#else
render_mode blend_premul_alpha;
#endif
#if WRITES_DEPTH
render_mode depth_draw_always;
#else
render_mode depth_draw_never;
#endif
// Godot's front faces wind clockwise, and ours anticlockwise.
#if CULLS_BACK_FACES
render_mode cull_front;
#else
render_mode cull_disabled;
#endif
// Godot's fog tints whatever is drawn, which is right only for what covers.
#if !ONLY_COVERS
render_mode fog_disabled;
#endif

// Draw a MultiMesh of the layer's base mesh, with one instance for each record and each vertex's handedness in UV2.x.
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
// Godot copies each of these for any shader that declares it.
#if READS_SCENE_DEPTH
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
#endif
#if READS_SCENE_COLOR
uniform sampler2D scene_color : hint_screen_texture, filter_linear, repeat_disable;
#endif

varying vec4 v_color;
varying vec4 v_uv;
varying vec4 v_position;
varying vec4 v_normal;
varying flat vec4 v_particle;

// The Compatibility renderer leaves textures in sRGB, and takes its colours so.
vec3 from_engine(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
#else
    return color;
#endif
}

vec3 to_engine(vec3 light) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
#else
    return light;
#endif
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
    return from_engine(textureLod(scene_color, pixel / vec2(textureSize(scene_color, 0)), 0.0).rgb);
#else
    return vec3(0.0);
#endif
}

// FUNCTIONS

MfxView view_of(mat4 view_from_world, mat4 clip_from_view, vec2 size) {
    vec3 toward_light = normalize((view_from_world * vec4(light_direction, 0.0)).xyz);
    return MfxView(view_from_world, clip_from_view, size, pixel_scale, abs(clip_from_view[2].w), toward_light, light_color, ambient);
}

void vertex() {
    uint index = uint(INSTANCE_ID);
    MfxView view = view_of(VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE);
    MfxVertex base = MfxVertex(VERTEX, NORMAL, UV, COLOR, UV2.x);
    MfxVaryings expanded = mfx_expand_vertex(view, base, first_record + index, first_detail + index);
    POSITION = expanded.clip;
    VERTEX = expanded.position.xyz;
    v_color = expanded.color;
    v_uv = expanded.uv;
    v_position = expanded.position;
    v_normal = expanded.normal;
    v_particle = expanded.particle;
}

void fragment() {
    MfxView view = view_of(VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE);
    MfxFragment here = MfxFragment(FRAGCOORD.xy, !FRONT_FACING, 1e30);
#if READS_SCENE_DEPTH
    float depth = textureLod(scene_depth, SCREEN_UV, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    depth = depth * 2.0 - 1.0;
#endif
    here.scene_distance = mfx_distance_from_depth(view, depth);
#endif
    MfxShaded shaded = mfx_shade_fragment(view, MfxVaryings(FRAGCOORD, v_color, v_uv, v_position, v_normal, v_particle), here);
    if (MFX_SOLID && shaded.discarded) {
        discard;
    }
#if MULTIPLIES
    ALBEDO = to_engine(shaded.color.rgb);
    ALPHA = 1.0;
#if CURRENT_RENDERER == RENDERER_MOBILE
    // Mobile halves every colour that it stores, a filter's too.
    ALBEDO *= 2.0;
#endif
#else
    ALBEDO = to_engine(shaded.color.rgb / max(shaded.cover, 1e-6));
    ALPHA = shaded.color.a;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
    PREMUL_ALPHA_FACTOR = shaded.cover;
#elif !ONLY_COVERS
    // That factor does not compile on this renderer in Godot 4.6.
    ALBEDO *= shaded.cover;
#endif
#endif
}
