// An effect for each particle type and each shading feature, in which that one thing makes the picture.

const ramp = (name: string, start: unknown, end: unknown) => [
  { t: 0, [name]: start },
  { t: 1, [name]: end },
];
const debris = { texture: "builtin:debris_4x4", flipbook: { random_start: true, cycles: 0 } };
const smoke = { texture: "builtin:smoke_puff" };
const arrow = { texture: "builtin:heart" };
const streamer = { ...arrow, width: ramp("value", 1, 0.2), tile_length: 0.7, scroll: [0.3, 0] };
const one = { emission: { rate: 0, bursts: [{ count: 1 }] }, shape: { type: "point" }, lifetime: 4, speed: 0 };
const many = { emission: { rate: 300 }, speed: 1 };

function effect(renderer: object, emitter: object = {}, top: object = {}): object {
  const spray = {
    emission: { rate: 9 },
    shape: { type: "sphere", radius: 1 },
    lifetime: 2,
    speed: 0.7,
    size: 1,
    rotation: { min: 0, max: 360 },
    color: { min: "#ff8040", max: "#60c0ff" },
  };
  const camera = { target: [0, 0, 0], yaw: 30, pitch: 20, distance: 6 };
  return { version: 1, camera, emitters: [{ ...spray, ...emitter, renderer }], ...top };
}

/** What plain triangles draw too. */
export const PLAIN_FEATURES: Record<string, object> = {
  pivot_and_aspect: effect({ ...arrow, pivot: [0.3, -0.5], aspect: 2 }),
  velocity: effect({ ...arrow, facing: "velocity", stretch: 1 }, { rotation: 0 }),
  axis: effect({ ...arrow, facing: "axis", axis: [1, 1, 0] }),
  plane: effect({ ...arrow, facing: "plane" }),
  points: effect({ type: "point" }, many),
  sprites: effect({ ...arrow, type: "point_sprite", min_pixels: 20, max_pixels: 30 }),
  pixel_sprites: effect({ ...arrow, type: "point_sprite", sizing: "pixels" }, { size: 24 }),
  ribbon: effect({ ...streamer, type: "ribbon" }),
  flat_ribbon: effect({ type: "ribbon", face_camera: false }, { size: 0.3 }),
  beams: effect({ ...streamer, type: "beam", jitter: 0.3, end: [0, 2, 0] }, { size: 0.4 }),
  trails: effect({ type: "none" }, { speed: 3, modules: [{ type: "gravity" }, { type: "trail", ...streamer }] }),
  solid_meshes: effect({ type: "mesh", mesh: "builtin:torus", solid: true }),
  clear_meshes: effect({ ...arrow, type: "mesh", blend: "additive" }),
  colored_meshes: effect({ type: "mesh", mesh: "fading.gltf" }, { color: "#fff", size: 2 }),
  additive: effect({ ...smoke, blend: "additive", intensity: 2 }),
  multiply: effect({ ...smoke, blend: "multiply" }, {}, { display: { background: "#e0e0d0" } }),
  flipbook: effect(debris),
  tiling: effect({ ...arrow, tiling: [2, 3], scroll: [0.2, -0.3] }),
  near_fade: effect({ ...smoke, near_fade: 20 }),
  parallel_view: effect({ ...arrow, facing: "velocity" }, {}, { camera: { target: [0, 0, 0], projection: "2d" } }),
};

export const SHADED_FEATURES: Record<string, object> = {
  lines: effect({ type: "line", stretch: 0.3 }, many),
  premultiplied: effect({ texture: "glow.tga", blend: "premultiplied", filter: "nearest" }),
  blended_frames: effect({ texture: "builtin:runes_4x4", flipbook: { blend_frames: true, cycles: 0.9 } }),
  lit_planes: effect({ ...arrow, facing: "plane", lighting: 1 }),
  lit_ribbon: effect({ type: "ribbon", lighting: 1 }, { size: 0.3 }),
  lit_meshes: effect({ type: "mesh", lighting: 1 }),
  mask: effect({ ...smoke, mask: { texture: "builtin:noise_cells" } }, { size: 2 }),
  warp: effect({ ...arrow, warp: { strength: 0.3 } }, { size: 2 }),
  gradient_map: effect(
    { ...smoke, gradient_map: { gradient: ramp("color", "#ff0000", "#00ffff") } },
    { color: "#fff" },
  ),
  erosion: effect({ ...smoke, erosion: { softness: 0.05 } }, { size: 2 }),
  lighting: effect({ ...smoke, lighting: 1 }),
  soft: effect({ ...smoke, soft_distance: 1.5 }, { size: 2 }, { display: { floor: true } }),
  // The decal is drawn before the solids and must not see them, and the smoke after them must.
  around_solids: effect(
    {},
    {},
    {
      emitters: [
        {
          ...one,
          size: 3,
          renderer: { texture: null, facing: "plane", decal: { reach: 2, max_angle: 20 }, order: -1 },
        },
        {
          emission: { rate: 60 },
          shape: { type: "sphere", radius: 1.5 },
          lifetime: 2,
          speed: 0,
          size: 0.2,
          color: "#c04020",
          renderer: { type: "mesh", solid: true },
        },
        { ...one, size: 2, color: "#2040ff", renderer: { ...smoke, soft_distance: 1, order: 1 } },
      ],
      display: { floor: true },
    },
  ),
  // It bends the floor and the emitter before it.
  distortion: effect(
    {},
    {},
    {
      emitters: [
        { emission: { rate: 9 }, shape: { type: "sphere", radius: 1 }, lifetime: 2, size: 1, renderer: arrow },
        {
          emission: { rate: 0.7 },
          lifetime: 2,
          speed: 0,
          size: 4,
          renderer: { texture: "builtin:distort_ripple", distortion: 1 },
        },
      ],
      display: { floor: true },
    },
  ),
  bloom: effect({ intensity: 20, blend: "additive" }, { size: 0.3 }, { display: { bloom: 1, tone_mapping: "filmic" } }),
};

/** Two rows of BGRA, bottom first: covering red and green, under blue that only glows and a clear texel. */
export const GLOW_TGA = Uint8Array.of(
  ...[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8],
  ...[0, 0, 255, 255, 0, 255, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0],
);

const corners = Float32Array.of(...[0, 0, 0, 1, 0, 0, 0, 1, 0], ...[1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0]);

/** A triangle with a red, a green and a clear blue corner. */
export const FADING_GLTF = JSON.stringify({
  asset: { version: "2.0" },
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0, COLOR_0: 1 } }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] },
    { bufferView: 0, byteOffset: 36, componentType: 5126, count: 3, type: "VEC4" },
  ],
  bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
  buffers: [
    {
      byteLength: corners.byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(corners.buffer).toString("base64")}`,
    },
  ],
});
