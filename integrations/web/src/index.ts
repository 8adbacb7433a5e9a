export type { Batch, Camera, DrawCall, DrawData, Records, Triangles } from "./draw.js";
export type { Effect, Layer, LayerMesh, Parameter, TextureSource } from "./effect.js";
export type { Bounds, Instance, InstanceOptions, ParticleEvent, Transform, Vector } from "./instance.js";
export { MotefxError } from "./library.js";
export type { Material, MaterialTexture, Mipmap, Pixels, TextureLimits } from "./material.js";
export { Runtime } from "./runtime.js";
