// Plays exported effects side by side, and reloads each when its file changes.

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "game.h"

enum { MOST_EFFECTS = 16 };
static const float SPACING = 2.5f;

// What tells one version of a file from the next.
typedef struct Stamp {
    struct timespec changed;
    off_t size;
} Stamp;

// Whether the file differs from when `stamp` was taken, which is then brought up to date.
static bool has_changed(const char *path, Stamp *stamp) {
    struct stat now;
    if (stat(path, &now) != 0) return false;
    const Stamp before = *stamp;
    *stamp = (Stamp){now.st_mtim, now.st_size};
    return before.changed.tv_sec != now.st_mtim.tv_sec || before.changed.tv_nsec != now.st_mtim.tv_nsec ||
           before.size != now.st_size;
}

// What is playing keeps its time. A broken or half-written file leaves the last good effect in place.
static void reload(Game *game, const char *path, Effect **effect) {
    Effect *fresh = effect_load(game->pack, path, NULL);
    if (fresh && worked(motefx_manager_replace(game->manager, (*effect)->handle, fresh->handle), path)) {
        effect_free(*effect);
        *effect = fresh;
    } else {
        effect_free(fresh);
    }
}

static uint64_t play_at(Game *game, const Effect *effect, float x) {
    MotefxPlay play;
    uint64_t handle = 0;
    motefx_play_default(&play, sizeof play);
    play.transform.position[0] = x;
    worked(motefx_manager_play(game->manager, effect->handle, &play, sizeof play, &handle), "playing");
    return handle;
}

static bool has_finished(const Game *game, uint64_t handle) {
    MotefxManagerInfo info = {0};
    motefx_manager_info(game->manager, &info, sizeof info);
    for (size_t index = 0; index < info.event_count; index++) {
        MotefxManagerEvent event;
        if (!worked(motefx_manager_event(game->manager, index, &event, sizeof event), "playing")) continue;
        if (event.kind == MOTEFX_MANAGER_EVENT_KIND_FINISHED && event.handle == handle) return true;
    }
    return false;
}

int main(int argument_count, char **arguments) {
    const int count = argument_count - 1;
    char **paths = arguments + 1;
    if (count < 1 || count > MOST_EFFECTS) {
        fprintf(stderr, "usage: play EXPORT.json... (up to %d)\n", MOST_EFFECTS);
        return 2;
    }
    Game game;
    if (!game_start(&game, 960, 540, true)) return 1;

    Effect *effects[MOST_EFFECTS] = {0};
    Stamp stamps[MOST_EFFECTS] = {0};
    uint64_t handles[MOST_EFFECTS] = {0};
    for (int index = 0; index < count; index++) {
        has_changed(paths[index], &stamps[index]);
        effects[index] = effect_load(game.pack, paths[index], NULL);
        if (!effects[index]) return 1;
        if (!worked(motefx_manager_preload(game.manager, effects[index]->handle, 1), paths[index])) return 1;
    }

    const Solid ground = {{-30, 0, -30}, {60, 0, 0}, {0, 0, 60}, 0x24262c};
    const float distance = 3 + 1.3f * count;
    for (double last = glfwGetTime(); !glfwWindowShouldClose(game.window);) {
        for (int index = 0; index < count; index++) {
            if (has_changed(paths[index], &stamps[index])) reload(&game, paths[index], &effects[index]);
            if (!handles[index] || has_finished(&game, handles[index])) {
                handles[index] = play_at(&game, effects[index], SPACING * (index - (count - 1) / 2.0f));
            }
        }
        const double now = glfwGetTime();
        const float sway = 0.4f * (float)sin(now / 3);
        const Camera camera = {{distance * sinf(sway), 2.2f, distance * cosf(sway)}, {0, 1.2f, 0}, 40};
        game_frame(&game, now - last, &camera, 0x101218, &ground, effects, (size_t)count);
        game_present(&game);
        glfwPollEvents();
        last = now;
    }
    for (int index = 0; index < count; index++) effect_free(effects[index]);
    game_stop(&game);
    return 0;
}
