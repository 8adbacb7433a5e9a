// Every function with nulls and bad arguments, and the loader with bad files.

#include "support.h"

#define FAILS(call, status, words) EXPECT((call) == MOTEFX_STATUS_##status && strstr(motefx_last_error(), words))
#define NULL_IN(call, name) FAILS(call, NULL_POINTER, "`" name "` is null")
#define BAD(call, words) FAILS(call, BAD_ARGUMENT, words)

// A function that describes the item at an index.
#define REFUSES(handle_name, null_handle, null_out, far_index, short_size) \
    (NULL_IN(null_handle, handle_name), NULL_IN(null_out, "out"), BAD(far_index, "there is no"), BAD(short_size, "sizeof"))

static MotefxStatus load_text(const char *text) {
    MotefxEffect *effect = NULL;
    MotefxStatus status = motefx_effect_load((const uint8_t *)text, strlen(text), &effect);
    EXPECT((effect != NULL) == (status == MOTEFX_STATUS_OK));
    motefx_effect_free(effect);
    return status;
}

static void bad_packs(void) {
    const char *text = "{ \"version\": 1, \"emitters\": [{ \"shape\": { \"type\": \"mesh\", \"mesh\": \"a.json\" } }] }";
    const uint8_t *bytes = (const uint8_t *)text;
    const char *path = NULL;
    MotefxPack *pack = NULL;
    MotefxLoading *loading = NULL;
    MotefxEffect *effect = NULL;
    size_t missing = 0;
    NULL_IN(motefx_pack_create(NULL), "out");
    OK(motefx_pack_create(&pack));
    NULL_IN(motefx_pack_open(NULL, bytes, strlen(text), &loading, &missing), "pack");
    NULL_IN(motefx_pack_open(pack, bytes, strlen(text), NULL, &missing), "out");
    FAILS(motefx_pack_open(pack, bytes, strlen(text), &loading, NULL), NULL_POINTER, "is null");
    FAILS(motefx_pack_open(pack, bytes, 14, &loading, &missing), BAD_EFFECT, "cut short");
    EXPECT(!loading);
    OK(motefx_pack_open(pack, bytes, strlen(text), &loading, &missing));
    motefx_pack_free(pack);
    NULL_IN(motefx_loading_path(NULL, 0, &path), "loading");
    BAD(motefx_loading_path(loading, 1, &path), "there is no");
    BAD(motefx_loading_supply(loading, 1, bytes, 1), "there is no");
    FAILS(motefx_loading_supply(loading, 0, bytes, 1), BAD_EFFECT, "a.json");
    FAILS(motefx_loading_finish(loading, &effect), BAD_EFFECT, "has not been supplied");
    EXPECT(!effect);
    motefx_loading_free(loading);
    motefx_loading_free(NULL);
    motefx_pack_free(NULL);
}

static void bad_files(void) {
    bad_packs();
    MotefxEffect *effect = NULL;
    NULL_IN(motefx_effect_load(NULL, 5, &effect), "bytes");
    NULL_IN(motefx_effect_load(torch_file, torch_length, NULL), "out");
    BAD(motefx_effect_load(torch_file, (size_t)-1, &effect), "negative");
    for (size_t length = 0; length < torch_length - 2; length += 37) {
        EXPECT(motefx_effect_load(torch_file, length, &effect) == MOTEFX_STATUS_BAD_EFFECT && !effect);
    }
    FAILS(load_text("{ \"version\": 99 }"), BAD_EFFECT, "99");
    FAILS(load_text("{ \"version\": 1,\n\"emiters\": [] }"), BAD_EFFECT, "line 2");
    FAILS(load_text("{ \"version\": 1, \"emitters\": [{ \"emission\": { \"rate\": 1e30 } }] }"), BAD_EFFECT, "rate");
    FAILS(load_text("{ \"version\": 1, \"emitters\": [{ \"lifetime\": -1 }] }"), BAD_EFFECT, "lifetime");
    FAILS(load_text("{ \"version\": 1, \"emitters\": [{ \"renderer\": { \"type\": \"mesh\" } }] }"), BAD_EFFECT, "export");
    OK(load_text("{ \"version\": 1, \"name\": \"a\\u0000b\", \"emitters\": [{ \"name\": \"\\u0000\" }] }"));

    static char nested[100000];
    memset(nested, '[', sizeof nested - 1);
    FAILS(load_text(nested), BAD_EFFECT, "64");
}

