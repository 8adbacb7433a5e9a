// The structs of motefx.h as 32-bit WebAssembly lays them out. A test compares them with the header.

import { SHADING_FIELDS } from "./shading.js";

export interface Field<T> {
  /** How the header declares it, with every pointer as `*`. */
  readonly declared: string;
  readonly size: number;
  readonly align: number;
  read(view: DataView, at: number): T;
}

export interface Struct<T> extends Field<T> {
  readonly fields: Record<string, Field<unknown>>;
}

export type ValueOf<F> = F extends Field<infer T> ? T : never;

function scalar<T>(declared: string, size: number, read: Field<T>["read"]): Field<T> {
  return { declared, size, align: size, read };
}

const bool = scalar("bool", 1, (view, at) => view.getUint8(at) !== 0);
const u8 = scalar("uint8_t", 1, (view, at) => view.getUint8(at));
const i32 = scalar("int32_t", 4, (view, at) => view.getInt32(at, true));
const u32 = scalar("uint32_t", 4, (view, at) => view.getUint32(at, true));
const f32 = scalar("float", 4, (view, at) => view.getFloat32(at, true));
const f64 = scalar("double", 8, (view, at) => view.getFloat64(at, true));
export const u64 = scalar("uint64_t", 8, (view, at) => view.getBigUint64(at, true));
export const usize = { ...u32, declared: "size_t" };
export const pointer = { ...u32, declared: "*" };

function choice<const Name extends string>(declared: string, names: readonly Name[]): Field<Name> {
  return scalar(declared, 4, (view, at) => names[i32.read(view, at)] as Name);
}

function list<T extends unknown[]>(item: Field<T[number]>, length: T["length"]): Field<T> {
  const read = (view: DataView, at: number) =>
    Array.from({ length }, (_, index) => item.read(view, at + index * item.size)) as T;
  return { declared: `${item.declared}[${length}]`, size: item.size * length, align: item.align, read };
}

const pair = <T>(item: Field<T>) => list<[T, T]>(item, 2);
const vector = list<[number, number, number]>(f32, 3);

function struct<Fields extends Record<string, Field<unknown>>>(
  declared: string,
  fields: Fields,
): Struct<{ [Name in keyof Fields]: ValueOf<Fields[Name]> }> {
  const roundUp = (bytes: number, step: number) => Math.ceil(bytes / step) * step;
  let end = 0;
  const placed = Object.entries(fields).map(([name, field]) => {
    const offset = roundUp(end, field.align);
    end = offset + field.size;
    return { name, field, offset };
  });
  const align = Math.max(...placed.map(({ field }) => field.align));
  const read = (view: DataView, at: number) => {
    const value: Record<string, unknown> = {};
    for (const { name, field, offset } of placed) value[name] = field.read(view, at + offset);
    return value as { [Name in keyof Fields]: ValueOf<Fields[Name]> };
  };
  return { declared, fields, size: roundUp(end, align), align, read };
}

export const SHAPES = [
  "point",
  "sprite_in_pixels",
  "sprite_in_metres",
  "facing_camera",
  "along_velocity",
  "along_axis",
  "in_plane",
  "line",
  "strip",
  "flat_strip",
  "mesh",
] as const;
export const BLENDS = ["alpha", "additive", "premultiplied", "multiply", "subtract", "screen", "opaque"] as const;
export const BLEND_FACTORS = [
  "zero",
  "one",
  "source_color",
  "one_minus_source_alpha",
  "one_minus_source_color",
] as const;
export const CONTENTS = ["straight", "premultiplied", "data"] as const;
export const EVENT_KINDS = ["death", "collision"] as const;
export const STATUSES = [
  "ok",
  "null_pointer",
  "bad_argument",
  "bad_effect",
  "out_of_memory",
  "internal",
  "seek_too_long",
] as const;
export const MANAGER_EVENT_KINDS = ["finished", "particle", "refused"] as const;
/** Texels in a row of a texture of records: the most that every WebGL 2 device allows. A record is two of them. */
export const ROW_TEXELS = 2048;
export const RAMP_WIDTH = 256;

export const EFFECT_INFO = struct("MotefxEffectInfo", {
  duration: f64,
  name: pointer,
  capacity: usize,
  emitterCount: usize,
  parameterCount: usize,
  textureCount: usize,
  layerCount: usize,
  warningCount: usize,
  looping: bool,
});

export const PARAMETER = struct("MotefxParameter", {
  name: pointer,
  componentCount: usize,
  initial: list<number[]>(f32, 4),
  range: pair(f32),
});

export const TEXTURE = struct("MotefxTexture", { bytes: pointer, byteCount: usize, path: pointer });

export const RENDER_STATE = struct("MotefxRenderState", {
  texture: i32,
  blend: choice("MotefxBlend", BLENDS),
  order: f32,
  nearest: bool,
  repeats: pair(bool),
  solid: bool,
});

