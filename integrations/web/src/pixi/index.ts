export { EffectAssets } from "../assets.js";
export { EffectManager, type EffectManagerOptions, type PlayOptions } from "./manager.js";
export { EffectSprite, type EffectSpriteOptions } from "./sprite.js";
export type { EffectViewOptions, Light } from "./view.js";
