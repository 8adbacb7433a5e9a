// The MoteFX runtime. Generated from the Rust source: run scripts/generate to rewrite it.
//
// - A function that can fail returns a status. motefx_last_error() then says why, and nothing has been changed
//   unless the function says so.
// - A null pointer is an error, except to the functions that free and for an array of no items. Any other pointer
//   must be what its type says: a handle that has not been freed, or as much memory as its count or size.
// - Pass `sizeof` your struct as `size`. Later versions add fields only at the end, and accept the earlier sizes.
// - Texts are UTF-8 and end with a zero. What an effect hands out lasts as long as the effect does.
// - Any number of threads can share an effect. An instance, or draw data, belongs to one thread at a time.

#ifndef MOTEFX_H
#define MOTEFX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For `motefx_effect_shader`.
#define MOTEFX_LANGUAGE_GLSL 0
#define MOTEFX_LANGUAGE_WGSL 1
#define MOTEFX_LANGUAGE_HLSL 2
#define MOTEFX_LANGUAGE_GODOT 3

// The numbers of a layer's material as they are now. Lengths are in the world's units. It fills a whole number of
// rows of four floats, which MoteFX's shaders read as they are.
typedef struct MotefxShading {
  // Multiplies the light.
  float intensity;
  // The distance in front of solid things over which it fades, or 0.
  float soft_distance;
  // The distance from the camera within which it fades, or 0.
  float near_fade;
  // How much the scene's light shades it, from 0 to 1.
  float lighting;
  // How far it shifts what is behind it.
  float distortion;
  // How much the mask acts, from 0 to 1.
  float mask_strength;
  // The range of alpha over which erosion fades.
  float erosion_softness;
  // A billboard's height is `size * scale[1] / aspect`, and its width `size * scale[0]`.
  float aspect;
  // Seconds of velocity added to a billboard's height, or that a line reaches behind its particle.
  float stretch;
  // Added to the texture's coordinates after tiling.
  float texture_offset[2];
  // Added to the mask's coordinates after tiling.
  float mask_offset[2];
  // The unit normal of a strip that does not turn to the camera.
  float normal[3];
  // Multiplies the texture's coordinates.
  float tiling[2];
  // Multiplies the mask's coordinates.
  float mask_tiling[2];
  // The place on a billboard or a twisting ribbon that sits on the particle, in widths and heights from its middle.
  float pivot[2];
  // The least and the most pixels of a sprite whose size is in metres, or shares of the view's height of a billboard.
  float pixels[2];
  // How many frames the flipbook plays, or 1.
  float frames;
  // The frame that the last one blends into.
  float frame_after_last;
  // Multiplies the warp's coordinates.
  float warp_tiling[2];
  // Added to the warp's coordinates after tiling.
  float warp_offset[2];
  // The furthest that the warp moves the texture, in its widths and heights.
  float warp_strength;
  // At 1 a particle's `random` over 65535 is added to the texture's U, and at -1 to its V. It is otherwise 0.
  float particle_scroll;
} MotefxShading;

// Samples in each row of a layer's ramps.
#define MOTEFX_RAMP_WIDTH 256

// A flag of a play: it uses the `seed` that is given. Otherwise each play gets another.
#define MOTEFX_PLAY_SEEDED 1

// A flag of a play: its time stands still.
#define MOTEFX_PLAY_PAUSED 2

// A flag of a play: it stays once it has finished, to be restarted or scrubbed, until the game removes it.
#define MOTEFX_PLAY_KEEP 4

// Everything below a plane whose normal is the collider's +Y. Its size is not read.
#define MOTEFX_COLLIDER_PLANE 0

// A ball whose radius is `size[0]`.
#define MOTEFX_COLLIDER_SPHERE 1

// A capsule along Y whose radius is `size[0]` and whose full height, ends included, is `size[1]`.
#define MOTEFX_COLLIDER_CAPSULE 2

// A box whose full extent along each axis is `size`.
#define MOTEFX_COLLIDER_BOX 3

// A collider's flag: it has jumped to its place, and so hits nothing on the way.
#define MOTEFX_COLLIDER_TELEPORTED 1

// How a call went. Later versions may add failures.
enum MotefxStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  MOTEFX_STATUS_OK = 0,
  // A pointer was null.
  MOTEFX_STATUS_NULL_POINTER = 1,
  // An argument was out of range, or named something that is not there.
  MOTEFX_STATUS_BAD_ARGUMENT = 2,
  // The bytes are not an effect that can be played.
  MOTEFX_STATUS_BAD_EFFECT = 3,
  // There was not enough memory.
  MOTEFX_STATUS_OUT_OF_MEMORY = 4,
  // A fault in the library. Free the handles that the call was given.
  MOTEFX_STATUS_INTERNAL = 5,
  // A seek, a prewarm or a long advance would take too long. The instance plays on from that time, with what was born
  // before it left out.
  MOTEFX_STATUS_SEEK_TOO_LONG = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxStatus MotefxStatus;
#else
typedef int32_t MotefxStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How colour combines with what is behind it, in linear light. Later versions may add more.
enum MotefxBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // colour * alpha + behind * (1 - alpha)
  MOTEFX_BLEND_ALPHA = 0,
  // colour * alpha + behind
  MOTEFX_BLEND_ADDITIVE = 1,
  // As alpha, but the texture's colour is already multiplied by its own alpha.
  MOTEFX_BLEND_PREMULTIPLIED = 2,
  // behind * (colour * alpha + 1 - alpha)
  MOTEFX_BLEND_MULTIPLY = 3,
  // behind - colour * alpha, held at 0
  MOTEFX_BLEND_SUBTRACT = 4,
  // colour * alpha + behind * (1 - colour * alpha)
  MOTEFX_BLEND_SCREEN = 5,
  // colour, whatever its alpha
  MOTEFX_BLEND_OPAQUE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxBlend MotefxBlend;
