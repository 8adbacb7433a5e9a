render_mode unshaded, skip_vertex_transform;
#if MULTIPLIES
render_mode blend_mul;
#elif SUBTRACTS
render_mode blend_sub;
#else
render_mode blend_premul_alpha;
#endif

// Draw a MultiMesh with one instance for each record. Its mesh has the corners (0, 0), (1, 0) and (0, 1) for each of the
// base mesh's triangles. This holds the base vertex of each corner in 64 bytes, as `records` holds its own.
uniform sampler2D vertices : filter_nearest;
uniform float pixels_per_metre = 100.0;
// It is false for a viewport with HDR 2D.
uniform bool stores_srgb = true;
varying vec2 v_corner;
varying flat float v_zoom;
varying flat vec4 v_modulate;

// COMMON

// A parallel view of the canvas, from too far away for anything to fade. A unit of its clip space is `unit` pixels.
MfxView view_of(float zoom, float unit) {
    mat4 view_from_world = mat4(1.0);
    view_from_world[3].z = -256.0;
    mat4 clip_from_view = mat4(pixels_per_metre * zoom / unit);
    clip_from_view[3].w = 1.0;
    return MfxView(view_from_world, clip_from_view, vec2(2.0 * unit), pixel_scale, 0.0, normalize(light_direction), light_color, ambient);
}

void vertex() {
    uint first = 4u * uint(VERTEX_ID);
    vec4 a = uintBitsToFloat(words_of(vertices, first));
    vec4 b = uintBitsToFloat(words_of(vertices, first + 1u));
    vec4 color = uintBitsToFloat(words_of(vertices, first + 2u));
    MfxVertex base = MfxVertex(a.xyz, vec3(a.w, b.xy), b.zw, color, uintBitsToFloat(words_of(vertices, first + 3u).x));
    uint index = uint(INSTANCE_ID);
    float zoom = length(CANVAS_MATRIX[0].xy);
    // Only a limit on the size needs the screen's true height.
    float unit = MFX_SCREEN_LIMITED ? 1.0 / length(SCREEN_MATRIX[1].xy) : 1.0;
    MfxVaryings expanded = mfx_expand_vertex(view_of(zoom, unit), base, first_record, first_detail, index);
    v_corner = VERTEX;
    v_zoom = zoom;
    v_modulate = COLOR;
    VERTEX = expanded.clip.xy * vec2(unit, -unit) / zoom;
    v_color = expanded.color;
    v_uv = expanded.uv;
    v_position = expanded.position;
    v_normal = expanded.normal;
    v_particle = expanded.particle;
    v_custom = expanded.custom;
    v_extra = expanded.extra;
}

void fragment() {
    // A canvas does not say which way a triangle faces. It is to the front if its corners turn as the view's axes do.
    float corners = determinant(mat2(dFdx(v_corner), dFdy(v_corner)));
    float axes = determinant(mat2(dFdx(v_position.xy), dFdy(v_position.xy)));
    MfxFragment here = MfxFragment(FRAGCOORD.xy, (corners > 0.0) == (axes > 0.0), 1e30);
    // A layer that is mapped to the screen needs its true size.
    MfxView view = view_of(v_zoom, 1.0);
    view.size = 1.0 / SCREEN_PIXEL_SIZE;
    view.clip_from_view[0].x *= 2.0 * SCREEN_PIXEL_SIZE.x;
    view.clip_from_view[1].y *= 2.0 * SCREEN_PIXEL_SIZE.y;
    MfxShaded shaded = mfx_shade_fragment(view, MfxVaryings(FRAGCOORD, v_color, v_uv, v_position, v_normal, v_particle, v_custom, v_extra), here);
    if (MFX_DISCARDS && shaded.discarded) {
        discard;
    }
#if CULLS_BACK_FACES
    if (!here.front) {
        discard;
    }
#endif
    vec4 stored = stores_srgb ? shaded.encoded : shaded.color;
#if MULTIPLIES
    COLOR = vec4(mix(vec3(1.0), stored.rgb * v_modulate.rgb, v_modulate.a), 1.0);
#elif SUBTRACTS
    COLOR = vec4(stored.rgb / max(shaded.cover, 1e-6), shaded.cover) * v_modulate;
#else
    COLOR = vec4(stored.rgb * (MFX_DISTORTS ? vec3(1.0) : v_modulate.rgb), stored.a) * v_modulate.a;
#endif
}
