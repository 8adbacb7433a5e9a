// What a game has already: a window, a camera, a solid scene and a target to draw into.

#ifndef GAME_H
#define GAME_H

#include "effects.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// An opaque, unlit parallelogram.
typedef struct Solid {
    float corner[3], across[3], along[3];
    // 0xRRGGBB, in sRGB.
    uint32_t color;
} Solid;

// An sRGB colour texture and a depth texture.
typedef struct Target {
    GLuint framebuffer, color, depth;
} Target;

typedef struct Game {
    GLFWwindow *window;
    int width, height;
    Target target, copy;
    GLuint solid_program, present_program;
    MotefxPack *pack;
    MotefxManager *manager;
    MotefxDraw *draw;
    Renderer renderer;
} Game;

typedef struct Camera {
    float position[3], target[3];
    // Vertical, in degrees.
    float field_of_view;
} Camera;

// Opens a window. If it cannot, the reason goes to the log.
bool game_start(Game *game, int width, int height, bool visible);
void game_stop(Game *game);

// Plays the effects on by `seconds`, and draws a frame into the game's target. `solid` may be null.
void game_frame(Game *game, double seconds, const Camera *camera, uint32_t background, const Solid *solid,
                Effect *const *effects, size_t effect_count);

// Shows the target in the window.
void game_present(const Game *game);

#endif
