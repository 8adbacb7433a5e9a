// Blends, lights and levels of detail in a real scene.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { near } from "../near.js";

const srgb = (light: number) => 255 * (1.055 * light ** (1 / 2.4) - 0.055);

export function shadingTests(page: Page): void {
  test("light that is added after a subtraction starts from black, in a float target too", async () => {
    const seen = await page.evaluate(async () => {
      const emitters = [
        { renderer: { blend: "subtract", order: 0 } },
        { renderer: { blend: "additive", intensity: 0.25, order: 1 } },
      ];
      const [alone, managed] = [new Bench(), new Bench()];
      await alone.play(...emitters);
      const manager = managed.manager();
      manager.play(await managed.assets(emitters));
      manager.update(0.5);
      return [alone, managed].map(({ three, renderer, scene, camera }) => {
        const [target, rgba] = [new three.WebGLRenderTarget(8, 8, { type: three.FloatType }), new Float32Array(4)];
        renderer.setRenderTarget(target);
        renderer.render(scene, camera);
        renderer.readRenderTargetPixels(target, 4, 4, 1, 1, rgba);
        return rgba[0] ?? 0;
      });
    });
    near(seen, [0.25, 0.25], 1e-3);
  });

  test("an effect's lights shine on three.js's materials, the brightest first, and compile nothing", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const { three, scene, camera, renderer } = bench;
      const lamp = (color: string, intensity: number) => ({
        transform: { position: [0, 0, 2] },
        modules: [{ type: "light", follow: "emitter", color, intensity, range: 100 }],
        emission: { rate: 1 },
        size: 0,
      });
      const [lights, manager] = [new bench.motefx.EffectLights(1), bench.manager()];
      lights.position.x = 5;
      scene.add(lights, new three.Mesh(new three.PlaneGeometry(4, 4), new three.MeshLambertMaterial()));
      const dim = await bench.add([lamp("#f00", 1)]);
      const look = () => {
        lights.update(camera, [dim, manager]);
        return bench.render().at();
      };
      const dark = look();
      const programs = renderer.info.programs?.length;
      dim.update(0.5);
      const red = look();
      const bright = manager.play(await bench.assets([lamp("#0f0", 2)]));
      manager.update(0.5);
      const green = look();
      bright.remove();
      dim.visible = false;
      return { pixels: [dark, red, green, look()], compiled: renderer.info.programs?.length !== programs };
    });
    // The surface is white, and two metres from each lamp.
    near(seen.pixels, [0, 0, 0, srgb(1 / 4), 0, 0, 0, srgb(2 / 4), 0, 0, 0, 0], 1);
    assert.equal(seen.compiled, false);
  });

  test("an object's levels of detail go by the nearest camera that renders it", async () => {
    const live = await page.evaluate(async () => {
      const bench = new Bench();
      const emitter = { emission: { rate: 100 }, lifetime: 0.1, lod: { max_distance: 20 } };
      const object = await bench.add([emitter], { looping: true });
      const far = bench.camera.clone().translateZ(40);
      return [[far], [far, bench.camera], [far]].map((cameras) => {
        for (const camera of cameras) bench.render(camera);
        object.update(0.5);
        return object.instance.live;
      });
    });
    near(live, [0, 10, 0], 1);
  });
}
