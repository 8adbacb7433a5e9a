// Many effects in one three.js draw list.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { level, near } from "../near.js";

export function managerTests(page: Page): void {
  test("a manager sorts its effects for each camera, and leaves out other layers and other passes", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const manager = bench.manager();
      manager.play(await bench.assets([{ color: "#f00" }]), { position: [0, 0, 1] });
      manager.play(await bench.assets([{ color: "#0f0", renderer: { type: "mesh" } }]), { position: [0, 0, -1] });
      manager.play(await bench.assets([{ color: "#00f" }]), { position: [0, 0, 2], layers: 1 << 3 });
      // The manager's own transform means nothing.
      manager.scale.x = -1;
      manager.update(0.5);
      const pixels = [bench.render().at(), bench.render(bench.camera.clone().rotateY(Math.PI).translateZ(20)).at()];
      bench.camera.layers.set(3);
      pixels.push(bench.render().at());
      bench.scene.fog = new bench.three.Fog("black", 4, 12);
      pixels.push(bench.render().at());
      bench.scene.overrideMaterial = new bench.three.MeshBasicMaterial();
      return [...pixels, bench.render().at()];
    });
    near(
      seen,
      [
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
        [0, 0, level(0.5)],
        [0, 0, 0],
      ],
      1,
    );
  });

  test("a manager's effect follows an object, costs nothing out of view, and is the same when it is back", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const [manager, carrier] = [bench.manager(), new bench.three.Object3D()];
      const assets = await bench.assets([{ emission: { rate: 20 }, lifetime: 1, speed: 0.2, size: 0.1 }], {
        looping: true,
      });
      carrier.position.x = 100;
      const playing = manager.play(assets, { follow: carrier, seed: 3 });
      manager.update(5, bench.camera);
      const away = { ...manager.counts, lit: bench.render().lit().length };
      bench.camera.position.x = 100;
      for (let frame = 0; frame < 3; frame++) manager.update(0.1, bench.camera);
      const alone = assets.effect.createInstance();
      alone.setSeed(3);
      alone.teleport({ position: [100, 0, 0] });
      alone.seek(5.3);
      const isSame = playing.hash() === alone.hash();
      carrier.position.x = 101;
      for (let frame = 0; frame < 15; frame++) manager.update(0.1, bench.camera);
      const columns = bench
        .render()
        .lit()
        .map(([column]) => column);
      return { away, isSame, middle: columns.reduce((sum, column) => sum + column) / columns.length };
    });
    assert.deepEqual([seen.away, seen.isSame], [{ playing: 1, shown: 0, lit: 0 }, true]);
    near(seen.middle, 192, 6);
  });

  test("copies of an effect share draw calls, preloading readies their shaders, and disposing frees them", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench({ stencil: true });
      const [manager, { info }] = [bench.manager(), bench.renderer];
      const assets = await bench.assets([{ size: 0.05, renderer: { blend: "additive" } }]);
      bench.render();
      manager.preload(assets, 50);
      bench.renderer.compile(bench.scene, bench.camera);
      const programs = info.programs?.length;
      for (let copy = 0; copy < 50; copy++) manager.play(assets, { position: [copy / 16 - 1.5, 0, copy / 50] });
      manager.update(0.5);
      const [columns] = bench.render().extent();
      const drawn = { columns, calls: info.render.calls, newPrograms: (info.programs?.length ?? 0) - (programs ?? 0) };
      for (const owned of [manager, assets, bench.target]) owned?.dispose();
      return { ...drawn, geometries: info.memory.geometries, textures: info.memory.textures };
    });
    assert.deepEqual(seen, { columns: 200, calls: 1, newPrograms: 0, geometries: 0, textures: 0 });
  });
}
