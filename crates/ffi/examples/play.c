// Plays an exported effect at 60 frames a second, and prints what an engine would submit for the last frame.
//
//     cargo build --release -p motefx-ffi
//     cc crates/ffi/examples/play.c -Icrates/ffi/include target/release/libmotefx_ffi.a -lpthread -ldl -lm -o play
//     ./play fire.json 120

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "motefx.h"

static void check(MotefxStatus status) {
    if (status != MOTEFX_STATUS_OK) {
        fprintf(stderr, "%s\n", motefx_last_error());
        exit(1);
    }
}

static MotefxEffect *load(const char *path) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = length < 0 ? NULL : (uint8_t *)malloc((size_t)length + 1);
    if (!bytes) {
        perror(path);
        exit(1);
    }
    rewind(file);
    size_t read = fread(bytes, 1, (size_t)length, file);
    fclose(file);

    MotefxEffect *effect = NULL;
    check(motefx_effect_load(bytes, read, &effect));
    free(bytes);
    return effect;
}

// An engine decodes each of these once, and keeps it by its effect and its number.
static void list_textures(const MotefxEffect *effect) {
    MotefxEffectInfo info;
    check(motefx_effect_info(effect, &info, sizeof info));
    printf("%s: up to %zu particles\n", info.name, info.capacity);
    for (size_t index = 0; index < info.texture_count; index++) {
        MotefxTexture texture;
        check(motefx_effect_texture(effect, index, &texture, sizeof texture));
        if (texture.bytes) {
            printf("texture %zu: %zu bytes\n", index, texture.byte_count);
        } else {
            printf("texture %zu: %s\n", index, texture.path);
        }
    }
}

// An engine uploads the vertices and the indices, and then makes each call with its texture and blend.
static void list_calls(MotefxDraw *draw) {
    MotefxTriangles triangles;
    check(motefx_draw_triangles(draw, &triangles, sizeof triangles));
    printf("%zu vertices, %zu indices\n", triangles.vertex_count, triangles.index_count);
    for (size_t index = 0; index < triangles.call_count; index++) {
        MotefxDrawCall call;
        check(motefx_draw_call(draw, index, &call, sizeof call));
        const float *first = triangles.vertices[triangles.indices[call.first_index]].position;
        printf("call %zu: %" PRIu32 " triangles from (%.2f, %.2f, %.2f), texture %d, blend %d\n", index,
               call.index_count / 3, first[0], first[1], first[2], (int)call.state.texture, (int)call.state.blend);
    }
}

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: %s EFFECT.json [FRAMES]\n", arguments[0]);
        return 2;
    }
    int frames = count > 2 ? atoi(arguments[2]) : 60;
    MotefxEffect *effect = load(arguments[1]);
    list_textures(effect);

    MotefxInstance *instance = NULL;
    MotefxDraw *draw = NULL;
    check(motefx_instance_create(effect, 0, &instance));
    check(motefx_draw_create(&draw));
    const MotefxCamera camera = {{0, 1, 6}, {0, 0, -1}, {0, 1, 0}, 40, 0, 1080};
    for (int frame = 0; frame < frames; frame++) {
        check(motefx_instance_advance(instance, 1.0 / 60.0));
        check(motefx_draw_fill(draw, &instance, 1, &camera, sizeof camera));
    }
    list_calls(draw);

    uint64_t hash = 0;
    check(motefx_instance_hash(instance, &hash));
    printf("hash %016" PRIx64 "\n", hash);

    motefx_draw_free(draw);
    motefx_instance_free(instance);
    motefx_effect_free(effect);
    return 0;
}
