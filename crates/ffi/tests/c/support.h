#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "motefx.h"

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, motefx_last_error()), exit(1)))
#define OK(call) EXPECT((call) == MOTEFX_STATUS_OK)

enum { FLAME, SPARKS };

static const MotefxCamera CAMERA = {{0, 0, 10}, {0, 0, -1}, {0, 1, 0}, 90, 0, 200};

static uint8_t torch_file[4096];
static size_t torch_length;

static inline MotefxEffect *load_torch(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    torch_length = fread(torch_file, 1, sizeof torch_file, file);
    fclose(file);
    MotefxEffect *effect = NULL;
    OK(motefx_effect_load(torch_file, torch_length, &effect));
    return effect;
}

static inline uint64_t hash_of(const MotefxInstance *instance) {
    uint64_t hash = 0;
    OK(motefx_instance_hash(instance, &hash));
    return hash;
}