#else
typedef int32_t MotefxBlend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What each record of a layer becomes: one for each way to place vertices. Later versions may add more.
enum MotefxShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One pixel.
  MOTEFX_SHAPE_POINT = 0,
  // A square on the screen, whose size is in pixels.
  MOTEFX_SHAPE_SPRITE_IN_PIXELS = 1,
  // A square on the screen, whose size is in metres and is held to the layer's range of pixels.
  MOTEFX_SHAPE_SPRITE_IN_METRES = 2,
  // A quad that is parallel to the screen.
  MOTEFX_SHAPE_FACING_CAMERA = 3,
  // A quad whose top points along the detail's velocity, and that turns about it to the camera.
  MOTEFX_SHAPE_ALONG_VELOCITY = 4,
  // A quad whose top points along the detail's axis, and that turns about it to the camera.
  MOTEFX_SHAPE_ALONG_AXIS = 5,
  // A quad in the plane that the detail's quaternion gives.
  MOTEFX_SHAPE_IN_PLANE = 6,
  // A line one pixel wide, from the particle back along its velocity, where its alpha reaches 0.
  MOTEFX_SHAPE_LINE = 7,
  // A band through strip points that turns to the camera.
  MOTEFX_SHAPE_STRIP = 8,
  // A band through strip points that lies across the batch's normal.
  MOTEFX_SHAPE_FLAT_STRIP = 9,
  // The layer's mesh.
  MOTEFX_SHAPE_MESH = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxShape MotefxShape;
#else
typedef int32_t MotefxShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What can happen to a particle. Later versions may add more.
enum MotefxEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It died of age, on a collider or in a kill volume.
  MOTEFX_EVENT_KIND_DEATH = 0,
  // It hit a collider.
  MOTEFX_EVENT_KIND_COLLISION = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxEventKind MotefxEventKind;
#else
typedef int32_t MotefxEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What can happen in an update. Later versions may add more.
enum MotefxManagerEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The effect is over. Unless it is kept, its handle now names nothing.
  MOTEFX_MANAGER_EVENT_KIND_FINISHED = 0,
  // One of its particles died or collided.
  MOTEFX_MANAGER_EVENT_KIND_PARTICLE = 1,
  // Its prewarm or its seek would have taken too long, so it plays on with what was born before left out.
  MOTEFX_MANAGER_EVENT_KIND_REFUSED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxManagerEventKind MotefxManagerEventKind;
#else
typedef int32_t MotefxManagerEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a colour or an alpha is multiplied by before the source and the destination are combined.
enum MotefxBlendFactor
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // 0.
  MOTEFX_BLEND_FACTOR_ZERO = 0,
  // 1.
  MOTEFX_BLEND_FACTOR_ONE = 1,
  // The colour that the shader wrote.
  MOTEFX_BLEND_FACTOR_SOURCE_COLOR = 2,
  // 1 minus the alpha that the shader wrote.
  MOTEFX_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA = 3,
  // 1 minus the colour that the shader wrote.
  MOTEFX_BLEND_FACTOR_ONE_MINUS_SOURCE_COLOR = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxBlendFactor MotefxBlendFactor;
#else
typedef int32_t MotefxBlendFactor;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an image's numbers mean.
enum MotefxContent
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // sRGB colour with straight alpha.
  MOTEFX_CONTENT_STRAIGHT = 0,
  // sRGB colour that is said to be multiplied by alpha.
  MOTEFX_CONTENT_PREMULTIPLIED = 1,
  // Numbers that are not colours.
  MOTEFX_CONTENT_DATA = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotefxContent MotefxContent;
#else
typedef int32_t MotefxContent;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What there is to draw. Keep one and refill it each frame. What it hands out lasts until it is next filled or freed.
typedef struct MotefxDraw MotefxDraw;

// An effect that is ready to play. Any number of instances can share it.
typedef struct MotefxEffect MotefxEffect;

// One playing copy of an effect. It shows nothing until it is first advanced, so it can be placed before it fills in.
typedef struct MotefxInstance MotefxInstance;

// An effect that is waiting for the files that it names. It belongs to one thread at a time.
typedef struct MotefxLoading MotefxLoading;

// Plays any number of effects, with pooling, culling and one draw list. It belongs to one thread at a time.
typedef struct MotefxManager MotefxManager;

// Lets the effects that are loaded through it share their images and meshes. Any number of threads can use it.
typedef struct MotefxPack MotefxPack;

// The mipmaps of a 2D array texture, with a layer for each frame. Free it once they are uploaded.
typedef struct MotefxSheet MotefxSheet;

// A cue that has come.
typedef struct MotefxCue {
  // The play that it belongs to, or 0 for an instance's.
  uint64_t handle;
  // When it came, in seconds since the effect began.
  double time;
  // What the file calls it. It lasts as long as the effect, and is empty if the manager has unloaded that since.
  const char *name;
  // Its place among the effect's cue names.
  size_t index;
} MotefxCue;

// The camera that draw data is sorted and turned for, in right-handed axes. Compact records need only the first two.
typedef struct MotefxCamera {
  // Its place in the world.
  float position[3];
  // The direction that it looks in.
  float forward[3];
  // Roughly toward the top of the picture.
  float up[3];
  // The vertical angle of view in degrees, or 0 for a parallel view.
  float field_of_view;
  // How much of the world a parallel view shows, from bottom to top.
  float height_metres;
  // The picture's height, for points, lines and sprites that are measured in pixels.
  uint32_t height_pixels;
} MotefxCamera;

// One particle, as every type but strips draws it.
typedef struct MotefxParticle {
  // Where it is.
  float position[3];
  // Its full width in metres, or in pixels for a sprite that is sized so.
  float size;
  // sRGB with straight alpha, where 65535 is 1. Decode it to linear light before blending.
  uint16_t color[4];
  // Its angle, anticlockwise from the front, where 65536 is a turn. A mesh has it in its detail instead.
  uint16_t rotation;
  // How much of its life has passed, where 65535 is all.
  uint16_t life;
  // Its place in the flipbook, where 65536 is the number of frames. The fraction of a frame is for blending.
  uint16_t frame;
  // A random number that it keeps. Its low and high bytes, over 256, offset the mask along U and V.
  uint16_t random;
} MotefxParticle;