static void long_seek(void) {
    const char *text = "{ \"version\": 1, \"emitters\": [{ \"emission\": { \"rate\": 100 }, \"lifetime\": 3600,"
                       " \"modules\": [{ \"type\": \"noise\" }] }] }";
    MotefxEffect *effect = NULL;
    MotefxInstance *instance = NULL;
    OK(motefx_effect_load((const uint8_t *)text, strlen(text), &effect));
    OK(motefx_instance_create(effect, 0, &instance));
    FAILS(motefx_instance_seek(instance, 3600), SEEK_TOO_LONG, "limit of 4294967296");
    OK(motefx_instance_advance(instance, 0.1));
    FAILS(motefx_instance_advance(instance, 86400), SEEK_TOO_LONG, "emitters[0]");
    motefx_instance_free(instance);
    motefx_effect_free(effect);
}

static void bad_questions(const MotefxEffect *effect) {
    MotefxEffectInfo info;
    NULL_IN(motefx_effect_info(NULL, &info, sizeof info), "effect");
    NULL_IN(motefx_effect_info(effect, NULL, sizeof info), "out");
    BAD(motefx_effect_info(effect, &info, sizeof &info), "sizeof");
    BAD(motefx_effect_info(effect, &info, (size_t)-1), "sizeof");
    BAD(motefx_effect_info(effect, (MotefxEffectInfo *)((uintptr_t)&info + 1), sizeof info), "aligned");

    const char *text;
    size_t index;
    NULL_IN(motefx_effect_warning(NULL, 0, &text), "effect");
    BAD(motefx_effect_warning(effect, 50, &text), "no warning 50");
    NULL_IN(motefx_effect_emitter_name(effect, 0, NULL), "out");
    BAD(motefx_effect_emitter_name(effect, (size_t)-1, &text), "there are 2");
    NULL_IN(motefx_effect_find_emitter(effect, NULL, &index), "name");
    BAD(motefx_effect_find_emitter(effect, "Spark", &index), "did you mean \"Sparks\"");
    BAD(motefx_effect_find_emitter(effect, "\xff", &index), "UTF-8");

    MotefxParameter parameter;
    REFUSES("effect", motefx_effect_parameter(NULL, 0, &parameter, sizeof parameter),
            motefx_effect_parameter(effect, 0, NULL, sizeof parameter),
            motefx_effect_parameter(effect, 2, &parameter, sizeof parameter),
            motefx_effect_parameter(effect, 0, &parameter, 0));
    MotefxTexture texture;
    REFUSES("effect", motefx_effect_texture(NULL, 0, &texture, sizeof texture),
            motefx_effect_texture(effect, 0, NULL, sizeof texture),
            motefx_effect_texture(effect, (size_t)-1, &texture, sizeof texture),
            motefx_effect_texture(effect, 0, &texture, sizeof texture - 1));
    MotefxLayer layer;
    REFUSES("effect", motefx_effect_layer(NULL, 0, &layer, sizeof layer), motefx_effect_layer(effect, 0, NULL, sizeof layer),
            motefx_effect_layer(effect, 3, &layer, sizeof layer), motefx_effect_layer(effect, 0, &layer, 8));
    MotefxShader shader;
    REFUSES("effect", motefx_effect_shader(NULL, 0, 0, &shader, sizeof shader),
            motefx_effect_shader(effect, 0, 0, NULL, sizeof shader), motefx_effect_shader(effect, 3, 0, &shader, sizeof shader),
            motefx_effect_shader(effect, 0, 0, &shader, 8));
    BAD(motefx_effect_shader(effect, 0, 99, &shader, sizeof shader), "no language 99");
    MotefxMaterial material;
    REFUSES("effect", motefx_effect_material(NULL, 0, &material, sizeof material),
            motefx_effect_material(effect, 0, NULL, sizeof material),
            motefx_effect_material(effect, 3, &material, sizeof material), motefx_effect_material(effect, 0, &material, 8));
    MotefxMaterialTexture bound;
    REFUSES("effect", motefx_effect_material_texture(NULL, 0, 0, &bound, sizeof bound),
            motefx_effect_material_texture(effect, 0, 0, NULL, sizeof bound),
            motefx_effect_material_texture(effect, 0, 2, &bound, sizeof bound),
            motefx_effect_material_texture(effect, 0, 0, &bound, 8));

    const uint8_t pixel[4] = {0};
    MotefxSheet *sheet = NULL;
    MotefxSheetLevel level;
    NULL_IN(motefx_sheet_create(NULL, 0, 0, pixel, 1, 1, 1, 1, &sheet), "effect");
    NULL_IN(motefx_sheet_create(effect, 0, 0, NULL, 1, 1, 1, 1, &sheet), "rgba");
    NULL_IN(motefx_sheet_create(effect, 0, 0, pixel, 1, 1, 1, 1, NULL), "out");
    BAD(motefx_sheet_create(effect, 0, 1, pixel, 1, 1, 1, 1, &sheet), "is a table");
    BAD(motefx_sheet_create(effect, 0, 0, pixel, 0, 1, 1, 1, &sheet), "0x1");
    BAD(motefx_sheet_create(effect, 0, 0, pixel, 1, 9000, 1, 1, &sheet), "8192");
    OK(motefx_sheet_create(effect, 0, 0, pixel, 1, 1, 0, 0, &sheet));
    REFUSES("sheet", motefx_sheet_level(NULL, 0, &level, sizeof level), motefx_sheet_level(sheet, 0, NULL, sizeof level),
            motefx_sheet_level(sheet, 1, &level, sizeof level), motefx_sheet_level(sheet, 0, &level, 8));
    motefx_sheet_free(sheet);
    motefx_sheet_free(NULL);
}

