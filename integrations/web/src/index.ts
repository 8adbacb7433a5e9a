export type { Batch, Camera, DrawCall, DrawData, Records, Triangles } from "./draw.js";
export type { Effect, InstanceOptions, Layer, LayerMesh, Parameter, TextureSource } from "./effect.js";
export type { Bounds, Instance, ParticleEvent, Transform, Vector } from "./instance.js";
export { MotefxError } from "./library.js";
export { Runtime } from "./runtime.js";
