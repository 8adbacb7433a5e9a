// Draws MoteFX effects with OpenGL ES 3.0. With load.c and draw.c, this is the whole integration.

#ifndef EFFECTS_H
#define EFFECTS_H

#include <GLES3/gl3.h>

#include "motefx.h"

// Whether a call worked. If it did not, the reason goes to the log.
bool worked(MotefxStatus status, const char *subject);

// Compiles and links a program. If that fails, the reason goes to the log and the result is 0.
GLuint link_program(const char *vertex, const char *fragment);

// The bytes of a file with a zero after them, for the caller to free, or null.
char *read_file(const char *path, size_t *length);

// OpenGL ES gives each stage 16 texture units, and the records and the scene take four.
enum { FIRST_LAYER_UNIT = 4, MOST_TEXTURES = 12 };
enum { RECORDS_UNIT, DETAILS_UNIT, SCENE_DEPTH_UNIT, SCENE_COLOR_UNIT };
enum { VIEW_BLOCK, BATCH_BLOCK };

// What one layer needs on the GPU.
typedef struct Layer {
    MotefxMaterial material;
    GLuint program, vertex_array, buffers[2], textures[MOST_TEXTURES];
} Layer;

// An effect that is ready to play and to draw.
typedef struct Effect {
    MotefxEffect *handle;
    size_t layer_count;
    Layer layers[];
} Effect;

// Loads an export, and compiles and uploads all that it needs. The shaders are those of `manifest`, which
// `motefx shaders --language glsl` wrote, or if that is null the runtime's own. A bad file is logged and gives null.
Effect *effect_load(MotefxPack *pack, const char *path, const char *manifest);
void effect_free(Effect *effect);

// The shaders' `View` block, as docs/shaders.md lays it out.
typedef struct View {
    float view_from_world[16], clip_from_view[16];
    float size[2], pixel_scale, perspective;
    float light_direction[4], light_color[4], ambient[4];
} View;

// Records as an RGBA32UI texture, which grows as needed.
typedef struct Records {
    GLuint texture;
    GLsizei rows;
} Records;

typedef struct Renderer {
    GLuint uniforms[2];
    Records particles, details, strip_points;
} Renderer;

Renderer renderer_create(void);
void renderer_free(Renderer *renderer);

// Draws filled draw data into the framebuffer that is bound, which must be sRGB or float. A float one is not
// held at 0 where a layer subtracts. `effects` holds every effect
// that is in the data. The last two are copies of the scene's depth and colour, or 0.
void renderer_draw(Renderer *renderer, const MotefxDraw *draw, Effect *const *effects, size_t effect_count,
                   const View *view, GLuint scene_depth, GLuint scene_color);

#endif