export const LAYER = struct("MotefxLayer", {
  emitter: usize,
  shape: choice("MotefxShape", SHAPES),
  state: RENDER_STATE,
  pivot: pair(f32),
  pixels: pair(f32),
  tiling: pair(f32),
  grid: pair(u32),
  frameCount: u32,
  mask: i32,
  maskTiling: pair(f32),
  ramps: pointer,
  meshPositions: pointer,
  meshNormals: pointer,
  meshUvs: pointer,
  meshVertexCount: usize,
  meshIndices: pointer,
  meshIndexCount: usize,
  blendsFrames: bool,
  framesLoop: bool,
  gradientMapped: bool,
  eroded: bool,
  distorts: bool,
  meshColors: pointer,
});

export const SHADER = struct("MotefxShader", {
  vertexFunctions: pointer,
  fragmentFunctions: pointer,
  vertex: pointer,
  fragment: pointer,
});

export const BASE_VERTEX = struct("MotefxBaseVertex", {
  position: vector,
  normal: vector,
  uv: pair(f32),
  color: list<number[]>(f32, 4),
  handedness: f32,
});

const blendFactor = choice("MotefxBlendFactor", BLEND_FACTORS);

export const MATERIAL = struct("MotefxMaterial", {
  vertices: pointer,
  vertexCount: usize,
  indices: pointer,
  indexCount: usize,
  textureCount: usize,
  colorSource: blendFactor,
  colorDestination: blendFactor,
  alphaSource: blendFactor,
  alphaDestination: blendFactor,
  writesDepth: bool,
  cullsBackFaces: bool,
  readsStripPoints: bool,
  readsSceneDepth: bool,
  readsSceneColor: bool,
  testsDepth: bool,
  subtracts: bool,
  shadingRows: u32,
  detailsPerRecord: u8,
});

export const MATERIAL_TEXTURE = struct("MotefxMaterialTexture", {
  table: pointer,
  tableSize: pair(u32),
  image: i32,
  content: choice("MotefxContent", CONTENTS),
  grid: pair(u32),
  frameCount: u32,
  nearest: bool,
  repeats: pair(bool),
});

export const SHEET_LEVEL = struct("MotefxSheetLevel", {
  rgba: pointer,
  size: list<[number, number, number]>(u32, 3),
  levelCount: u32,
});

export const INSTANCE_INFO = struct("MotefxInstanceInfo", {
  time: f64,
  missedEvents: u64,
  live: usize,
  eventCount: usize,
  finished: bool,
});

export const BOUNDS = struct("MotefxBounds", { min: vector, max: vector, empty: bool });

export const EVENT = struct("MotefxEvent", {
  id: u64,
  emitter: usize,
  kind: choice("MotefxEventKind", EVENT_KINDS),
  position: vector,
  velocity: vector,
  normal: vector,
});

export const CUE = struct("MotefxCue", { handle: u64, time: f64, name: pointer, index: usize });

export const MANAGER_INFO = struct("MotefxManagerInfo", { playing: usize, shown: usize, eventCount: usize });

export const MANAGER_EVENT = struct("MotefxManagerEvent", {
  handle: u64,
  kind: choice("MotefxManagerEventKind", MANAGER_EVENT_KINDS),
  particle: EVENT,
});

export const PLAYING_INFO = struct("MotefxPlayingInfo", {
  time: f64,
  live: usize,
  seed: u32,
  exists: bool,
  shown: bool,
  finished: bool,
});

export const RECORDS = struct("MotefxRecords", {
  particles: pointer,
  particleCount: usize,
  details: pointer,
  detailCount: usize,
  stripPoints: pointer,
  stripPointCount: usize,
  batchCount: usize,
});

type ShadingFields = typeof SHADING_FIELDS;
type Floats<Count> = Field<
  Count extends 1 ? number : Count extends 2 ? [number, number] : Count extends 3 ? [number, number, number] : number[]
>;

export const SHADING = struct(
  "MotefxShading",
  Object.fromEntries(
    Object.entries(SHADING_FIELDS).map(([name, count]) => [name, count === 1 ? f32 : list<number[]>(f32, count)]),
  ) as { [Name in keyof ShadingFields]: Floats<ShadingFields[Name]> },
);

export const BATCH = struct("MotefxBatch", {
  effect: pointer,
  layer: usize,
  firstRecord: u32,
  recordCount: u32,
  firstDetail: u32,
  hasDetails: bool,
  shading: SHADING,
});

export const EXTRA_ROWS = struct("MotefxExtraRows", { floats: pointer, rowCount: usize });

export const LIGHT = struct("MotefxLight", { position: vector, range: f32, color: vector, intensity: f32 });

export const LIGHTS = struct("MotefxLights", { lights: pointer, lightCount: usize });

export const TRIANGLES = struct("MotefxTriangles", {
  vertices: pointer,
  vertexCount: usize,
  indices: pointer,
  indexCount: usize,
  callCount: usize,
});

export const DRAW_CALL = struct("MotefxDrawCall", {
  effect: pointer,
  layer: usize,
  firstIndex: u32,
  indexCount: u32,
  state: RENDER_STATE,
});
