export { EffectAssets } from "./assets.js";
export { EffectLights, type LightSource } from "./lights.js";
export { EffectManager, type PlayOptions } from "./manager.js";
export { EffectObject, type EffectObjectOptions } from "./object.js";
export { Surroundings } from "./surroundings.js";
