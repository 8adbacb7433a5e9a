// Plays a baked sheet as a PixiJS game would.

import { AnimatedSprite, Application, Assets, type Spritesheet } from "pixi.js";
import { difference, fetchImage, pixelsOf } from "./pixels.js";

/** For each frame that PixiJS shows over `seconds`, how far it is from each of the separate pictures, over black. */
async function play(atlas: string, name: string, pictures: string[], seconds: number): Promise<number[][]> {
  const data = { textureOptions: { alphaMode: "premultiplied-alpha" } };
  const sheet = await Assets.load<Spritesheet>({ src: atlas, data });
  const frames = (sheet.animations[name] ?? []).map((texture) => ({
    texture,
    time: (sheet.data.frames[texture.label ?? ""] as { duration?: number }).duration ?? 0,
  }));
  const sprite = new AnimatedSprite({ textures: frames, autoUpdate: false, autoPlay: true });
  const app = new Application();
  await app.init({ width: sprite.width, height: sprite.height, preference: "webgl", autoStart: false });
  app.stage.addChild(sprite);
  document.body.append(app.canvas);

  const expected = (await Promise.all(pictures.map(fetchImage))).map((image) =>
    pixelsOf(image).map((level, at, rgba) => (level * (rgba[at | 3] ?? 0)) / 255),
  );
  const shown: number[][] = [];
  sprite.onFrameChange = () => {
    app.render();
    const pixels = pixelsOf(app.canvas);
    shown.push(expected.map((picture) => difference(pixels, picture)));
  };
  app.ticker.add((ticker) => sprite.update(ticker));
  app.ticker.lastTime = 0;
  for (let milliseconds = 10; milliseconds <= seconds * 1000; milliseconds += 10) app.ticker.update(milliseconds);
  return shown;
}

declare global {
  var playInPixi: typeof play;
}
globalThis.playInPixi = play;