// More about a particle, for the batches that need it. Without one, the scale is 1.
//
// Custom data, a region of the texture, a twist or a ring gives each record more details after this one. Those are
// rows of four floats, whose meanings are in docs/shaders.md.
typedef struct MotefxDetail {
  // For a line, or a billboard that faces along its velocity: that velocity. For a billboard on an axis: the unit
  // axis. For a mesh, or a billboard in a plane: the quaternion (x, y, z, w) that turns its own axes into the
  // world's, where a billboard lies in its own XY and faces +Z. For a strip point: its colour before the tint.
  float orientation[4];
  // Multiplies the size along its own X, Y and Z. For a strip point, the first is its place along its strip.
  float scale[3];
  // Its age in seconds.
  float age;
} MotefxDetail;

// One point of a trail, ribbon or beam. It joins the next unless it is the last of its strip.
typedef struct MotefxStripPoint {
  // Where the middle of the strip is. Neighbouring points may coincide.
  float position[3];
  // The full width there.
  float width;
  // As a particle's `color`.
  uint16_t color[4];
  // The texture's U there. V runs from 0 to 1 across the strip.
  float u;
  // As a particle's `life`.
  uint16_t life;
  // The flipbook's frame, as a whole number.
  uint8_t frame;
  // MOTEFX_STRIP_FIRST and MOTEFX_STRIP_LAST.
  uint8_t ends;
} MotefxStripPoint;
// Set in `ends` where a strip begins.
#define MOTEFX_STRIP_FIRST 1
// Set in `ends` where a strip ends.
#define MOTEFX_STRIP_LAST 2

// The compact records of every batch, in world space. They can be copied to a GPU as they are.
typedef struct MotefxRecords {
  // Of every shape but strips.
  const struct MotefxParticle *particles;
  // The length of `particles`.
  size_t particle_count;
  // Of the batches that have them.
  const struct MotefxDetail *details;
  // The length of `details`.
  size_t detail_count;
  // Of trails, ribbons and beams.
  const struct MotefxStripPoint *strip_points;
  // The length of `strip_points`.
  size_t strip_point_count;
  // For `motefx_draw_batch`.
  size_t batch_count;
} MotefxRecords;

// Records that one call can draw.
typedef struct MotefxBatch {
  // The effect that they are of: the handle that loading it gave.
  const struct MotefxEffect *effect;
  // For `motefx_effect_layer`.
  size_t layer;
  // Where they begin: among the strip points for a strip, and otherwise among the particles.
  uint32_t first_record;
  // How many there are.
  uint32_t record_count;
  // Where their details begin, if `has_details`.
  uint32_t first_detail;
  // Whether the records have details. Each has its material's `details_per_record`, side by side.
  bool has_details;
  // Their layer's values as they are now. It stays last, since it is how this struct grows.
  MotefxShading shading;
} MotefxBatch;

// The values of a layered material that follow a batch's `shading` in its shader's uniform.
typedef struct MotefxExtraRows {
  // Four floats for each row, or null.
  const float *floats;
  // How many rows there are. A plain material has none.
  size_t row_count;
} MotefxExtraRows;

// A point light, in world space.
typedef struct MotefxLight {
  // Where it is.
  float position[3];
  // The distance at which its light ends.
  float range;
  // Its colour in linear light, from 0 to 1.
  float color[3];
  // Multiplies the colour, to give the light on a white surface one metre away. It falls with the square of the
  // distance, and fades to nothing at the range.
  float intensity;
} MotefxLight;

// The lights that are on, in world space.
typedef struct MotefxLights {
  // From the most important to the camera to the least. An engine with room for only some takes the first.
  const struct MotefxLight *lights;
  // The length of `lights`.
  size_t light_count;
} MotefxLights;

// A corner of a triangle.
typedef struct MotefxVertex {
  // Where it is in the world.
  float position[3];
  // Its place in the whole texture, from the top left, with tiling, scrolling and the flipbook's cell applied.
  float uv[2];
  // Linear light, which passes 1 where the intensity does, and straight alpha. It multiplies the texture.
  float color[4];
} MotefxVertex;

// Plain triangles, in world space.
typedef struct MotefxTriangles {
  // Of every call.
  const struct MotefxVertex *vertices;
  // The length of `vertices`.
  size_t vertex_count;
  // Three places in `vertices` for each triangle.
  const uint32_t *indices;
  // The length of `indices`.
  size_t index_count;
  // For `motefx_draw_call`.
  size_t call_count;
} MotefxTriangles;

// The render state that a layer, or a call of plain triangles, needs. It never grows; the structs that hold it do.
typedef struct MotefxRenderState {
  // For `motefx_effect_texture`, or -1 for plain white.
  int32_t texture;
  // How it combines with what is behind it.
  MotefxBlend blend;
  // Higher orders draw later. Every list is already sorted by it.
  float order;
  // Whether the texture is enlarged as sharp squares, and not smoothly.
  bool nearest;
  // Whether the texture repeats along U and V. Otherwise it is clamped.
  bool repeats[2];
  // Whether it writes depth and leaves out faces that wind clockwise. Otherwise it does neither.
  bool solid;
} MotefxRenderState;

// Plain triangles that share their render state.
typedef struct MotefxDrawCall {
  // The effect that they and their texture are of: the handle that loading it gave.
  const struct MotefxEffect *effect;
  // For `motefx_effect_layer`.
  size_t layer;
  // Where their indices begin.
  uint32_t first_index;
  // How many indices there are.
  uint32_t index_count;
  // Their texture and blend.
  struct MotefxRenderState state;
} MotefxDrawCall;

// What an effect is, and how many of each thing it has.
typedef struct MotefxEffectInfo {
  // One cycle, in seconds.
  double duration;
  // What it is called.
  const char *name;
  // The most particles that an instance can hold.
  size_t capacity;
  // For `motefx_effect_emitter_name`.
  size_t emitter_count;
  // For `motefx_effect_parameter`.
  size_t parameter_count;
  // For `motefx_effect_texture`.
  size_t texture_count;
  // For `motefx_effect_layer`.
  size_t layer_count;
  // For `motefx_effect_warning`.
  size_t warning_count;
  // Whether it emits until it is stopped.
  bool looping;
} MotefxEffectInfo;

// A value that a game can set.
typedef struct MotefxParameter {
  // The name to set it by.
  const char *name;
  // 1 for a number, 3 for a vector, and 4 for a colour.
  size_t component_count;
  // Its value until it is set.
  float initial[4];
  // The least and the most that a number is held to, and otherwise zeros.
  float range[2];
} MotefxParameter;

