// Draws every case of the conformance set, with the shaders that `motefx shaders` wrote for it.

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

enum { LONGEST_PATH = 4096 };

static const cJSON *field(const cJSON *object, const char *name) { return cJSON_GetObjectItem(object, name); }

static float item(const cJSON *list, int index) { return (float)cJSON_GetNumberValue(cJSON_GetArrayItem(list, index)); }

static uint32_t color(const cJSON *text) { return (uint32_t)strtoul(cJSON_GetStringValue(text) + 1, NULL, 16); }

static bool save(const Game *game, uint64_t hash, const char *folder, const char *name) {
    char path[LONGEST_PATH];
    uint8_t *pixels = malloc((size_t)game->width * game->height * 4);
    if (pixels) glReadPixels(0, 0, game->width, game->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    stbi_flip_vertically_on_write(true);
    const bool saved = pixels && stbi_write_png(path, game->width, game->height, 4, pixels, 0);
    free(pixels);

    snprintf(path, sizeof path, "%s/%s.hash", folder, name);
    FILE *file = saved ? fopen(path, "w") : NULL;
    if (!file) perror(folder);
    else fprintf(file, "%016" PRIx64 "\n", hash);
    return file && fclose(file) == 0;
}

static bool run_case(Game *game, const cJSON *scene, const cJSON *test, const char *set, const char *shaders,
                     const char *out) {
    const char *name = cJSON_GetStringValue(field(test, "name"));
    char path[LONGEST_PATH], manifest[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/effects/%s.json", set, name);
    snprintf(manifest, sizeof manifest, "%s/%s.glsl.json", shaders, name);
    Effect *effect = effect_load(game->pack, path, manifest);
    if (!effect) return false;

    const cJSON *eye = field(field(scene, "camera"), "position"), *target = field(field(scene, "camera"), "target");
    const Camera camera = {
        {item(eye, 0), item(eye, 1), item(eye, 2)},
        {item(target, 0), item(target, 1), item(target, 2)},
        (float)cJSON_GetNumberValue(field(field(scene, "camera"), "field_of_view")),
    };
    const cJSON *min = field(field(scene, "wall"), "min"), *max = field(field(scene, "wall"), "max");
    const Solid wall = {
        {item(min, 0), item(min, 1), 0},
        {item(max, 0) - item(min, 0), 0, 0},
        {0, item(max, 1) - item(min, 1), 0},
        color(field(field(scene, "wall"), "color")),
    };

    MotefxPlay play;
    motefx_play_default(&play, sizeof play);
    play.flags = MOTEFX_PLAY_SEEDED | MOTEFX_PLAY_PAUSED;
    play.seed = (uint32_t)cJSON_GetNumberValue(field(scene, "seed"));
    uint64_t handle = 0, hash = 0;
    bool ok = worked(motefx_manager_play(game->manager, effect->handle, &play, sizeof play, &handle), name) &&
              worked(motefx_playing_seek(game->manager, handle, cJSON_GetNumberValue(field(test, "time"))), name);
    const Solid *solid = cJSON_IsTrue(field(test, "wall")) ? &wall : NULL;
    game_frame(game, 0, &camera, color(field(scene, "background")), solid, &effect, 1);
    ok = ok && worked(motefx_playing_hash(game->manager, handle, &hash), name) && save(game, hash, out, name);

    const GLenum error = glGetError();
    if (error != GL_NO_ERROR) fprintf(stderr, "%s: OpenGL error 0x%x\n", name, error);
    motefx_manager_unload(game->manager, effect->handle);
    effect_free(effect);
    return ok && error == GL_NO_ERROR;
}

int main(int count, char **arguments) {
    if (count != 4) {
        fprintf(stderr, "usage: conformance SET_FOLDER SHADERS_FOLDER OUT_FOLDER\n");
        return 2;
    }
    char path[LONGEST_PATH];
    size_t length = 0;
    snprintf(path, sizeof path, "%s/cases.json", arguments[1]);
    char *text = read_file(path, &length);
    cJSON *scene = cJSON_Parse(text);
    free(text);
    Game game;
    const cJSON *size = field(scene, "size");
    if (!scene || !game_start(&game, (int)item(size, 0), (int)item(size, 1), false)) return 1;

    bool ok = true;
    for (const cJSON *test = field(scene, "cases")->child; test; test = test->next) {
        ok &= run_case(&game, scene, test, arguments[1], arguments[2], arguments[3]);
    }
    cJSON_Delete(scene);
    game_stop(&game);
    return !ok;
}
