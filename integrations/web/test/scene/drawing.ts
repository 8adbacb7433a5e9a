// Shapes and textures whose right pixels can be worked out by hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { GLOW_TGA } from "../features.js";
import { level, near } from "../near.js";

/** The default light on a sphere of radius 1.5 m at a pixel of row 80, on its near or its far side. */
function sphereLight(column: number, side: 1 | -1): number {
  const [x, y] = [(column + 0.5 - 128) / 96, (128 - 80.5) / 96];
  // The far side is seen from within.
  const facing = (side * (0.4 * x + 0.8 * y) + 0.45 * Math.sqrt(1 - x * x - y * y)) / Math.hypot(0.4, 0.8, 0.45);
  return 0.2 + 0.85 * Math.min(Math.max((facing + 0.5) / 1.5, 0), 1);
}

export function drawingTests(page: Page): void {
  test("a `nearest` texture has no mipmaps, and a smooth one has", async () => {
    const [nearest, smooth] = await page.evaluate(async () => {
      const levels = [];
      for (const filter of ["nearest", "smooth"]) {
        const bench = new Bench();
        const embedded = [bench.png(128, (x, y) => ((x + y) % 2 ? "white" : "black"))];
        (await bench.add([{ size: 0.3, renderer: { texture: "embedded:0", filter } }], { embedded })).update(0.5);
        const picture = bench.render();
        levels.push([...new Set(picture.lit().map((pixel) => picture.at(...pixel)[0]))]);
      }
      return levels;
    });
    assert.deepEqual(nearest, [255]);
    near(smooth, [level(0.5)], 1);
  });

  test("an embedded TGA is the right way up, and glows where it covers nothing", async () => {
    const embedded = [`data:image/x-tga;base64,${Buffer.from(GLOW_TGA).toString("base64")}`];
    const corners = await page.evaluate(async (embedded) => {
      const bench = new Bench();
      const renderer = { texture: "embedded:0", blend: "premultiplied", filter: "nearest" };
      (await bench.add([{ renderer }], { embedded })).update(0.5);
      bench.scene.background = new bench.three.Color("red");
      const picture = bench.render();
      return [picture.at(112, 112), picture.at(144, 112), picture.at(144, 144)];
    }, embedded);
    assert.deepEqual(corners, [
      [255, 0, 255],
      [255, 0, 0],
      [0, 255, 0],
    ]);
  });

  test("a translucent mesh draws its far side first, and a mirrored one is not inside out", async () => {
    const columns = [126, 129, 160];
    const [clear, mirrored] = await page.evaluate(async (columns) => {
      const sphere = { type: "mesh", mesh: "builtin:sphere", lighting: 1 };
      const modules = [{ type: "size_over_life", axis: "x", curve: [{ t: 0, value: -1 }] }];
      const levels = [];
      for (const emitter of [
        { opacity: 0.8, renderer: sphere },
        { modules, renderer: { ...sphere, solid: true } },
      ]) {
        const bench = new Bench();
        await bench.play({ size: 3, ...emitter });
        const picture = bench.render();
        levels.push(columns.map((column) => picture.at(column, 80)[0]));
      }
      return levels;
    }, columns);
    near(
      clear,
      columns.map((column) => level(0.8 * sphereLight(column, 1) + 0.16 * sphereLight(column, -1))),
      3,
    );
    near(
      mirrored,
      columns.map((column) => level(Math.min(sphereLight(column, 1), 1))),
      3,
    );
  });

  test("a ribbon keeps its width up to a corner", async () => {
    const widths = await page.evaluate(async () => {
      const bench = new Bench();
      const keys = [
        [-1, -1, 0],
        [1, -1, 0],
        [1, 1, 0],
      ].map((value, t) => ({ t, value }));
      const emission = { rate: 0, bursts: [{ count: 1, repeats: 2, interval: 1 }] };
      const ribbon = { transform: { position: { keys } }, emission, size: 0.5, renderer: { type: "ribbon" } };
      (await bench.add([ribbon])).update(2.5);
      const lit = bench.render().lit();
      return [128, 170].map((at) => lit.filter(([column, row]) => column === at && row >= 165).length);
    });
    near(widths, [32, 32], 1);
  });

  test("a strip's tint looks as its gradient does, however few its pieces", async () => {
    const middles = await page.evaluate(async () => {
      const [red, green, blue] = ["#f00", "#0f0", "#00f"].map((color, at) => ({ t: at / 2, color }));
      const colors = [];
      for (const tint of [
        [red, blue],
        [red, green, blue],
      ]) {
        const bench = new Bench();
        await bench.play({
          transform: { position: [-2, 0, 0] },
          renderer: { type: "beam", end: [2, 0, 0], segments: 1, tint },
        });
        colors.push(bench.render().at());
      }
      return colors;
    });
    near(middles[0], [128, 0, 128], 3);
    near(middles[1], [0, 255, 0], 8);
  });

  test("near fade goes by distance, and only a sprite's stretch is foreshortened", async () => {
    const { faded, extents } = await page.evaluate(async () => {
      let bench = new Bench();
      await bench.play({ size: 0.1, transform: { position: [Math.sqrt(3), 0, -1] }, renderer: { near_fade: 4 } });
      const aside = bench.render(new bench.three.PerspectiveCamera(130));
      const faded = Math.max(...aside.lit().map((pixel) => aside.at(...pixel)[0] ?? 0));
      const extents = [];
      for (const direction of [
        [0, 0, 1],
        [1, 0, 0],
      ]) {
        bench = new Bench();
        await bench.play({
          size: 0.5,
          speed: 1,
          launch: { aim: "given", direction },
          renderer: { facing: "velocity", stretch: 0.5 },
        });
        extents.push(bench.render().extent());
      }
      return { faded, extents };
    });
    near(faded, level(0.5), 3);
    near(
      extents,
      [
        [32, 32],
        [64, 32],
      ],
      2,
    );
  });
}