// An image for the host to decode. Either `bytes` or `path` is null.
typedef struct MotefxTexture {
  // An embedded PNG, JPEG or TGA file.
  const uint8_t *bytes;
  // The length of `bytes`.
  size_t byte_count;
  // A path relative to the effect's file, or "builtin:NAME" in a file that was saved and not exported.
  const char *path;
} MotefxTexture;

// An emitter's particles, or their trails.
typedef struct MotefxLayer {
  // The emitter's place in the effect's list.
  size_t emitter;
  // What each record becomes.
  MotefxShape shape;
  // Its texture and blend. In a flipbook, it is each frame that repeats.
  struct MotefxRenderState state;
  // The place on a quad that sits on the particle, in widths to the right and heights up from its middle.
  float pivot[2];
  // The least and the most pixels of a sprite whose size is in metres.
  float pixels[2];
  // Multiplies the texture's coordinates.
  float tiling[2];
  // The flipbook's columns and rows, which are 1 without one.
  uint32_t grid[2];
  // How many of its cells are used, row by row from the top left.
  uint32_t frame_count;
  // The texture whose red times alpha multiplies alpha, or -1. It always repeats.
  int32_t mask;
  // Multiplies the mask's coordinates.
  float mask_tiling[2];
  // Four rows of MOTEFX_RAMP_WIDTH times four numbers, or null if it is neither gradient-mapped nor eroded. Two rows
  // hold the ends of the gradient map's random range (sRGB and alpha, by brightness), and two hold those of the
  // erosion threshold (the first number of each four, by life).
  const float *ramps;
  // The mesh's positions, three numbers each, or null.
  const float *mesh_positions;
  // Its normals, three numbers each.
  const float *mesh_normals;
  // Its texture coordinates, two numbers each.
  const float *mesh_uvs;
  // How many there are of each of those.
  size_t mesh_vertex_count;
  // Three vertex numbers for each of its triangles.
  const uint32_t *mesh_indices;
  // The length of `mesh_indices`.
  size_t mesh_index_count;
  // Whether each frame fades into the next.
  bool blends_frames;
  // Whether the last frame fades into the first, rather than holding.
  bool frames_loop;
  // Whether the texture is recoloured by its brightness.
  bool gradient_mapped;
  // Whether the texture is eaten away as particles age.
  bool eroded;
  // Whether it shifts what is behind it, and draws no colour.
  bool distorts;
  // The mesh's colours, four numbers each (linear light and straight alpha), or null if it is white.
  const float *mesh_colors;
} MotefxLayer;

// How an instance stands now.
typedef struct MotefxInstanceInfo {
  // Seconds since the effect began.
  double time;
  // Events of the last advance that did not fit.
  uint64_t missed_events;
  // Particles that are alive.
  size_t live;
  // Events of the last advance, for `motefx_instance_event`.
  size_t event_count;
  // Whether nothing is left to draw and nothing more will be born. A looping effect must be stopped first.
  bool finished;
} MotefxInstanceInfo;

// A box along the world's axes.
typedef struct MotefxBounds {
  // Its least corner.
  float min[3];
  // Its greatest corner.
  float max[3];
  // Whether there is nothing to draw, and both corners are zero.
  bool empty;
} MotefxBounds;

// Something that happened to a particle.
typedef struct MotefxEvent {
  // The particle's id.
  uint64_t id;
  // The emitter's place in the effect's list.
  size_t emitter;
  // What happened.
  MotefxEventKind kind;
  // Where, in the world.
  float position[3];
  // The particle's velocity: after a bounce, and otherwise as it arrived.
  float velocity[3];
  // The unit normal of the surface at a collision, and otherwise zero.
  float normal[3];
} MotefxEvent;

// Where an effect is in the game's world. It never grows, so it is passed without a size.
typedef struct MotefxTransform {
  // Its origin.
  float position[3];
  // A quaternion: x, y, z, w. It need not be of unit length.
  float rotation[4];
  // Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000.
  float scale;
} MotefxTransform;

// How to play an effect. Start from `motefx_play_default`.
typedef struct MotefxPlay {
  // Where it starts.
  struct MotefxTransform transform;
  // Any of the `MOTEFX_PLAY_` flags.
  uint32_t flags;
  // Its seed, with `MOTEFX_PLAY_SEEDED`.
  uint32_t seed;
  // How fast its time runs, from 0 to 1,000.
  float speed;
  // A bit for each layer of the game's that it is on.
  uint32_t layers;
  // Over the particle budget, the effects of the lowest priority are thinned first.
  int32_t priority;
  // It is culled while its origin is further than this from every viewer.
  float max_distance;
} MotefxPlay;

// A camera that effects are culled for. It never grows, so it is passed without a size.
typedef struct MotefxViewer {
  // Its projection times its view, column by column.
  float clip_from_world[4][4];
  // Its place in the world.
  float position[3];
  // It sees the effects that share a bit with this.
  uint32_t layers;
} MotefxViewer;

// How a manager stands now.
typedef struct MotefxManagerInfo {
  // Effects that have not ended.
  size_t playing;
  // Those of them that are simulated and drawn.
  size_t shown;
  // Events of the last update, for `motefx_manager_event`.
  size_t event_count;
} MotefxManagerInfo;

// Something that happened to an effect.
typedef struct MotefxManagerEvent {
  // The play that it happened to.
  uint64_t handle;
  // What happened.
  MotefxManagerEventKind kind;
  // What happened to the particle, or else zeros. It stays last, since it is how this struct grows.
  struct MotefxEvent particle;
} MotefxManagerEvent;

// A layer's shader in one language. No name from the effect's file is in it.
typedef struct MotefxShader {
  // The functions of the vertex stage, to put between a host's own bindings and its own entry point.
  const char *vertex_functions;
  // Those of the fragment stage.
  const char *fragment_functions;
  // A vertex shader that compiles as it is.
  const char *vertex;
  // A fragment shader likewise. It is the same text in a language that has one file for both.
  const char *fragment;
} MotefxShader;