static void null_instances(void) {
    const MotefxTransform place = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    MotefxInstanceInfo info;
    MotefxBounds bounds;
    uint64_t hash;
    NULL_IN(motefx_instance_advance(NULL, 1), "instance");
    NULL_IN(motefx_instance_seek(NULL, 1), "instance");
    NULL_IN(motefx_instance_restart(NULL), "instance");
    NULL_IN(motefx_instance_stop(NULL), "instance");
    NULL_IN(motefx_instance_clear(NULL), "instance");
    NULL_IN(motefx_instance_set_seed(NULL, 1), "instance");
    NULL_IN(motefx_instance_set_density(NULL, 1), "instance");
    NULL_IN(motefx_instance_set_transform(NULL, &place), "instance");
    NULL_IN(motefx_instance_teleport(NULL, &place), "instance");
    NULL_IN(motefx_instance_set_parameter(NULL, "heat", &place.scale, 1), "instance");
    NULL_IN(motefx_instance_emit(NULL, SPARKS, 1), "instance");
    NULL_IN(motefx_instance_info(NULL, &info, sizeof info), "instance");
    NULL_IN(motefx_instance_bounds(NULL, &bounds, sizeof bounds), "instance");
    NULL_IN(motefx_instance_hash(NULL, &hash), "instance");
    motefx_instance_free(NULL);
    motefx_effect_free(NULL);
    motefx_draw_free(NULL);
}

static void bad_orders(MotefxInstance *instance) {
    const float values[] = {1, 1, NAN};
    const double times[] = {-1, NAN, INFINITY};
    const MotefxTransform places[] = {
        {{NAN, 0, 0}, {0, 0, 0, 1}, 1}, {{0, 0, 0}, {0, 0, 0, 0}, 1}, {{0, 0, 0}, {0, 0, 0, 1}, 0}};
    for (int index = 0; index < 3; index++) {
        BAD(motefx_instance_advance(instance, times[index]), "seconds");
        BAD(motefx_instance_seek(instance, times[index]), "seconds");
        BAD(motefx_instance_set_density(instance, (float)times[index]), "0 to 1");
        BAD(motefx_instance_set_transform(instance, &places[index]), "transform");
        BAD(motefx_instance_teleport(instance, &places[index]), "transform");
    }
    NULL_IN(motefx_instance_set_transform(instance, NULL), "transform");
    NULL_IN(motefx_instance_teleport(instance, NULL), "transform");
    const float flat[16] = {1, 0, 0, 0, 0, 1}, nowhere[3] = {NAN, 0, 0};
    NULL_IN(motefx_instance_set_matrix(NULL, flat, false), "instance");
    NULL_IN(motefx_instance_set_matrix(instance, NULL, true), "matrix");
    BAD(motefx_instance_set_matrix(instance, flat, false), "transform");
    NULL_IN(motefx_instance_shift_origin(instance, NULL), "offset");
    BAD(motefx_instance_shift_origin(instance, nowhere), "transform");
    NULL_IN(motefx_instance_set_parameter(instance, NULL, values, 1), "name");
    NULL_IN(motefx_instance_set_parameter(instance, "heat", NULL, 1), "values");
    BAD(motefx_instance_set_parameter(instance, "cold", values, 1), "cold");
    BAD(motefx_instance_set_parameter(instance, "heat", values, 0), "does not fit");
    BAD(motefx_instance_set_parameter(instance, "heat", values, 2), "does not fit");
    BAD(motefx_instance_set_parameter(instance, "tint", values, 3), "does not fit");
    BAD(motefx_instance_emit(instance, 2, 1), "no emitter 2");
    BAD(motefx_instance_emit(instance, FLAME, 1), "budget");
    NULL_IN(motefx_instance_hash(instance, NULL), "out");
    MotefxEvent event;
    REFUSES("instance", motefx_instance_event(NULL, 0, &event, sizeof event),
            motefx_instance_event(instance, 0, NULL, sizeof event),
            motefx_instance_event(instance, 0, &event, sizeof event), motefx_instance_event(instance, 0, &event, 1));
}

