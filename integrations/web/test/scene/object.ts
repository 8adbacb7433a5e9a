// What every three.js object has: order, visibility, layers, culling, picking, cloning.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { near } from "../near.js";

const [BLACK, RED, GREEN, BLUE, WHITE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];

export function objectTests(page: Page): void {
  test("`order` acts within an effect, and `renderOrder` and groups place it in the scene", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.play(
        { color: "#f00", renderer: { order: 50 } },
        { color: "#0f0", renderer: { order: -50 } },
      );
      const alone = bench.render().at();
      const glass = bench.square(3, 1, { color: "blue", transparent: true, depthWrite: false });
      const behindGlass = bench.render().at();
      effect.renderOrder = 1;
      const raised = bench.render().at();
      const group = new bench.three.Group().add(effect);
      group.renderOrder = -1;
      bench.scene.add(group);
      const inLowerGroup = bench.render().at();
      glass.removeFromParent();
      group.renderOrder = effect.renderOrder = 0;
      const nearer = await bench.add([{ color: "#fff", renderer: { order: -100 } }]);
      nearer.position.z = 1;
      nearer.update(0.5);
      return [alone, behindGlass, raised, inLowerGroup, bench.render().at()];
    });
    assert.deepEqual(seen, [RED, BLUE, RED, BLUE, WHITE]);
  });

  test("`visible` and `layers` hide it, and its own callbacks are the game's to set", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.play({ color: "#0f0" });
      effect.onBeforeRender = effect.onAfterRender = () => {};
      effect.visible = false;
      const hidden = bench.render().at();
      effect.visible = true;
      effect.layers.set(3);
      const onOtherLayer = bench.render().at();
      bench.camera.layers.set(3);
      return [hidden, onOtherLayer, bench.render().at()];
    });
    assert.deepEqual(seen, [BLACK, BLACK, GREEN]);
  });

  test("it is culled by where its particles are, and `Box3` measures those", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const calls = () => bench.render() && bench.renderer.info.render.calls;
      const effect = await bench.play({});
      effect.position.x = 50;
      effect.update(0.1);
      const leftBehind = bench.render().at();
      const box = new bench.three.Box3().setFromObject(effect);
      bench.camera.position.y = 50;
      const culled = calls();
      effect.frustumCulled = false;
      const unculled = calls();
      effect.dispose();
      // Its centre is 32 pixels outside the picture.
      const sprite = await bench.add([{ size: 200, renderer: { type: "point_sprite", sizing: "pixels" } }]);
      sprite.position.set(2.5, 50, 0);
      sprite.update(0.5);
      return { leftBehind, culled, unculled, box: [box.min.x, box.max.x], sprite: bench.render().extent() };
    });
    assert.deepEqual([seen.leftBehind, seen.culled, seen.unculled, seen.sprite], [WHITE, 0, 1, [68, 200]]);
    near(seen.box, [-Math.SQRT1_2, Math.SQRT1_2], 0.01);
  });

  test("rays go through it, unless it is pickable", async () => {
    const distances = await page.evaluate(async () => {
      const bench = new Bench();
      const { Raycaster, Vector2, Vector3 } = bench.three;
      const effect = await bench.play({ transform: { position: [1, 0, 2] } });
      bench.render();
      const hits = (x: number) => {
        const [aimed, picked] = [new Raycaster(new Vector3(x, 0, 10), new Vector3(0, 0, -1)), new Raycaster()];
        picked.setFromCamera(new Vector2(x / 2, 0), bench.camera);
        return [aimed, picked].flatMap((caster) => caster.intersectObject(bench.scene).map(({ point }) => point.z));
      };
      const ignored = [hits(0), hits(1.4)];
      effect.pickable = true;
      return [...ignored, hits(0), hits(1.4)];
    });
    assert.deepEqual(distances.slice(0, 3), [[], [], []]);
    near(distances[3], [2, 2], 1e-4);
  });

  test("a clone shows what its source does, wherever it is put, and then goes its own way", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const spray = { emission: { rate: 40 }, speed: 1, size: 0.1, lifetime: 1, color: { parameter: "tint" } };
      const source = await bench.add([spray], { parameters: [{ name: "tint", type: "color" }] });
      source.add(Object.assign(new bench.three.Object3D(), { name: "child" }));
      source.renderOrder = 7;
      source.instance.setSeed(5);
      source.instance.setDensity(0.5);
      source.instance.setParameter("tint", [0, 1, 0]);
      source.update(1);
      source.instance.stop();
      source.update(0.25);
      const original = bench.render();
      const [clone, shallow] = [bench.scene.clone().children[0] as typeof source, source.clone(false)];
      const sameHash = clone.instance.hash() === source.instance.hash();
      source.dispose();
      bench.scene.add(clone);
      clone.position.x = bench.camera.position.x = 20;
      clone.update(0);
      const unlike = bench.render().unlike(original);
      clone.update(1);
      const children = [clone, shallow].map((object) => object.children.map(({ name }) => name));
      const finished = [clone.instance.finished, shallow.instance.finished];
      return { sameHash, lit: original.lit().length > 100, unlike, children, finished, order: clone.renderOrder };
    });
    assert.ok(seen.unlike < 4, `${seen.unlike} pixels differ`);
    assert.deepEqual(
      { ...seen, unlike: 0 },
      { sameHash: true, lit: true, unlike: 0, children: [["child"], []], finished: [true, false], order: 7 },
    );
  });

  test("`copy` takes another effect with its material settings, and shares nothing that is disposed of", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const [red, green] = [await bench.play({ color: "#f00" }), await bench.play({ color: "#0f0" })];
      bench.square(3, 1, { color: "blue" });
      for (const material of green.material) material.depthTest = false;
      red.copy(green);
      green.dispose();
      return bench.render().at();
    });
    assert.deepEqual(seen, GREEN);
  });
}