// A vertex of a layer's base mesh. Give each field to the vertex shader as an attribute.
typedef struct MotefxBaseVertex {
  // Where it is, for a particle of size 1.
  float position[3];
  // Its normal.
  float normal[3];
  // Its texture coordinates.
  float uv[2];
  // Linear light and straight alpha, which multiply the particle's.
  float color[4];
  // 1 if it is left out of mirrored particles, -1 if it is only for those, and otherwise 0. It is doubled on a face
  // that is turned inside out.
  float handedness;
} MotefxBaseVertex;

// What to draw once for each record of a layer, and with what state.
typedef struct MotefxMaterial {
  // The base mesh: a quad, or the layer's mesh with its faces in the order that they must be drawn in.
  const struct MotefxBaseVertex *vertices;
  // The length of `vertices`.
  size_t vertex_count;
  // Three places in `vertices` for each triangle.
  const uint32_t *indices;
  // The length of `indices`.
  size_t index_count;
  // For `motefx_effect_material_texture`.
  size_t texture_count;
  // Multiplies the colour that the shader writes.
  MotefxBlendFactor color_source;
  // Multiplies the colour that is there already, which is then added.
  MotefxBlendFactor color_destination;
  // Multiplies the alpha that the shader writes.
  MotefxBlendFactor alpha_source;
  // Multiplies the alpha that is there already.
  MotefxBlendFactor alpha_destination;
  // Whether it writes depth.
  bool writes_depth;
  // Whether faces that wind clockwise are left out.
  bool culls_back_faces;
  // Whether its records are strip points, and not particles.
  bool reads_strip_points;
  // Whether it reads the scene's depth, if it is given that.
  bool reads_scene_depth;
  // Whether it needs a copy of the scene's colour. Leave it out where there is none.
  bool reads_scene_color;
  // Whether it is tested against depth.
  bool tests_depth;
  // Whether the shader's colour is taken from the one that is there, and not added to it. A float target must then be
  // held at 0. Alphas are always added.
  bool subtracts;
  // How many rows of four floats its shader's `shading` has: a batch's own, and then `motefx_draw_extra_rows`.
  uint32_t shading_rows;
  // How many details each record has. MoteFX's shaders know this by themselves.
  uint8_t details_per_record;
} MotefxMaterial;

// A 2D array texture that a layer's shader reads. It holds either a table or an image.
typedef struct MotefxMaterialTexture {
  // Rows of RGBA, or null. Store them as one layer of 16-bit floats, with no mipmaps.
  const float *table;
  // The table's width and height.
  uint32_t table_size[2];
  // For `motefx_effect_texture`, or -1 for a table. Decode it, and give its pixels to `motefx_sheet_create`.
  int32_t image;
  // What the image's numbers mean. Store colour in an sRGB format, and data in a plain one.
  MotefxContent content;
  // Its columns and rows of frames.
  uint32_t grid[2];
  // How many of the cells are used.
  uint32_t frame_count;
  // Whether it is read as sharp squares with no mipmaps, and not smoothly.
  bool nearest;
  // Whether it repeats along U and V. Otherwise it is clamped.
  bool repeats[2];
} MotefxMaterialTexture;

// How one of a manager's effects stands now. It is all zeros once the effect has ended.
typedef struct MotefxPlayingInfo {
  // Seconds since it began, whether or not it has been in view.
  double time;
  // Its particles that are alive, while it is shown.
  size_t live;
  // The seed that it was given.
  uint32_t seed;
  // Whether the handle still names it.
  bool exists;
  // Whether it is simulated and drawn.
  bool shown;
  // Whether it is over, and has been kept.
  bool finished;
} MotefxPlayingInfo;

// A place to emit from, in the effect's own space, for emitters that have `launch.points`. It never grows.
typedef struct MotefxPoint {
  // Where particles are born.
  float position[3];
  // The way that they leave, at any length. Zero stands for +Y.
  float normal[3];
  // How fast it moves within the effect, in metres a second.
  float velocity[3];
  // Its sRGB colour with straight alpha, from 0 to 1.
  float color[4];
} MotefxPoint;

// One mipmap of a sheet.
typedef struct MotefxSheetLevel {
  // Rows of 8-bit RGBA from the top, one layer after another. Colour is multiplied by alpha.
  const uint8_t *rgba;
  // The width and height of a frame, and the number of layers.
  uint32_t size[3];
  // How many levels the sheet has. It is 1 for a texture that is read as sharp squares.
  uint32_t level_count;
} MotefxSheetLevel;

// Something in the game's world that particles hit, if their emitter has a `game_colliders` module. It never grows.
typedef struct MotefxCollider {
  // The game's own name for it. One that comes again with the same id has moved, and hits at that speed.
  uint64_t id;
  // `MOTEFX_COLLIDER_PLANE`, `_SPHERE`, `_CAPSULE` or `_BOX`.
  uint32_t shape;
  // 0 or `MOTEFX_COLLIDER_TELEPORTED`.
  uint32_t flags;
  // Its centre, or a point on the plane.
  float position[3];
  // A quaternion: x, y, z, w. It need not be of unit length.
  float rotation[4];
  // Its shape says what these mean.
  float size[3];
} MotefxCollider;

// Where particles are born, in the game's world. It never grows.
typedef struct MotefxEmitFrom {
  // It takes the place of the effect's origin.
  float position[3];
  // It takes the place of the effect's rotation. A quaternion: x, y, z, w.
  float rotation[4];
  // It is added to each particle's own, in metres a second.
  float velocity[3];
} MotefxEmitFrom;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *motefx_version(void);

// How many names an effect's cues have.
MotefxStatus motefx_effect_cue_name_count(const struct MotefxEffect *effect, size_t *out);

// One of the names that an effect's cues have. Each name is listed once.
MotefxStatus motefx_effect_cue_name(const struct MotefxEffect *effect, size_t index, const char **out);

// How many cues the last advance played through, up to 4,096.
MotefxStatus motefx_instance_cue_count(const struct MotefxInstance *instance, size_t *out);

// A cue that the last advance played through. They are in order of time, and each comes once. A seek has none.
MotefxStatus motefx_instance_cue(const struct MotefxInstance *instance,
                                 size_t index,
                                 struct MotefxCue *out,
                                 size_t size);

// How many cues the last update played through.
MotefxStatus motefx_manager_cue_count(const struct MotefxManager *manager, size_t *out);