static void bad_drawing(MotefxInstance *instance) {
    MotefxDraw *draw = NULL;
    NULL_IN(motefx_draw_create(NULL), "out");
    OK(motefx_draw_create(&draw));
    OK(motefx_draw_fill(draw, &instance, 1, &CAMERA, sizeof CAMERA));

    MotefxInstance *holed[] = {instance, NULL};
    MotefxCamera cameras[] = {CAMERA, CAMERA, CAMERA, CAMERA};
    cameras[0].position[1] = NAN, cameras[1].forward[2] = 0, cameras[2].field_of_view = 180;
    cameras[3].field_of_view = NAN;
    for (int index = 0; index < 4; index++) BAD(motefx_draw_fill(draw, NULL, 0, &cameras[index], sizeof CAMERA), "camera");
    NULL_IN(motefx_draw_fill(NULL, &instance, 1, &CAMERA, sizeof CAMERA), "draw");
    NULL_IN(motefx_draw_fill(draw, NULL, 1, &CAMERA, sizeof CAMERA), "instances");
    NULL_IN(motefx_draw_fill(draw, holed, 2, &CAMERA, sizeof CAMERA), "instances[i]");
    NULL_IN(motefx_draw_fill(draw, &instance, 1, NULL, sizeof CAMERA), "camera");
    BAD(motefx_draw_fill(draw, &instance, 1, &CAMERA, 8), "sizeof");

    MotefxRecords records;
    MotefxTriangles triangles;
    MotefxBatch batch;
    MotefxDrawCall call;
    NULL_IN(motefx_draw_records(NULL, &records, sizeof records), "draw");
    NULL_IN(motefx_draw_triangles(NULL, &triangles, sizeof triangles), "draw");
    REFUSES("draw", motefx_draw_batch(NULL, 0, &batch, sizeof batch), motefx_draw_batch(draw, 0, NULL, sizeof batch),
            motefx_draw_batch(draw, 1, &batch, sizeof batch), motefx_draw_batch(draw, 0, &batch, 4));
    REFUSES("draw", motefx_draw_call(NULL, 0, &call, sizeof call), motefx_draw_call(draw, 0, NULL, sizeof call),
            motefx_draw_call(draw, 1, &call, sizeof call), motefx_draw_call(draw, 0, &call, 4));
    OK(motefx_draw_records(draw, &records, sizeof records));
    EXPECT(records.particle_count == 100);
    motefx_draw_free(draw);
}

// Together they could have more particles than a record's number can count.
static void too_many_instances(void) {
    const char *text = "{ \"version\": 1, \"emitters\": [{ \"emission\": { \"bursts\": [{ \"count\": 1048576 }] } }] }";
    static MotefxInstance *crowd[4096];
    MotefxEffect *effect = NULL;
    MotefxDraw *draw = NULL;
    OK(motefx_effect_load((const uint8_t *)text, strlen(text), &effect));
    OK(motefx_instance_create(effect, 0, &crowd[0]));
    for (int index = 1; index < 4096; index++) crowd[index] = crowd[0];
    OK(motefx_draw_create(&draw));
    FAILS(motefx_draw_fill(draw, crowd, 4096, &CAMERA, sizeof CAMERA), OUT_OF_MEMORY, "no memory");
    motefx_draw_free(draw);
    motefx_instance_free(crowd[0]);
    motefx_effect_free(effect);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    MotefxEffect *effect = load_torch(arguments[1]);
    bad_files();
    long_seek();
    bad_questions(effect);
    null_instances();
    too_many_instances();

    MotefxInstance *abused = NULL, *spared = NULL;
    NULL_IN(motefx_instance_create(NULL, 0, &abused), "effect");
    NULL_IN(motefx_instance_create(effect, 0, NULL), "out");
    FAILS(motefx_instance_create(effect, (size_t)-1, &abused), OUT_OF_MEMORY, "no memory");
    EXPECT(!abused);
    OK(motefx_instance_create(effect, 0, &abused));
    OK(motefx_instance_create(effect, 0, &spared));
    OK(motefx_instance_advance(abused, 1.5));
    bad_orders(abused);
    bad_drawing(abused);
    OK(motefx_instance_advance(abused, 0.5));
    OK(motefx_instance_seek(spared, 2));
    EXPECT(hash_of(abused) == hash_of(spared));

    // Enormous, but allowed.
    OK(motefx_instance_emit(abused, SPARKS, UINT32_MAX));
    OK(motefx_instance_advance(abused, 0.1));
    OK(motefx_instance_advance(abused, 1e300));
    OK(motefx_instance_seek(abused, 1e300));

    motefx_instance_free(abused);
    motefx_instance_free(spared);
    motefx_effect_free(effect);
    return 0;
}
