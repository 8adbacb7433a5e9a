export { EffectAssets } from "./assets.js";
export { EffectObject, type EffectObjectOptions } from "./object.js";
export { Surroundings } from "./surroundings.js";