// A cue that the last update played through. Those of culled effects come too.
MotefxStatus motefx_manager_cue(const struct MotefxManager *manager, size_t index, struct MotefxCue *out, size_t size);

// Makes empty draw data.
MotefxStatus motefx_draw_create(struct MotefxDraw **out);

// Frees draw data.
void motefx_draw_free(struct MotefxDraw *draw);

// Replaces its contents with these instances as they are now. Those of one effect share batches and are sorted
// together. `size` is that of the camera. If there is no memory for the records, it fails and is left empty.
MotefxStatus motefx_draw_fill(struct MotefxDraw *draw,
                              struct MotefxInstance *const *instances,
                              size_t instance_count,
                              const struct MotefxCamera *camera,
                              size_t size);

// As `motefx_draw_fill`, with a manager's effects that are shown and share a bit with `layers`.
MotefxStatus motefx_draw_fill_manager(struct MotefxDraw *draw,
                                      const struct MotefxManager *manager,
                                      uint32_t layers,
                                      const struct MotefxCamera *camera,
                                      size_t size);

// Sizes it for all that a manager has preloaded, so that filling it allocates nothing. It is left with no batches.
MotefxStatus motefx_draw_reserve(struct MotefxDraw *draw, const struct MotefxManager *manager);

// The compact records, for a host with particle shaders of its own.
MotefxStatus motefx_draw_records(const struct MotefxDraw *draw, struct MotefxRecords *out, size_t size);

// One batch of compact records. Draw them in order.
MotefxStatus motefx_draw_batch(const struct MotefxDraw *draw, size_t index, struct MotefxBatch *out, size_t size);

// The extra rows of the batch at `index`. Ask only if its material's `shading_rows` are more than `shading` holds.
MotefxStatus motefx_draw_extra_rows(const struct MotefxDraw *draw,
                                    size_t index,
                                    struct MotefxExtraRows *out,
                                    size_t size);

// The lights of the effects that it was filled with, for the game to light its scene by.
MotefxStatus motefx_draw_lights(const struct MotefxDraw *draw, struct MotefxLights *out, size_t size);

// The records as plain triangles, for any engine. They are made when they are first asked for after a fill.
MotefxStatus motefx_draw_triangles(struct MotefxDraw *draw, struct MotefxTriangles *out, size_t size);

// One call of plain triangles. Draw them in order.
MotefxStatus motefx_draw_call(struct MotefxDraw *draw, size_t index, struct MotefxDrawCall *out, size_t size);

// Reads an exported effect from the bytes of its file, which are not needed afterwards.
MotefxStatus motefx_effect_load(const uint8_t *bytes, size_t byte_count, struct MotefxEffect **out);

// Gives up an effect. Its instances, and draw data that was filled from them, keep it until they no longer need it.
void motefx_effect_free(struct MotefxEffect *effect);

// Describes an effect.
MotefxStatus motefx_effect_info(const struct MotefxEffect *effect, struct MotefxEffectInfo *out, size_t size);

// Something that plays, but perhaps not as meant.
MotefxStatus motefx_effect_warning(const struct MotefxEffect *effect, size_t index, const char **out);

// The name of the emitter at this place in the effect's list, which has those of its groups and parts too.
MotefxStatus motefx_effect_emitter_name(const struct MotefxEffect *effect, size_t index, const char **out);

// The place in the effect's list of the first emitter with this name.
MotefxStatus motefx_effect_find_emitter(const struct MotefxEffect *effect, const char *name, size_t *out);

// Describes a named parameter.
MotefxStatus motefx_effect_parameter(const struct MotefxEffect *effect,
                                     size_t index,
                                     struct MotefxParameter *out,
                                     size_t size);

// One of the images that the effect's layers use.
MotefxStatus motefx_effect_texture(const struct MotefxEffect *effect,
                                   size_t index,
                                   struct MotefxTexture *out,
                                   size_t size);

// Describes a layer, for a host that draws the compact records with shaders of its own. Layers are in draw order.
MotefxStatus motefx_effect_layer(const struct MotefxEffect *effect, size_t index, struct MotefxLayer *out, size_t size);

// Says how an instance stands. It counts the live particles, so ask once a frame.
MotefxStatus motefx_instance_info(const struct MotefxInstance *instance, struct MotefxInstanceInfo *out, size_t size);

// A box that holds every vertex now, from any view. It costs about as much as filling draw data.
MotefxStatus motefx_instance_bounds(const struct MotefxInstance *instance, struct MotefxBounds *out, size_t size);

// A death or a collision of the last advance.
MotefxStatus motefx_instance_event(const struct MotefxInstance *instance,
                                   size_t index,
                                   struct MotefxEvent *out,
                                   size_t size);

// A hash of the live particles, which is the same in every runtime and from `motefx sim`. It is for tests.
MotefxStatus motefx_instance_hash(const struct MotefxInstance *instance, uint64_t *out);

// Makes an instance at the origin, and allocates all that it will need. One advance reports up to `event_capacity`
// deaths and collisions; at 0 none are looked for.
MotefxStatus motefx_instance_create(const struct MotefxEffect *effect,
                                    size_t event_capacity,
                                    struct MotefxInstance **out);

// Frees an instance.
void motefx_instance_free(struct MotefxInstance *instance);

// Plays on by any step. However long it is, it costs no more than a seek, and leaves no backlog of births.
MotefxStatus motefx_instance_advance(struct MotefxInstance *instance, double seconds);

// Jumps to a time, in either direction, and shows just what playing there would with the input as it is now.
MotefxStatus motefx_instance_seek(struct MotefxInstance *instance, double seconds);

// Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay.
MotefxStatus motefx_instance_restart(struct MotefxInstance *instance);

// Sets the quality that its levels of detail go by, from 0 for the slowest device to 1, the default.
MotefxStatus motefx_instance_set_quality(struct MotefxInstance *instance, float quality);

// Says how many metres the camera is from it, for its levels of detail. The default is 0.
MotefxStatus motefx_instance_set_distance(struct MotefxInstance *instance, float metres);

// Stops gently: emission ends, the emitters of the stop phase play, and particles live out their lives.
MotefxStatus motefx_instance_stop(struct MotefxInstance *instance);

