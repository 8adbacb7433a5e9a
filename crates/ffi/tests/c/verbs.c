// Every function, on an effect whose numbers can be worked out by hand: the flame has 100 particles a second, which
// rise at 1 to 2 m/s for one second, and sparks drop from 1 m onto the ground.

#include "support.h"

#define NEAR(actual, expected, tolerance) EXPECT(fabs((double)(actual) - (expected)) <= (tolerance))

static MotefxInstance *create(const MotefxEffect *effect, size_t event_capacity) {
    MotefxInstance *instance = NULL;
    OK(motefx_instance_create(effect, event_capacity, &instance));
    return instance;
}

static MotefxInstanceInfo info_of(const MotefxInstance *instance) {
    MotefxInstanceInfo info;
    OK(motefx_instance_info(instance, &info, sizeof info));
    return info;
}

static MotefxBounds bounds_of(const MotefxInstance *instance) {
    MotefxBounds bounds;
    OK(motefx_instance_bounds(instance, &bounds, sizeof bounds));
    return bounds;
}

static void describes(const MotefxEffect *effect) {
    // As a caller that was built for a later version would ask.
    struct { MotefxEffectInfo info; uint64_t later; } grown;
    grown.later = 7;
    OK(motefx_effect_info(effect, &grown.info, sizeof grown));
    MotefxEffectInfo info = grown.info;
    EXPECT(grown.later == 0 && strcmp(info.name, "Torch") == 0 && info.duration == 5 && info.looping);
    EXPECT(info.emitter_count == 2 && info.parameter_count == 2 && info.texture_count == 2 && info.layer_count == 3);
    EXPECT(info.capacity >= 300);

    const char *name = NULL;
    size_t index = 0;
    OK(motefx_effect_emitter_name(effect, FLAME, &name));
    OK(motefx_effect_find_emitter(effect, "Sparks", &index));
    EXPECT(strcmp(name, "Flame") == 0 && index == SPARKS);

    MotefxParameter heat, tint;
    OK(motefx_effect_parameter(effect, 0, &heat, sizeof heat));
    OK(motefx_effect_parameter(effect, 1, &tint, sizeof tint));
    EXPECT(strcmp(heat.name, "heat") == 0 && heat.component_count == 1 && heat.initial[0] == 1 && heat.range[1] == 2);
    EXPECT(tint.component_count == 4 && tint.initial[3] == 1);

    MotefxTexture embedded, beside;
    OK(motefx_effect_texture(effect, 0, &embedded, sizeof embedded));
    OK(motefx_effect_texture(effect, 1, &beside, sizeof beside));
    EXPECT(!embedded.path && embedded.byte_count == 70 && memcmp(embedded.bytes + 1, "PNG", 3) == 0);
    EXPECT(!beside.bytes && strcmp(beside.path, "torch_assets/streak.png") == 0);

    MotefxLayer flame, mesh;
    OK(motefx_effect_layer(effect, 0, &flame, sizeof flame));
    OK(motefx_effect_layer(effect, 2, &mesh, sizeof mesh));
    EXPECT(flame.shape == MOTEFX_SHAPE_FACING_CAMERA && flame.state.blend == MOTEFX_BLEND_ADDITIVE && flame.eroded);
    NEAR(flame.ramps[(2 * MOTEFX_RAMP_WIDTH + 51) * 4], 0.2, 1e-6);
    EXPECT(mesh.shape == MOTEFX_SHAPE_MESH && mesh.emitter == SPARKS && mesh.state.solid && mesh.state.texture == -1);
    EXPECT(!mesh.ramps && mesh.mesh_vertex_count == 3 && mesh.mesh_positions[7] == 1 && mesh.mesh_indices[2] == 2);
}

