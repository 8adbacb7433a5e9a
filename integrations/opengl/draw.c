// Drawing a frame: the records are uploaded as they are, and each batch is one instanced call.

#include "effects.h"

// The widest texture that every device allows. A record is two texels.
enum { ROW_TEXELS = 2048, TEXEL_BYTES = 16 };

// The shaders' `Batch` block, up to its extra rows.
typedef struct BatchUniforms {
    uint32_t first_record, first_detail, has_scene_depth, padding;
    MotefxShading shading;
} BatchUniforms;

static const GLenum BLEND_FACTORS[] = {
    [MOTEFX_BLEND_FACTOR_ZERO] = GL_ZERO,
    [MOTEFX_BLEND_FACTOR_ONE] = GL_ONE,
    [MOTEFX_BLEND_FACTOR_SOURCE_COLOR] = GL_SRC_COLOR,
    [MOTEFX_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA] = GL_ONE_MINUS_SRC_ALPHA,
    [MOTEFX_BLEND_FACTOR_ONE_MINUS_SOURCE_COLOR] = GL_ONE_MINUS_SRC_COLOR,
};

static Records records_create(void) {
    Records records = {0, 0};
    glGenTextures(1, &records.texture);
    glBindTexture(GL_TEXTURE_2D, records.texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return records;
}

static void records_upload(Records *records, const void *bytes, size_t count) {
    const GLsizei whole_rows = (GLsizei)(2 * count / ROW_TEXELS), rest = 2 * count % ROW_TEXELS;
    const GLenum format = GL_RGBA_INTEGER, type = GL_UNSIGNED_INT;
    glBindTexture(GL_TEXTURE_2D, records->texture);
    if (whole_rows >= records->rows) {
        records->rows = whole_rows + whole_rows / 4 + 1;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ROW_TEXELS, records->rows, 0, format, type, NULL);
    }
    if (whole_rows > 0) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ROW_TEXELS, whole_rows, format, type, bytes);
    if (rest > 0) {
        const char *last_row = (const char *)bytes + (size_t)whole_rows * ROW_TEXELS * TEXEL_BYTES;
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, whole_rows, rest, 1, format, type, last_row);
    }
}

Renderer renderer_create(void) {
    Renderer renderer = {{0, 0}, records_create(), records_create(), records_create()};
    glGenBuffers(2, renderer.uniforms);
    return renderer;
}

void renderer_free(Renderer *renderer) {
    const GLuint textures[] = {renderer->particles.texture, renderer->details.texture, renderer->strip_points.texture};
    glDeleteTextures(3, textures);
    glDeleteBuffers(2, renderer->uniforms);
}

static void bind_texture(GLenum unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

static void set_block(const Renderer *renderer, GLuint block, const void *bytes, size_t size) {
    glBindBufferBase(GL_UNIFORM_BUFFER, block, renderer->uniforms[block]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

static void draw_batch(const Renderer *renderer, const MotefxBatch *batch, const MotefxExtraRows *extra,
                       const Layer *layer, bool has_scene_depth) {
    const MotefxMaterial *material = &layer->material;
    const size_t extra_bytes = extra->row_count * sizeof(float[4]);
    const BatchUniforms uniforms = {batch->first_record, batch->first_detail, has_scene_depth, 0, batch->shading};
    set_block(renderer, BATCH_BLOCK, NULL, sizeof uniforms + extra_bytes);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof uniforms, &uniforms);
    if (extra_bytes > 0) glBufferSubData(GL_UNIFORM_BUFFER, sizeof uniforms, (GLsizeiptr)extra_bytes, extra->floats);

    const Records *records = material->reads_strip_points ? &renderer->strip_points : &renderer->particles;
    bind_texture(RECORDS_UNIT, GL_TEXTURE_2D, records->texture);
    for (GLenum index = 0; index < material->texture_count; index++) {
        bind_texture(FIRST_LAYER_UNIT + index, GL_TEXTURE_2D_ARRAY, layer->textures[index]);
    }
    glBlendFuncSeparate(BLEND_FACTORS[material->color_source], BLEND_FACTORS[material->color_destination],
                        BLEND_FACTORS[material->alpha_source], BLEND_FACTORS[material->alpha_destination]);
    glBlendEquationSeparate(material->subtracts ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD, GL_FUNC_ADD);
    glDepthFunc(material->tests_depth ? GL_LEQUAL : GL_ALWAYS);
    glDepthMask(material->writes_depth);
    (material->culls_back_faces ? glEnable : glDisable)(GL_CULL_FACE);
    glUseProgram(layer->program);
    glBindVertexArray(layer->vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)material->index_count, GL_UNSIGNED_INT, NULL, batch->record_count);
}

static const Layer *layer_of(const MotefxBatch *batch, Effect *const *effects, size_t effect_count) {
    for (size_t index = 0; index < effect_count; index++) {
        if (effects[index] && effects[index]->handle == batch->effect) return &effects[index]->layers[batch->layer];
    }
    return NULL;
}

void renderer_draw(Renderer *renderer, const MotefxDraw *draw, Effect *const *effects, size_t effect_count,
                   const View *view, GLuint scene_depth, GLuint scene_color) {
    MotefxRecords records;
    if (!worked(motefx_draw_records(draw, &records, sizeof records), "drawing")) return;
    records_upload(&renderer->particles, records.particles, records.particle_count);
    records_upload(&renderer->details, records.details, records.detail_count);
    records_upload(&renderer->strip_points, records.strip_points, records.strip_point_count);
    bind_texture(DETAILS_UNIT, GL_TEXTURE_2D, renderer->details.texture);
    bind_texture(SCENE_DEPTH_UNIT, GL_TEXTURE_2D, scene_depth);
    bind_texture(SCENE_COLOR_UNIT, GL_TEXTURE_2D, scene_color);
    set_block(renderer, VIEW_BLOCK, view, sizeof *view);
    glEnable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);

    // Layers that distort go first. The copy of the scene holds no particles, so they would otherwise hide those.
    for (int distorts = scene_color != 0; distorts >= 0; distorts--) {
        for (size_t index = 0; index < records.batch_count; index++) {
            MotefxBatch batch;
            MotefxExtraRows extra;
            if (!worked(motefx_draw_batch(draw, index, &batch, sizeof batch), "drawing")) continue;
            const Layer *layer = layer_of(&batch, effects, effect_count);
            if (!layer || layer->material.reads_scene_color != distorts) continue;
            if (!worked(motefx_draw_extra_rows(draw, index, &extra, sizeof extra), "drawing")) continue;
            draw_batch(renderer, &batch, &extra, layer, scene_depth);
        }
    }
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    glBlendEquation(GL_FUNC_ADD);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
}
