// Packs, and files that change while they play.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { motefx } from "../../example/site.js";
import { near } from "../near.js";

export function fileTests(page: Page, folder: string): void {
  test("a pack's effects download an image once, and share its texture until the last is disposed of", async () => {
    const sources = ["heart", "soft_dot"].map((own) => {
      const emitters = [
        { renderer: { texture: "builtin:smoke_puff" } },
        { renderer: { type: "mesh", texture: `builtin:${own}` } },
      ];
      writeFileSync(join(folder, `${own}.json`), JSON.stringify({ version: 1, emitters }));
      return join(folder, `${own}.json`);
    });
    motefx("pack", ...sources, "-o", join(folder, "pack"));
    const images: string[] = [];
    page.on("request", (request) => /pack\/.*\.png$/.test(request.url()) && images.push(request.url()));
    const textures = await page.evaluate(async () => {
      const bench = new Bench({ alpha: true });
      const { runtime, EffectAssets } = bench.motefx;
      const load = async (name: string) => EffectAssets.load(await runtime.fetchEffect(`pack/${name}.json`));
      const [manager, all] = [bench.manager(), await Promise.all(["heart", "soft_dot"].map(load))];
      for (const assets of all) manager.play(assets);
      manager.update(1);
      bench.render();
      const count = () => bench.renderer.info.memory.textures;
      return all.map((assets) => {
        const before = count();
        manager.unload(assets);
        assets.dispose();
        return before - count();
      });
    });
    // Each frees its mesh's image and its billboard's outlines, and the last frees the shared image too.
    assert.deepEqual([textures, images.length], [[2, 3], 3]);
  });

  test("a watched file shows its edits in every engine, keeps the time, and survives a broken save", async () => {
    const save = (color: string, cut?: number) => {
      const emitter = {
        emission: { rate: 0, bursts: [{ count: 1 }] },
        lifetime: 100,
        speed: 0,
        size: { parameter: "size" },
        color,
      };
      const parameters = [{ name: "size", type: "number", min: 0, max: 2 }];
      const file = JSON.stringify({
        version: 1,
        looping: false,
        parameters,
        emitters: [{ ...emitter, renderer: { texture: null } }],
      });
      writeFileSync(join(folder, "live.json"), file.slice(0, cut));
    };
    save("#ff0000");
    const game = await page.evaluateHandle(async () => {
      const [bench, flat, errors] = [new Bench(), new PixiBench(), [] as string[]];
      const assets = await bench.motefx.EffectAssets.load(await bench.motefx.runtime.fetchEffect("live.json"));
      const [object, manager] = [new bench.motefx.EffectObject(assets), bench.manager()];
      const sprite = flat.world.addChild(new flat.motefx.EffectSprite(assets, { pixelsPerMetre: 64 }));
      const steered = [object.instance, manager.play(assets, { position: [1, 0, 0] }), sprite.instance];
      bench.scene.add(object);
      for (const one of steered) one.setParameter("size", 0.5);
      for (const one of [object, manager, sprite]) one.update(2);
      const original = console.error;
      console.error = (message) => errors.push(message);
      const unwatch = assets.watch();
      const look = () => {
        manager.update(0);
        const [picture, stage] = [bench.render(), flat.render()];
        const colors = [picture.at(), picture.at(192, 128), stage.at()].join(" ");
        return {
          colors,
          areas: [picture.lit().length, stage.lit().length],
          times: steered.map(({ time }) => time),
          errors,
        };
      };
      const end = () => {
        unwatch();
        console.error = original;
      };
      return { look, end };
    });
    const shows = (color: string) =>
      page.waitForFunction(
        ([game, color]) => game.look().colors === `${color} ${color} ${color}`,
        [game, color] as const,
        { polling: 50, timeout: 20_000 },
      );
    await shows("255,0,0");
    save("#00ff00", 60);
    await page.waitForFunction((game) => game.look().errors.length > 0, game, { polling: 50, timeout: 20_000 });
    await shows("255,0,0");
    save("#0000ff");
    await shows("0,0,255");
    const { areas, times, errors } = await game.evaluate((game) => game.look());
    await game.evaluate((game) => game.end());
    near(
      [areas, times],
      [
        [2 * 32 * 32, 32 * 32],
        [2, 2, 2],
      ],
      1e-6,
    );
    assert.match(errors[0] ?? "", /live\.json was not reloaded: line 1/);
  });
}