static void gives_shaders(const MotefxEffect *effect) {
    MotefxShader glsl, hlsl;
    OK(motefx_effect_shader(effect, 0, MOTEFX_LANGUAGE_GLSL, &glsl, sizeof glsl));
    OK(motefx_effect_shader(effect, 2, MOTEFX_LANGUAGE_HLSL, &hlsl, sizeof hlsl));
    EXPECT(strncmp(glsl.vertex, "#version 300 es\n", 16) == 0 && strstr(glsl.vertex, glsl.vertex_functions));
    EXPECT(strstr(glsl.fragment_functions, "MFX_ERODED = true") && strstr(glsl.fragment, "mfx_texture_1"));
    EXPECT(strcmp(hlsl.vertex, hlsl.fragment) == 0 && strstr(hlsl.vertex, "MFX_SOLID = true"));

    MotefxMaterial flame, trail, mesh;
    OK(motefx_effect_material(effect, 0, &flame, sizeof flame));
    OK(motefx_effect_material(effect, 1, &trail, sizeof trail));
    OK(motefx_effect_material(effect, 2, &mesh, sizeof mesh));
    EXPECT(flame.vertex_count == 4 && flame.index_count == 6 && flame.texture_count == 2 && !flame.reads_strip_points);
    EXPECT(flame.color_source == MOTEFX_BLEND_FACTOR_ONE && !flame.writes_depth && trail.reads_strip_points);
    EXPECT(mesh.writes_depth && mesh.culls_back_faces && mesh.vertex_count == 3 && mesh.vertices[2].position[1] == 1);

    MotefxMaterialTexture image, ramps;
    OK(motefx_effect_material_texture(effect, 0, 0, &image, sizeof image));
    OK(motefx_effect_material_texture(effect, 0, 1, &ramps, sizeof ramps));
    EXPECT(!image.table && image.image == 0 && image.content == MOTEFX_CONTENT_STRAIGHT && image.frame_count == 1);
    EXPECT(ramps.image == -1 && ramps.table_size[0] == 256 && ramps.table_size[1] == 2);
    NEAR(ramps.table[51 * 4], 0.2, 1e-6);

    // Clear red beside solid green, whose mean is half the light of green.
    const uint8_t pixels[] = {255, 0, 0, 0, 0, 255, 0, 255}, multiplied[] = {0, 0, 0, 0, 0, 255, 0, 255};
    MotefxSheet *sheet = NULL;
    MotefxSheetLevel large, small;
    OK(motefx_sheet_create(effect, 0, 0, pixels, 2, 1, 256, 2048, &sheet));
    OK(motefx_sheet_level(sheet, 0, &large, sizeof large));
    OK(motefx_sheet_level(sheet, 1, &small, sizeof small));
    EXPECT(large.level_count == 2 && large.size[0] == 2 && large.size[2] == 1 && memcmp(large.rgba, multiplied, 8) == 0);
    EXPECT(small.size[0] == 1 && small.rgba[0] == 0 && small.rgba[1] == 188 && small.rgba[3] == 128);
    motefx_sheet_free(sheet);
}

static void warns(void) {
    const char *file = "{ \"version\": 1, \"emitters\": [{ \"emission\": { \"rate\": 0 } }] }", *warning = NULL;
    MotefxEffect *idle = NULL;
    OK(motefx_effect_load((const uint8_t *)file, strlen(file), &idle));
    OK(motefx_effect_warning(idle, 0, &warning));
    EXPECT(strstr(warning, "emitters[0]"));
    motefx_effect_free(idle);
}

static void plays(const MotefxEffect *effect) {
    MotefxInstance *played = create(effect, 0), *sought = create(effect, 0);
    EXPECT(bounds_of(played).empty);
    for (int frame = 0; frame < 36; frame++) OK(motefx_instance_advance(played, 1.0 / 24.0));
    OK(motefx_instance_seek(sought, 1.5));
    uint64_t hash = 0;
    OK(motefx_instance_hash(sought, &hash));
    EXPECT(info_of(played).time == 1.5 && info_of(played).live == 100 && hash_of(played) == hash);

    OK(motefx_instance_set_seed(sought, 2));
    OK(motefx_instance_advance(sought, 0));
    EXPECT(info_of(sought).live == 100 && hash_of(played) != hash_of(sought));

    const float heat = 9;
    OK(motefx_instance_set_parameter(played, "heat", &heat, 1));
    OK(motefx_instance_advance(played, 86400));
    NEAR(info_of(played).live, 200, 1);
    OK(motefx_instance_set_density(played, 0.25f));
    OK(motefx_instance_advance(played, 2));
    NEAR(info_of(played).live, 50, 20);

    OK(motefx_instance_stop(sought));
    OK(motefx_instance_advance(sought, 0.5));
    NEAR(info_of(sought).live, 50, 2);
    EXPECT(!info_of(sought).finished);
    OK(motefx_instance_advance(sought, 0.6));
    EXPECT(info_of(sought).finished);

    OK(motefx_instance_restart(sought));
    OK(motefx_instance_advance(sought, 0.255));
    EXPECT(info_of(sought).live == 25);
    OK(motefx_instance_clear(sought));
    EXPECT(info_of(sought).live == 0 && info_of(sought).finished);
    motefx_instance_free(played);
    motefx_instance_free(sought);
}

