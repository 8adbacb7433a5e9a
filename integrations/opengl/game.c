#include "game.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char SOLID_VERTEX[] =
    "#version 300 es\n"
    "uniform mat4 clip_from_world; uniform vec3 corner, across, along;\n"
    "void main() {\n"
    "    vec3 place = corner + across * float(gl_VertexID % 2) + along * float(gl_VertexID / 2);\n"
    "    gl_Position = clip_from_world * vec4(place, 1.0);\n"
    "}";
static const char SOLID_FRAGMENT[] =
    "#version 300 es\n"
    "uniform highp vec3 light; out highp vec4 color;\n"
    "void main() { color = vec4(light, 1.0); }";
static const char PRESENT_VERTEX[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0.0, 1.0); }";
static const char PRESENT_FRAGMENT[] =
    "#version 300 es\n"
    "precision highp float; uniform highp sampler2D picture; out vec4 color;\n"
    "void main() {\n"
    "    vec3 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;\n"
    "    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;\n"
    "    color = vec4(mix(curved, light * 12.92, lessThan(light, vec3(0.0031308))), 1.0);\n"
    "}";

static float dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static void normalize(float vector[3]) {
    const float length = sqrtf(dot(vector, vector));
    for (int axis = 0; axis < 3; axis++) vector[axis] /= length;
}

static void linear_from_hex(uint32_t hex, float light[3]) {
    for (int channel = 0; channel < 3; channel++) {
        const float value = (float)(hex >> (16 - 8 * channel) & 0xff) / 255.0f;
        light[channel] = value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
    }
}

// A camera with +Y up, under the editor's light.
static View view_of(const Camera *camera, int width, int height) {
    const float *eye = camera->position, *target = camera->target, near_plane = 0.1f, far_plane = 200.0f;
    float back[3] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]}, light[3] = {0.4f, 0.8f, 0.45f};
    float right[3] = {back[2], 0, -back[0]};
    normalize(back);
    normalize(right);
    normalize(light);
    const float up[3] = {back[1] * right[2], back[2] * right[0] - back[0] * right[2], -back[1] * right[0]};
    const float zoom = 1.0f / tanf(camera->field_of_view * 3.14159265f / 360.0f), span = near_plane - far_plane;
    return (View){
        .view_from_world = {right[0], up[0], back[0], 0, right[1], up[1], back[1], 0, right[2], up[2], back[2], 0,
                            -dot(right, eye), -dot(up, eye), -dot(back, eye), 1},
        .clip_from_view = {[0] = zoom * height / width, [5] = zoom, [10] = (far_plane + near_plane) / span, [11] = -1,
                           [14] = 2 * far_plane * near_plane / span},
        .size = {width, height},
        .pixel_scale = 1,
        .perspective = 1,
        .light_direction = {dot(right, light), dot(up, light), dot(back, light)},
        .light_color = {0.85f, 0.85f, 0.85f},
        .ambient = {0.2f, 0.2f, 0.2f},
    };
}

static MotefxViewer viewer_of(const Camera *camera, const View *view) {
    MotefxViewer viewer = {.layers = UINT32_MAX};
    memcpy(viewer.position, camera->position, sizeof viewer.position);
    for (int cell = 0; cell < 16; cell++) {
        for (int term = 0; term < 4; term++) {
            const int column = cell / 4, row = cell % 4;
            viewer.clip_from_world[column][row] +=
                view->clip_from_view[4 * term + row] * view->view_from_world[4 * column + term];
        }
    }
    return viewer;
}

static GLuint attach(GLenum attachment, GLenum format, GLint filter, int width, int height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

// An sRGB target blends in linear light, as the editor does.
static Target target_create(int width, int height) {
    Target target;
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    target.color = attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, GL_LINEAR, width, height);
    target.depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_NEAREST, width, height);
    return target;
}

static void log_glfw(int code, const char *message) { fprintf(stderr, "GLFW error %d: %s\n", code, message); }

bool game_start(Game *game, int width, int height, bool visible) {
    *game = (Game){.width = width, .height = height};
    glfwSetErrorCallback(log_glfw);
    if (!glfwInit()) return false;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    glfwWindowHint(GLFW_VISIBLE, visible);
    game->window = glfwCreateWindow(width, height, "MoteFX", NULL, NULL);
    if (!game->window) return false;
    glfwMakeContextCurrent(game->window);
    glfwSwapInterval(1);
    if (visible) glfwGetFramebufferSize(game->window, &game->width, &game->height);
    game->target = target_create(game->width, game->height);
    game->copy = target_create(game->width, game->height);
    game->solid_program = link_program(SOLID_VERTEX, SOLID_FRAGMENT);
    game->present_program = link_program(PRESENT_VERTEX, PRESENT_FRAGMENT);
    game->renderer = renderer_create();
    return game->solid_program && game->present_program && worked(motefx_pack_create(&game->pack), "starting") &&
           worked(motefx_manager_create(0, &game->manager), "starting") &&
           worked(motefx_draw_create(&game->draw), "starting");
}

void game_stop(Game *game) {
    renderer_free(&game->renderer);
    motefx_draw_free(game->draw);
    motefx_manager_free(game->manager);
    motefx_pack_free(game->pack);
    glfwTerminate();
}

static void draw_solid(GLuint program, const MotefxViewer *viewer, const Solid *solid) {
    float light[3];
    linear_from_hex(solid->color, light);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_world"), 1, GL_FALSE, viewer->clip_from_world[0]);
    glUniform3fv(glGetUniformLocation(program, "corner"), 1, solid->corner);
    glUniform3fv(glGetUniformLocation(program, "across"), 1, solid->across);
    glUniform3fv(glGetUniformLocation(program, "along"), 1, solid->along);
    glUniform3fv(glGetUniformLocation(program, "light"), 1, light);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void game_frame(Game *game, double seconds, const Camera *camera, uint32_t background, const Solid *solid,
                Effect *const *effects, size_t effect_count) {
    const int width = game->width, height = game->height;
    const View view = view_of(camera, width, height);
    const MotefxViewer viewer = viewer_of(camera, &view);
    const float *eye = camera->position, *target = camera->target;
    const MotefxCamera sorting = {
        .position = {eye[0], eye[1], eye[2]},
        .forward = {target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]},
    };
    worked(motefx_manager_update(game->manager, seconds, &viewer, 1), "playing");
    worked(motefx_draw_fill_manager(game->draw, game->manager, viewer.layers, &sorting, sizeof sorting), "playing");

    float light[3];
    linear_from_hex(background, light);
    glBindFramebuffer(GL_FRAMEBUFFER, game->target.framebuffer);
    glViewport(0, 0, width, height);
    glClearColor(light[0], light[1], light[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (solid) draw_solid(game->solid_program, &viewer, solid);

    // Soft particles read the solid scene's depth, and distorting ones its colour.
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, game->copy.framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, game->target.framebuffer);
    renderer_draw(&game->renderer, game->draw, effects, effect_count, &view, game->copy.depth, game->copy.color);
}

void game_present(const Game *game) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(game->present_program);
    glBindTexture(GL_TEXTURE_2D, game->target.color);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glfwSwapBuffers(game->window);
}
