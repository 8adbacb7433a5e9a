// Effects among PixiJS's own display objects. `new PixiBench()`, from pages/pixi-bench.ts, is an empty stage.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { near } from "../near.js";

export function pixiTests(page: Page): void {
  test("in PixiJS, an effect is drawn in its turn with its tint and alpha, and spoils nothing after it", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new PixiBench();
      bench.square(0, 0, 200, "#00f");
      const others = [
        { size: 0.1, renderer: { blend: "multiply" } },
        { size: 0.1, renderer: { type: "mesh", solid: true } },
      ];
      const effect = await bench.play([{ size: 2 }, ...others]);
      bench.square(40, 0, 16, "#0f0").alpha = 0.5;
      const look = () => [100, 168, 220].map((column) => bench.render().at(column, 128));
      const plain = look();
      effect.tint = "#f00";
      bench.world.alpha = 0.5;
      return [plain, look().slice(0, 1)];
    });
    near(
      seen,
      [
        [
          [255, 255, 255],
          [127, 255, 127],
          [0, 0, 255],
        ],
        [[127, 0, 64]],
      ],
      1.5,
    );
  });

  test("in PixiJS, particles are where a child would be, under any turn, mirror, filter or render group", async () => {
    for (const way of ["plain", "turned", "mirrored", "turned world", "mirrored world", "filtered", "grouped"]) {
      const seen = await page.evaluate(async (way) => {
        const bench = new PixiBench();
        const { world, pixi } = bench;
        const cube = { type: "mesh", solid: true, lighting: 1 };
        const emitter = { size: 0.25, speed: 2, launch: { aim: "given", direction: [0.8, 0.6, 0] }, renderer: cube };
        const own = { turned: { rotation: 1 }, mirrored: { rotation: 0.3, scale: { x: -1.5, y: 1.5 } } }[way];
        const effect = await bench.play([emitter], { x: 10, y: 20, ...own });
        effect.light.direction = [0, 0, 1];
        if (way === "turned world") world.rotation = 2;
        if (way === "mirrored world") world.scale.set(1, -0.8);
        if (way === "filtered") effect.filters = new pixi.AlphaFilter({ alpha: 1 });
        if (way === "grouped") world.enableRenderGroup();
        const picture = bench.render();
        const lit = picture.lit();
        const middle = [0, 1].map((axis) => lit.reduce((sum, pixel) => sum + (pixel[axis] ?? 0) + 0.5, 0) / lit.length);
        const [{ x, y }, bounds] = [effect.toGlobal({ x: 0.8 * 64, y: -0.6 * 64 }), effect.getBounds()];
        const measured = [(bounds.minX + bounds.maxX) / 2, (bounds.minY + bounds.maxY) / 2];
        // A face that is seen from within would be lit from behind.
        const brightest = Math.max(...lit.map((pixel) => picture.at(...pixel)[0] ?? 0));
        return { got: [middle, measured, Number(brightest > 215) * 9], wanted: [x, y, x, y, 9] };
      }, way);
      near(seen.got, seen.wanted, 1, way);
    }
  });

  test("in PixiJS, particles stay behind in the world, masks cut them, and they outlive a lost context", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new PixiBench();
      const { world, pixi, renderer } = bench;
      const carrier = world.addChild(new pixi.Container());
      const effect = await bench.play([{}], { parent: carrier, world });
      const left = () =>
        Math.min(
          ...bench
            .render()
            .lit()
            .map(([column]) => column),
        );
      carrier.x = 50;
      effect.update(0.1);
      const carried = left();
      world.x += 20;
      const scrolled = left();
      effect.mask = world.addChild(new pixi.Graphics().poly([0, -99, 99, 0, 0, 99]).fill("white"));
      const masked = left();

      const loser = renderer.gl.getExtension("WEBGL_lose_context");
      const until = (event: string) =>
        new Promise((resume) => renderer.canvas.addEventListener?.(event, () => setTimeout(resume), { once: true }));
      loser?.loseContext();
      await until("webglcontextlost");
      loser?.restoreContext();
      await until("webglcontextrestored");
      const restored = left();
      effect.destroy();
      return [carried, scrolled, masked, restored];
    });
    assert.deepEqual(seen, [96, 116, 148, 148]);
  });

  test("in PixiJS, distortion bends the stage, on the canvas and in a texture", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new PixiBench();
      bench.square(0, 0, 240, "#000");
      bench.square(0, 0, 16, "#c86432");
      // It moves what is behind it half a metre right and half a metre up.
      const embedded = [new Bench().png(1, () => "rgb(255 255 0)")];
      await bench.play([{ size: 3, renderer: { texture: "embedded:0", distortion: 0.5 } }], {}, { embedded });
      return [[], [new bench.pixi.AlphaFilter({ alpha: 1, antialias: true })]].map((filters) => {
        bench.world.filters = filters;
        const picture = bench.render();
        return [picture.at(128, 128), picture.at(160, 96)];
      });
    });
    for (const pixels of seen) near(pixels, [0, 0, 0, 200, 100, 50], 1);
  });

  test("PixiJS's manager places, follows and culls in pixels", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new PixiBench();
      const [manager, assets] = [bench.manager(), await bench.assets([{ size: 0.25, space: "local" }])];
      const carrier = bench.world.addChild(new bench.pixi.Container());
      manager.play(assets, { x: -64, y: 32, scale: 2 });
      manager.play(assets, { follow: carrier });
      const far = manager.play(assets, { x: 5000 });
      carrier.position.set(64, -64);
      manager.update(0.5, bench.renderer.screen);
      const [picture, counts] = [bench.render(), manager.counts];
      bench.world.x -= 5000;
      carrier.destroy();
      manager.update(0.1, bench.renderer.screen);
      const found = [picture.at(64, 160)[0], picture.at(192, 64)[0], bench.render().at()[0]];
      return { found, area: picture.lit().length, counts, shown: far.shown };
    });
    assert.deepEqual(seen, {
      found: [255, 255, 255],
      area: 32 * 32 + 16 * 16,
      counts: { playing: 3, shown: 2 },
      shown: true,
    });
  });
}