// How many particles are in the middle of a move of 10 m.
static size_t left_on_the_way(const MotefxEffect *effect, bool jump) {
    MotefxInstance *instance = create(effect, 0);
    MotefxDraw *draw = NULL;
    const MotefxTransform there = {{10, 0, 0}, {0, 0, 0, 1}, 1};
    OK(motefx_instance_advance(instance, 0.1));
    OK(jump ? motefx_instance_teleport(instance, &there) : motefx_instance_set_transform(instance, &there));
    OK(motefx_instance_advance(instance, 0.5));
    NEAR(bounds_of(instance).max[0], 10.35, 0.25);

    MotefxRecords records;
    OK(motefx_draw_create(&draw));
    OK(motefx_draw_fill(draw, &instance, 1, &CAMERA, sizeof CAMERA));
    OK(motefx_draw_records(draw, &records, sizeof records));
    size_t count = 0;
    for (size_t index = 0; index < records.particle_count; index++) {
        count += fabsf(records.particles[index].position[0] - 5) < 2;
    }
    motefx_draw_free(draw);
    motefx_instance_free(instance);
    return count;
}

static void follows_a_matrix_and_a_shift(const MotefxEffect *effect) {
    MotefxInstance *instance = create(effect, 0);
    const float mirrored[16] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10000, 0, 0, 1}, back[3] = {-9990, 0, 0};
    OK(motefx_instance_set_matrix(instance, mirrored, true));
    OK(motefx_instance_advance(instance, 0.5));
    OK(motefx_instance_shift_origin(instance, back));
    NEAR(bounds_of(instance).max[0], 10.35, 0.25);
    motefx_instance_free(instance);
}

static void reports_events(const MotefxEffect *effect) {
    MotefxInstance *instance = create(effect, 2);
    OK(motefx_instance_emit(instance, SPARKS, 3));
    while (info_of(instance).event_count == 0) OK(motefx_instance_advance(instance, 1.0 / 60.0));
    MotefxInstanceInfo info = info_of(instance);
    MotefxEvent event;
    OK(motefx_instance_event(instance, 1, &event, sizeof event));
    EXPECT(info.event_count == 2 && info.missed_events == 1);
    EXPECT(event.kind == MOTEFX_EVENT_KIND_COLLISION && event.emitter == SPARKS && event.normal[1] == 1);
    NEAR(info.time, sqrt(2 / 9.81), 0.05);
    motefx_instance_free(instance);
}

// It takes the effect, and frees everything in the least convenient order.
static void shares_a_packs_images(void) {
    const char *text = "{ \"version\": 1, \"emitters\": [{ \"renderer\": { \"texture\": \"assets/0123456789abcdef.png\" } }] }";
    MotefxPack *pack = NULL;
    MotefxEffect *effects[2];
    MotefxTexture textures[2];
    OK(motefx_pack_create(&pack));
    for (size_t turn = 0; turn < 2; turn++) {
        MotefxLoading *loading = NULL;
        size_t missing = 9;
        OK(motefx_pack_open(pack, (const uint8_t *)text, strlen(text), &loading, &missing));
        EXPECT(missing == 1 - turn);
        for (size_t index = 0; index < missing; index++) {
            const char *path = NULL;
            OK(motefx_loading_path(loading, index, &path));
            EXPECT(!strcmp(path, "assets/0123456789abcdef.png"));
            OK(motefx_loading_supply(loading, index, (const uint8_t *)"pixels", 6));
        }
        OK(motefx_loading_finish(loading, &effects[turn]));
        motefx_loading_free(loading);
        OK(motefx_effect_texture(effects[turn], 0, &textures[turn], sizeof textures[turn]));
    }
    motefx_pack_free(pack);
    motefx_effect_free(effects[0]);
    EXPECT(textures[0].bytes == textures[1].bytes && !memcmp(textures[1].bytes, "pixels", textures[1].byte_count));
    motefx_effect_free(effects[1]);
}

