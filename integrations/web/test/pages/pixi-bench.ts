// A small PixiJS stage for tests that read single pixels.

import { EffectAssets, EffectManager, EffectSprite, type EffectSpriteOptions } from "motefx/pixi";
import * as pixi from "pixi.js";
import { type Emitter, effectOf, Picture, runtime, SIDE } from "./bench.js";

const renderer = new pixi.WebGLRenderer();
await renderer.init({ width: SIDE, height: SIDE, background: "black" });

export class StageBench {
  readonly pixi = pixi;
  readonly renderer = renderer;
  readonly motefx = { runtime, EffectAssets, EffectSprite };
  readonly stage = new pixi.Container();
  /** Its origin is the middle of the picture. */
  readonly world = this.stage.addChild(new pixi.Container({ x: 128, y: 128 }));

  async assets(emitters: Emitter[], top: object = {}): Promise<EffectAssets> {
    return EffectAssets.load(await effectOf(emitters, top));
  }

  /** Adds an effect at 64 pixels to a metre, and plays it for half a second. */
  async play(emitters: Emitter[], options: EffectSpriteOptions = {}, top: object = {}): Promise<EffectSprite> {
    const sprite = new EffectSprite(await this.assets(emitters, top), {
      pixelsPerMetre: 64,
      parent: this.world,
      ...options,
    });
    sprite.update(0.5);
    return sprite;
  }

  manager(): EffectManager {
    return this.world.addChild(new EffectManager(runtime, { pixelsPerMetre: 64 }));
  }

  /** Adds an ordinary sprite, by its middle. */
  square(x: number, y: number, side: number, tint: string): pixi.Sprite {
    return this.world.addChild(
      new pixi.Sprite({ texture: pixi.Texture.WHITE, x, y, width: side, height: side, anchor: 0.5, tint }),
    );
  }

  render(): Picture {
    const [{ gl }, rgba] = [renderer, new Uint8Array(SIDE * SIDE * 4)];
    renderer.render(this.stage);
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    return new Picture(rgba);
  }
}
