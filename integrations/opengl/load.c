// Loading an effect, and putting each of its layers on the GPU. Nothing here knows what a material's features are.

#include <cjson/cJSON.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "effects.h"

bool worked(MotefxStatus status, const char *subject) {
    if (status != MOTEFX_STATUS_OK) fprintf(stderr, "%s: %s\n", subject, motefx_last_error());
    return status == MOTEFX_STATUS_OK;
}

char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (bytes) *length = fread(bytes, 1, (size_t)size, file);
    else perror(path);
    if (file) fclose(file);
    return bytes;
}

// Reads the file called `name` in the folder that holds `path`.
static char *read_beside(const char *path, const char *name, size_t *length) {
    const char *slash = strrchr(path, '/');
    char joined[4096];
    snprintf(joined, sizeof joined, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, name);
    return read_file(joined, length);
}

// Reads an export, and the images and meshes beside it that no loaded effect holds already.
static MotefxEffect *load_export(MotefxPack *pack, const char *path) {
    MotefxEffect *effect = NULL;
    MotefxLoading *loading = NULL;
    size_t length = 0, missing = 0;
    char *bytes = read_file(path, &length);
    bool ok = bytes && worked(motefx_pack_open(pack, (uint8_t *)bytes, length, &loading, &missing), path);
    free(bytes);
    for (size_t index = 0; ok && index < missing; index++) {
        const char *name = NULL;
        bytes = worked(motefx_loading_path(loading, index, &name), path) ? read_beside(path, name, &length) : NULL;
        ok = bytes && worked(motefx_loading_supply(loading, index, (uint8_t *)bytes, length), path);
        free(bytes);
    }
    if (ok) worked(motefx_loading_finish(loading, &effect), path);
    motefx_loading_free(loading);
    return effect;
}

GLuint link_program(const char *vertex, const char *fragment) {
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *texts[] = {vertex, fragment};
    GLuint program = glCreateProgram();
    GLint ok = GL_TRUE;
    char log[4096] = "";
    for (int index = 0; ok && index < 2; index++) {
        GLuint shader = glCreateShader(stages[index]);
        glShaderSource(shader, 1, &texts[index], NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    if (ok) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &ok);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (ok) return program;
    fprintf(stderr, "a shader does not compile: %s\n", log);
    glDeleteProgram(program);
    return 0;
}

static GLuint program_from_manifest(const char *path, size_t layer) {
    size_t length = 0;
    char *text = read_file(path, &length), *stages[2] = {NULL, NULL};
    cJSON *manifest = cJSON_Parse(text);
    const cJSON *entry = cJSON_GetArrayItem(cJSON_GetObjectItem(manifest, "layers"), (int)layer);
    for (int index = 0; text && index < 2; index++) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(entry, index ? "fragment" : "vertex"));
        if (name) stages[index] = read_beside(path, name, &length);
        else fprintf(stderr, "%s: it has no shader for layer %zu; run motefx shaders again\n", path, layer);
    }
    GLuint program = stages[0] && stages[1] ? link_program(stages[0], stages[1]) : 0;
    free(stages[0]);
    free(stages[1]);
    cJSON_Delete(manifest);
    free(text);
    return program;
}

static GLuint program_from_runtime(const MotefxEffect *effect, size_t layer) {
    MotefxShader shader;
    bool ok = worked(motefx_effect_shader(effect, layer, MOTEFX_LANGUAGE_GLSL, &shader, sizeof shader), "a shader");
    return ok ? link_program(shader.vertex, shader.fragment) : 0;
}

// GLSL ES 3.00 cannot number its own bindings.
static void assign_bindings(GLuint program, size_t texture_count) {
    const char *blocks[] = {[VIEW_BLOCK] = "View", [BATCH_BLOCK] = "Batch"};
    const char *units[] = {"records", "details", "scene_depth", "scene_color"};
    glUseProgram(program);
    for (GLuint block = 0; block < 2; block++) {
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, blocks[block]), block);
    }
    for (GLint unit = 0; unit < FIRST_LAYER_UNIT; unit++) glUniform1i(glGetUniformLocation(program, units[unit]), unit);
    for (GLint index = 0; index < (GLint)texture_count; index++) {
        char name[32];
        snprintf(name, sizeof name, "mfx_texture_%d", index);
        glUniform1i(glGetUniformLocation(program, name), FIRST_LAYER_UNIT + index);
    }
}

static void upload_base_mesh(Layer *layer) {
    const MotefxMaterial *material = &layer->material;
    const GLint floats[] = {3, 3, 2, 4, 1};
    glGenVertexArrays(1, &layer->vertex_array);
    glBindVertexArray(layer->vertex_array);
    glGenBuffers(2, layer->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, layer->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, material->vertex_count * sizeof *material->vertices, material->vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, layer->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, material->index_count * sizeof(uint32_t), material->indices, GL_STATIC_DRAW);
    size_t offset = 0;
    for (GLuint attribute = 0; attribute < 5; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribPointer(attribute, floats[attribute], GL_FLOAT, GL_FALSE, sizeof *material->vertices, (void *)offset);
        offset += floats[attribute] * sizeof(float);
    }
    glBindVertexArray(0);
}

