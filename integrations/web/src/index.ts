export type { Batch, Camera, DrawCall, DrawData, PointLight, Records, Triangles } from "./draw.js";
export type { Effect, Layer, LayerMesh, Parameter, TextureSource } from "./effect.js";
export type { Bounds, Cue, Instance, InstanceOptions, ParticleEvent } from "./instance.js";
export { MotefxError } from "./library.js";
export type { Manager, ManagerEvent, PlayOptions, Viewer } from "./manager.js";
export type { Material, MaterialTexture, Mipmap, Pixels, TextureLimits } from "./material.js";
export type { Collider, EmitFrom, EmitPoint, EmitPoints, Quaternion, Transform, Vector } from "./packing.js";
export type { Playing } from "./playing.js";
export { Runtime } from "./runtime.js";