// Stops at once: every particle is gone, and none is born until a seek or a restart.
MotefxStatus motefx_instance_clear(struct MotefxInstance *instance);

// Replaces the file's seed. From the next advance or seek, it is as if the instance had always had this one.
MotefxStatus motefx_instance_set_seed(struct MotefxInstance *instance, uint32_t seed);

// Thins the effect out for a slow device: only this share of births, from 0 to 1, happen.
MotefxStatus motefx_instance_set_density(struct MotefxInstance *instance, float share);

// Moves the effect there over the next advance, with births spread along the way.
MotefxStatus motefx_instance_set_transform(struct MotefxInstance *instance, const struct MotefxTransform *transform);

// Moves the effect there with nothing born along the way.
MotefxStatus motefx_instance_teleport(struct MotefxInstance *instance, const struct MotefxTransform *transform);

// As `motefx_instance_set_transform`, or with `teleport` as `motefx_instance_teleport`, for a parent that may be
// mirrored or scaled unevenly. `matrix` is 16 floats, column by column.
MotefxStatus motefx_instance_set_matrix(struct MotefxInstance *instance, const float *matrix, bool teleport);

// Tells it that the game has moved everything in its world by the 3 floats of `offset`. The effect moves by that much at
// once, with the particles that it has left behind.
MotefxStatus motefx_instance_shift_origin(struct MotefxInstance *instance,
                                          const float *offset);

// Sets a named parameter: one number, which is held to its range; three for a vector; or three or four for an sRGB
// colour from 0 to 1.
MotefxStatus motefx_instance_set_parameter(struct MotefxInstance *instance,
                                           const char *name,
                                           const float *values,
                                           size_t count);

// Has the emitter at this place in the effect's list emit at the next tick, within its budget.
MotefxStatus motefx_instance_emit(struct MotefxInstance *instance, size_t emitter, uint32_t count);

// Makes a manager. One update reports up to `event_capacity` deaths and collisions for each effect; at 0 none are
// looked for.
MotefxStatus motefx_manager_create(size_t event_capacity, struct MotefxManager **out);

// Frees a manager and all that it plays.
void motefx_manager_free(struct MotefxManager *manager);

// Makes sure that `count` copies of an effect can play at once with nothing being allocated.
MotefxStatus motefx_manager_preload(struct MotefxManager *manager, const struct MotefxEffect *effect, size_t count);

// Removes every play of an effect, and frees its instances.
MotefxStatus motefx_manager_unload(struct MotefxManager *manager, const struct MotefxEffect *effect);

// Has every play of `old_effect` go on as `new_effect`, for a file that has changed. Each keeps its handle, time, seed
// and place, and the parameters that it was given.
MotefxStatus motefx_manager_replace(struct MotefxManager *manager,
                                    const struct MotefxEffect *old_effect,
                                    const struct MotefxEffect *new_effect);

// As `motefx_instance_shift_origin`, for every effect and for the game's colliders.
MotefxStatus motefx_manager_shift_origin(struct MotefxManager *manager, const float *offset);

// Thins births so that the effects in view hold about this many particles at most. `SIZE_MAX` lifts the limit.
MotefxStatus motefx_manager_set_budget(struct MotefxManager *manager, size_t particles);

// Sets the quality that every effect's levels of detail go by, from 0 for the slowest device to 1, the default.
MotefxStatus motefx_manager_set_quality(struct MotefxManager *manager, float quality);

// The usual way to play: at the origin, at full speed, on the first layer and with a new seed.
MotefxStatus motefx_play_default(struct MotefxPlay *out, size_t size);

// Starts an effect, and gives a handle for the `motefx_playing_` functions, which is never 0. It shows from the next
// update. If all its preloaded instances are playing, another is made. `size` is that of `play`.
MotefxStatus motefx_manager_play(struct MotefxManager *manager,
                                 const struct MotefxEffect *effect,
                                 const struct MotefxPlay *play,
                                 size_t size,
                                 uint64_t *out);

// Moves every effect on. Those that none of the viewers can see are not simulated, and seek when they return. With no
// viewers, nothing is culled.
MotefxStatus motefx_manager_update(struct MotefxManager *manager,
                                   double seconds,
                                   const struct MotefxViewer *viewers,
                                   size_t viewer_count);

// Says how a manager stands.
MotefxStatus motefx_manager_info(const struct MotefxManager *manager, struct MotefxManagerInfo *out, size_t size);

// Something that happened in the last update.
MotefxStatus motefx_manager_event(const struct MotefxManager *manager,
                                  size_t index,
                                  struct MotefxManagerEvent *out,
                                  size_t size);

// A layer's shader, where `language` is one of MOTEFX_LANGUAGE_*. The WebAssembly module has only GLSL.
MotefxStatus motefx_effect_shader(const struct MotefxEffect *effect,
                                  size_t layer,
                                  uint32_t language,
                                  struct MotefxShader *out,
                                  size_t size);

// The geometry and the state that go with a layer's shader.
MotefxStatus motefx_effect_material(const struct MotefxEffect *effect,
                                    size_t layer,
                                    struct MotefxMaterial *out,
                                    size_t size);

// The texture that a layer's shader knows by this index.
MotefxStatus motefx_effect_material_texture(const struct MotefxEffect *effect,
                                            size_t layer,
                                            size_t index,
                                            struct MotefxMaterialTexture *out,
                                            size_t size);

// Makes a pack with nothing loaded. One can serve a whole game.
MotefxStatus motefx_pack_create(struct MotefxPack **out);

// Frees a pack. The effects that were loaded through it, or are still loading, are not affected.
void motefx_pack_free(struct MotefxPack *pack);

// Begins to load an export of any form from the bytes of its file, and counts the other files that it needs. Those that
// are in memory already are not among them.
MotefxStatus motefx_pack_open(const struct MotefxPack *pack,
                              const uint8_t *bytes,
                              size_t byte_count,
                              struct MotefxLoading **out,
                              size_t *missing_count);

// The path of one of those files, from the effect's own folder. It never leads out of that, and lasts until the loading
// is freed.
MotefxStatus motefx_loading_path(const struct MotefxLoading *loading, size_t index, const char **out);

// Gives the contents of one of those files, which are not needed afterwards.
MotefxStatus motefx_loading_supply(struct MotefxLoading *loading,
                                   size_t index,
                                   const uint8_t *bytes,
                                   size_t byte_count);