// Fills the array texture that is bound. The runtime cuts the frames, multiplies by alpha and makes the mipmaps.
static bool upload_image(const MotefxEffect *effect, size_t layer, size_t index, const MotefxMaterialTexture *wanted) {
    MotefxTexture file;
    if (!worked(motefx_effect_texture(effect, (size_t)wanted->image, &file, sizeof file), "an image")) return false;
    int width = 0, height = 0;
    uint8_t *rgba = file.bytes ? stbi_load_from_memory(file.bytes, (int)file.byte_count, &width, &height, NULL, 4) : NULL;
    if (!rgba) {
        fprintf(stderr, "image %d: %s\n", wanted->image, file.bytes ? stbi_failure_reason() : "it is not in the export");
        return false;
    }
    GLint most_layers = 0, most_side = 0;
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &most_layers);
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most_side);
    MotefxSheet *sheet = NULL;
    MotefxStatus status = motefx_sheet_create(effect, layer, index, rgba, width, height, most_layers, most_side, &sheet);
    stbi_image_free(rgba);

    GLint format = wanted->content == MOTEFX_CONTENT_DATA ? GL_RGBA8 : GL_SRGB8_ALPHA8;
    MotefxSheetLevel level = {.level_count = 1};
    for (uint32_t mip = 0; status == MOTEFX_STATUS_OK && mip < level.level_count; mip++) {
        status = motefx_sheet_level(sheet, mip, &level, sizeof level);
        const uint32_t *size = level.size;
        glTexImage3D(GL_TEXTURE_2D_ARRAY, mip, format, size[0], size[1], size[2], 0, GL_RGBA, GL_UNSIGNED_BYTE, level.rgba);
    }
    motefx_sheet_free(sheet);
    return worked(status, "an image");
}

static bool upload_texture(const MotefxEffect *effect, size_t layer, size_t index, GLuint texture) {
    MotefxMaterialTexture wanted;
    if (!worked(motefx_effect_material_texture(effect, layer, index, &wanted, sizeof wanted), "a texture")) return false;
    const GLenum target = GL_TEXTURE_2D_ARRAY;
    const GLint filter = wanted.nearest ? GL_NEAREST : GL_LINEAR;
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, wanted.nearest || wanted.table ? filter : GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wanted.repeats[0] ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wanted.repeats[1] ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    if (!wanted.table) return upload_image(effect, layer, index, &wanted);
    glTexImage3D(target, 0, GL_RGBA16F, wanted.table_size[0], wanted.table_size[1], 1, 0, GL_RGBA, GL_FLOAT, wanted.table);
    return true;
}

static bool load_layer(const MotefxEffect *effect, size_t index, const char *manifest, Layer *layer) {
    if (!worked(motefx_effect_material(effect, index, &layer->material, sizeof layer->material), "a layer")) return false;
    size_t texture_count = layer->material.texture_count;
    if (texture_count > MOST_TEXTURES) {
        fprintf(stderr, "a layer has %zu textures, and the limit is %d\n", texture_count, MOST_TEXTURES);
        return false;
    }
    layer->program = manifest ? program_from_manifest(manifest, index) : program_from_runtime(effect, index);
    if (!layer->program) return false;
    assign_bindings(layer->program, texture_count);
    upload_base_mesh(layer);
    glGenTextures((GLsizei)texture_count, layer->textures);
    bool ok = true;
    for (size_t texture = 0; ok && texture < texture_count; texture++) {
        ok = upload_texture(effect, index, texture, layer->textures[texture]);
    }
    return ok;
}

Effect *effect_load(MotefxPack *pack, const char *path, const char *manifest) {
    MotefxEffect *handle = load_export(pack, path);
    MotefxEffectInfo info;
    bool ok = handle && worked(motefx_effect_info(handle, &info, sizeof info), path);
    Effect *effect = ok ? calloc(1, sizeof(Effect) + info.layer_count * sizeof(Layer)) : NULL;
    if (!effect) {
        motefx_effect_free(handle);
        return NULL;
    }
    effect->handle = handle;
    effect->layer_count = info.layer_count;
    for (size_t index = 0; index < info.layer_count; index++) {
        if (!load_layer(handle, index, manifest, &effect->layers[index])) {
            fprintf(stderr, "%s: it cannot be drawn\n", path);
            effect_free(effect);
            return NULL;
        }
    }
    return effect;
}

void effect_free(Effect *effect) {
    if (!effect) return;
    for (Layer *layer = effect->layers; layer < effect->layers + effect->layer_count; layer++) {
        glDeleteProgram(layer->program);
        glDeleteVertexArrays(1, &layer->vertex_array);
        glDeleteBuffers(2, layer->buffers);
        glDeleteTextures(MOST_TEXTURES, layer->textures);
    }
    motefx_effect_free(effect->handle);
    free(effect);
}