static void draws(MotefxEffect *effect) {
    MotefxInstance *instances[] = {create(effect, 0), create(effect, 0)};
    motefx_effect_free(effect);
    MotefxDraw *draw = NULL;
    OK(motefx_draw_create(&draw));
    OK(motefx_instance_emit(instances[1], SPARKS, 4));
    for (int index = 0; index < 2; index++) OK(motefx_instance_advance(instances[index], 0.305));
    OK(motefx_draw_fill(draw, instances, 2, &CAMERA, sizeof CAMERA));
    for (int index = 0; index < 2; index++) motefx_instance_free(instances[index]);

    MotefxRecords records;
    MotefxBatch flames, meshes;
    MotefxLayer layer;
    OK(motefx_draw_records(draw, &records, sizeof records));
    OK(motefx_draw_batch(draw, 0, &flames, sizeof flames));
    OK(motefx_draw_batch(draw, 2, &meshes, sizeof meshes));
    OK(motefx_effect_layer(meshes.effect, meshes.layer, &layer, sizeof layer));
    EXPECT(records.batch_count == 3 && records.particle_count == 64 && records.detail_count == 4);
    EXPECT(records.strip_points[0].ends == MOTEFX_STRIP_FIRST && records.particles[0].size == 0.5f);
    EXPECT(flames.record_count == 60 && flames.shading.intensity == 3 && !flames.has_details);
    EXPECT(meshes.first_record == 60 && meshes.has_details && layer.shape == MOTEFX_SHAPE_MESH);

    // As a caller that was built for the first release would ask.
    MotefxBatch old_batch;
    MotefxLayer old_layer;
    memset(&old_batch, 0, sizeof old_batch);
    old_layer.mesh_colors = CAMERA.up;
    OK(motefx_draw_batch(draw, 0, &old_batch, 96));
    OK(motefx_effect_layer(meshes.effect, 2, &old_layer, 144));
    EXPECT(old_batch.shading.intensity == 3 && old_batch.shading.tiling[0] == 0 && flames.shading.tiling[0] == 1);
    EXPECT(old_layer.mesh_vertex_count == 3 && old_layer.mesh_colors == CAMERA.up && !layer.mesh_colors);

    MotefxTriangles triangles;
    MotefxDrawCall first, last;
    OK(motefx_draw_call(draw, 0, &first, sizeof first));
    OK(motefx_draw_call(draw, 2, &last, sizeof last));
    OK(motefx_draw_triangles(draw, &triangles, sizeof triangles));
    EXPECT(first.effect == flames.effect && first.index_count == 360 && first.state.blend == MOTEFX_BLEND_ADDITIVE);
    EXPECT(last.state.solid && last.index_count == 12 && last.first_index + 12 == triangles.index_count);
    EXPECT(triangles.call_count == 3 && triangles.indices[triangles.index_count - 1] == triangles.vertex_count - 1);
    NEAR(triangles.vertices[0].position[0], -0.25, 1e-6);
    NEAR(triangles.vertices[0].color[0], 3, 1e-3);

    OK(motefx_draw_fill(draw, NULL, 0, &CAMERA, sizeof CAMERA));
    OK(motefx_draw_triangles(draw, &triangles, sizeof triangles));
    EXPECT(triangles.call_count == 0 && !triangles.vertices);
    motefx_draw_free(draw);
}

int main(int count, char **arguments) {
    EXPECT(count == 2 && strchr(motefx_version(), '.') && !*motefx_last_error());
    MotefxEffect *effect = load_torch(arguments[1]);
    describes(effect);
    gives_shaders(effect);
    warns();
    shares_a_packs_images();
    plays(effect);
    NEAR(left_on_the_way(effect, false), 20, 1);
    EXPECT(left_on_the_way(effect, true) == 0);
    follows_a_matrix_and_a_shift(effect);
    reports_events(effect);
    draws(effect);
    return 0;
}