// Makes the effect, once every file has been supplied. Effects that share an image give the same `bytes` for it.
MotefxStatus motefx_loading_finish(struct MotefxLoading *loading, struct MotefxEffect **out);

// Frees a loading, whether or not it was finished.
void motefx_loading_free(struct MotefxLoading *loading);

// Says how one of a manager's effects stands. A handle whose effect has ended is no error to any `motefx_playing_`
// function: those that steer it do nothing.
MotefxStatus motefx_playing_info(const struct MotefxManager *manager,
                                 uint64_t handle,
                                 struct MotefxPlayingInfo *out,
                                 size_t size);

// As `motefx_instance_hash`, or 0 unless it is shown.
MotefxStatus motefx_playing_hash(const struct MotefxManager *manager, uint64_t handle, uint64_t *out);

// Ends it at once, with no event.
MotefxStatus motefx_playing_remove(struct MotefxManager *manager, uint64_t handle);

// As `motefx_instance_stop`.
MotefxStatus motefx_playing_stop(struct MotefxManager *manager, uint64_t handle);

// As `motefx_instance_restart`.
MotefxStatus motefx_playing_restart(struct MotefxManager *manager, uint64_t handle);

// As `motefx_instance_seek`.
MotefxStatus motefx_playing_seek(struct MotefxManager *manager, uint64_t handle, double seconds);

// As `motefx_instance_set_transform`.
MotefxStatus motefx_playing_set_transform(struct MotefxManager *manager,
                                          uint64_t handle,
                                          const struct MotefxTransform *transform);

// As `motefx_instance_teleport`.
MotefxStatus motefx_playing_teleport(struct MotefxManager *manager,
                                     uint64_t handle,
                                     const struct MotefxTransform *transform);

// As `motefx_instance_set_matrix`.
MotefxStatus motefx_playing_set_matrix(struct MotefxManager *manager,
                                       uint64_t handle,
                                       const float *matrix,
                                       bool teleport);

// As `motefx_instance_set_parameter`.
MotefxStatus motefx_playing_set_parameter(struct MotefxManager *manager,
                                          uint64_t handle,
                                          const char *name,
                                          const float *values,
                                          size_t count);

// As `motefx_instance_emit`. The effect is not culled until those particles are gone.
MotefxStatus motefx_playing_emit(struct MotefxManager *manager, uint64_t handle, size_t emitter, uint32_t count);

// As `motefx_instance_set_seed`.
MotefxStatus motefx_playing_set_seed(struct MotefxManager *manager, uint64_t handle, uint32_t seed);

// Holds its time still, or lets it run.
MotefxStatus motefx_playing_set_paused(struct MotefxManager *manager, uint64_t handle, bool paused);

// Sets how fast its time runs. A speed outside 0 to 1,000 becomes the nearer of those.
MotefxStatus motefx_playing_set_speed(struct MotefxManager *manager, uint64_t handle, float speed);

// Sets the game's layers that it is on.
MotefxStatus motefx_playing_set_layers(struct MotefxManager *manager, uint64_t handle, uint32_t layers);

// Sets its priority for the particle budget.
MotefxStatus motefx_playing_set_priority(struct MotefxManager *manager, uint64_t handle, int32_t priority);

// Sets how far from every viewer it is culled.
MotefxStatus motefx_playing_set_max_distance(struct MotefxManager *manager, uint64_t handle, float max_distance);

// Replaces the points that the instance emits from. Of a long list it takes 16,384, spread evenly through it. With
// none, its emitters use their shapes again.
MotefxStatus motefx_instance_set_points(struct MotefxInstance *instance,
                                        const struct MotefxPoint *points,
                                        size_t count);

// As `motefx_instance_set_points`.
MotefxStatus motefx_playing_set_points(struct MotefxManager *manager,
                                       uint64_t handle,
                                       const struct MotefxPoint *points,
                                       size_t count);

// Prepares the image of a layer's texture, from its rows of 8-bit RGBA from the top, exactly as they were saved. Frames
// are skipped evenly to fit in `most_layers`, and halved to fit in `most_side` pixels.
MotefxStatus motefx_sheet_create(const struct MotefxEffect *effect,
                                 size_t layer,
                                 size_t index,
                                 const uint8_t *rgba,
                                 uint32_t width,
                                 uint32_t height,
                                 uint32_t most_layers,
                                 uint32_t most_side,
                                 struct MotefxSheet **out);

// One of its mipmaps, from 0 for the largest. The pixels last as long as the sheet.
MotefxStatus motefx_sheet_level(const struct MotefxSheet *sheet,
                                size_t index,
                                struct MotefxSheetLevel *out,
                                size_t size);

// Frees a sheet.
void motefx_sheet_free(struct MotefxSheet *sheet);

// Why the last call that failed on this thread did, or "" if none has. It lasts until the next failure there.
const char *motefx_last_error(void);

// Replaces the colliders that the instance's particles can hit. It takes the 16 that are nearest to it.
MotefxStatus motefx_instance_set_colliders(struct MotefxInstance *instance,
                                           const struct MotefxCollider *colliders,
                                           size_t count);

// Replaces the colliders of the game's world. Each update gives every effect the 16 that are nearest to it.
MotefxStatus motefx_manager_set_colliders(struct MotefxManager *manager,
                                          const struct MotefxCollider *colliders,
                                          size_t count);

// As `motefx_instance_emit`, as if the effect were somewhere else, and with a velocity added.
MotefxStatus motefx_instance_emit_from(struct MotefxInstance *instance,
                                       size_t emitter,
                                       uint32_t count,
                                       const struct MotefxEmitFrom *from);

// As `motefx_instance_emit_from`. The effect is not culled until those particles are gone.
MotefxStatus motefx_playing_emit_from(struct MotefxManager *manager,
                                      uint64_t handle,
                                      size_t emitter,
                                      uint32_t count,
                                      const struct MotefxEmitFrom *from);

// A radius about the effect's origin, before its scale, that holds all that it can ever draw with its present
// parameters. It is infinite where the file sets no bound.
MotefxStatus motefx_instance_reach(const struct MotefxInstance *instance, float *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOTEFX_H */
