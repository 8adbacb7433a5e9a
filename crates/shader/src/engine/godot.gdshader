
render_mode unshaded, skip_vertex_transform;
#if MULTIPLIES
render_mode blend_mul;
#elif SUBTRACTS
render_mode blend_sub;
#elif IN_OPAQUE_PASS || (ONLY_COVERS && CURRENT_RENDERER == RENDERER_COMPATIBILITY)
render_mode blend_mix;
#else
render_mode blend_premul_alpha;
#endif
#if !TESTS_DEPTH
render_mode depth_test_disabled;
#endif
// Godot copies the scene's depth before it draws anything translucent, so what is solid must be in it by then.
#if IN_OPAQUE_PASS
render_mode depth_draw_opaque;
#elif WRITES_DEPTH && ONLY_COVERS && !READS_SCENE_DEPTH
render_mode depth_draw_always, depth_prepass_alpha;
#elif WRITES_DEPTH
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
// Godot's fog tints whatever is drawn, which is right only for what covers. The rest fades, by the uniforms below.
#if !ONLY_COVERS
render_mode fog_disabled;
#endif

// Draw a MultiMesh of the layer's base mesh, with one instance for each record and each vertex's handedness in UV2.x.
// The fog's density for each metre, and then the height and the density of height fog.
uniform vec3 fog_density;
// Where depth fog begins and ends, its curve and its greatest share.
uniform vec4 fog_depth = vec4(0.0, 1.0, 1.0, 0.0);
#if READS_SCENE_DEPTH
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
#endif
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
const bool stores_srgb = true;
#else
const bool stores_srgb = false;
#endif

// COMMON

MfxView view_of(mat4 view_from_world, mat4 clip_from_view, vec2 size) {
    vec3 toward_light = normalize((view_from_world * vec4(light_direction, 0.0)).xyz);
    return MfxView(view_from_world, clip_from_view, size, pixel_scale, abs(clip_from_view[2].w), toward_light, light_color, ambient);
}

// The share of light that Godot's fog lets through.
float through_fog(float range, float height) {
    float near = exp(-range * fog_density.x) * (1.0 - fog_depth.w * pow(smoothstep(fog_depth.x, fog_depth.y, range), fog_depth.z));
    return min(near, exp(min(0.0, (height - fog_density.y) * fog_density.z)));
}

// Compatibility decodes a colour by a cubic and encodes it by a power, and the two do not cancel in the dark. This finds
// the colour that comes out as `wanted`.
vec3 for_compatibility(vec3 wanted) {
    vec3 light = pow((max(wanted, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
    vec3 color = max(wanted, vec3(0.03));
    for (int round_number = 0; round_number < 3; round_number++) {
        vec3 decoded = color * (color * (color * 0.305306011 + 0.682171111) + 0.012522878);
        color -= (decoded - light) / (color * (color * 0.915918033 + 1.364342222) + 0.012522878);
    }
    return color;
}

void vertex() {
    uint index = uint(INSTANCE_ID);
    MfxView view = view_of(VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE);
    MfxVertex base = MfxVertex(VERTEX, NORMAL, UV, COLOR, UV2.x);
    MfxVaryings expanded = mfx_expand_vertex(view, base, first_record, first_detail, index);
    POSITION = expanded.clip;
    VERTEX = expanded.position.xyz;
    v_color = expanded.color;
    v_uv = expanded.uv;
    v_position = expanded.position;
    v_normal = expanded.normal;
    v_particle = expanded.particle;
    v_custom = expanded.custom;
    v_extra = expanded.extra;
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
    MfxShaded shaded = mfx_shade_fragment(view, MfxVaryings(FRAGCOORD, v_color, v_uv, v_position, v_normal, v_particle, v_custom, v_extra), here);
    if (MFX_DISCARDS && shaded.discarded) {
        discard;
    }
    vec4 stored = stores_srgb ? shaded.encoded : shaded.color;
#if !ONLY_COVERS && !READS_SCENE_COLOR
    float seen = through_fog(length(VERTEX), (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y);
    stored = mix(vec4(MFX_MULTIPLIES ? 1.0 : 0.0), stored, seen);
    shaded.cover *= MFX_MULTIPLIES ? 1.0 : seen;
#endif
#if MULTIPLIES
    ALBEDO = stored.rgb;
    ALPHA = 1.0;
#if CURRENT_RENDERER == RENDERER_MOBILE
    // Mobile halves every colour that it stores, a filter's too.
    ALBEDO *= 2.0;
#endif
#elif SUBTRACTS
    ALBEDO = stored.rgb / max(shaded.cover, 1e-6);
    ALPHA = shaded.cover;
#elif IN_OPAQUE_PASS
    ALBEDO = stored.rgb;
#else
    ALBEDO = stored.rgb / max(shaded.cover, 1e-6);
    ALPHA = stored.a;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
    PREMUL_ALPHA_FACTOR = shaded.cover;
#elif !ONLY_COVERS
    // That factor does not compile on this renderer in Godot 4.6.
    ALBEDO *= shaded.cover;
#endif
#endif
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    ALBEDO = for_compatibility(ALBEDO);
#endif
}
