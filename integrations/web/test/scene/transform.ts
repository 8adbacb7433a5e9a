// Where the object is, and mirrors.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { near } from "../near.js";

export function transformTests(page: Page): void {
  test("a seek happens where the object is, even if it is placed afterwards", async () => {
    const columns = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.add([{}]);
      const column = () =>
        Math.min(
          ...bench
            .render()
            .lit()
            .map(([column]) => column),
        );
      effect.instance.seek(1);
      effect.position.x = 1;
      effect.update(0);
      const first = column();
      effect.position.x = -1;
      effect.instance.seek(2);
      return [first, column()];
    });
    assert.deepEqual(columns, [160, 32]);
  });

  test("under a parent with uneven scales of any signs, particles are where a child mesh would be", async () => {
    for (const signs of [0, 1, 2, 3, 4, 5, 6, 7]) {
      const seen = await page.evaluate(async (signs) => {
        const bench = new Bench();
        const { Group, Vector3, Box3, Raycaster } = bench.three;
        const launch = { aim: "given", direction: [2, 1, 2] };
        const effect = await bench.add([{ launch, speed: 3, size: 0.2, lifetime: 0.6 }], {}, { eventCapacity: 1 });
        const parent = new Group().add(effect).rotateY(0.3).rotateZ(0.2).translateZ(0.4);
        parent.scale.fromArray([1, 2, 4].map((bit) => (signs & bit ? -1 : 1) * (0.7 + bit / 8)));
        bench.scene.add(parent);
        effect.update(0.5);
        const [place, end] = [0.5, 0.6].map((time) => parent.localToWorld(new Vector3(2, 1, 2).multiplyScalar(time)));
        const { x, y, z } = place as InstanceType<typeof Vector3>;
        const lit = bench.render().at(Math.round(128 + 64 * x), Math.round(128 - 64 * y))[0];
        const centre = new Box3().setFromObject(effect).getCenter(new Vector3());
        effect.pickable = true;
        const [hit] = new Raycaster(new Vector3(x, y, 9), new Vector3(0, 0, -1)).intersectObject(effect);
        effect.update(0.2);
        const [death] = effect.instance.events();
        const velocity = parent.localToWorld(new Vector3(2, 1, 2)).sub(parent.position);
        return {
          got: [lit, centre.toArray(), hit?.point.z, death?.position, death?.velocity],
          wanted: [255, [x, y, z], z, end?.toArray(), velocity.toArray()],
        };
      }, signs);
      near(seen.got, seen.wanted, 1e-3, `signs ${signs}`);
    }
  });

  test("a mirrored effect is its mirror image, with meshes the right way out", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      bench.surroundings.lightDirection.set(0, 1, 1);
      const spray = { emission: { rate: 12 }, transform: { rotation: [20, 0, -40] }, speed: 2, size: 0.6, lifetime: 1 };
      const mesh = { type: "mesh", mesh: "builtin:torus", lighting: 1 };
      const emitters = [
        { ...spray, modules: [{ type: "gravity" }, { type: "vortex" }], renderer: { ...mesh, solid: true } },
        { ...spray, space: "local", opacity: 0.7, renderer: { ...mesh, mesh: "builtin:sphere" } },
      ];
      const pictures = [];
      for (const sign of [1, -1]) {
        const effect = await bench.add(emitters);
        effect.scale.x = sign;
        effect.update(0.9);
        pictures.push(bench.render());
        effect.dispose();
      }
      const [plain, mirrored] = pictures as [(typeof pictures)[0], (typeof pictures)[0]];
      return { lit: plain.lit().length, flipped: plain.unlike(mirrored, true), unflipped: plain.unlike(mirrored) };
    });
    assert.ok(seen.flipped < seen.lit / 200 && seen.unflipped > seen.lit / 2, JSON.stringify(seen));
  });

  test("a mesh is lit alike under a mirror, and a parent that is flat or of no size stops nothing", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.add([
        {
          space: "local",
          renderer: { type: "mesh", mesh: "builtin:sphere", blend: "additive", lighting: 1 },
          opacity: 0.3,
        },
      ]);
      return [
        [1, 1, 1],
        [-1, 1, 1],
        [1, 1, 0],
        [0, 0, 0],
      ].map((scale) => {
        effect.scale.fromArray(scale);
        effect.update(0.1);
        return bench.render().at(128, 112)[0];
      });
    });
    near(seen, [seen[0], seen[0], seen[0], 0], 2);
    assert.ok((seen[0] ?? 0) > 100);
  });

  test("turning round by a mirror leaves world-space particles where they were, under the same wind", async () => {
    const boxes = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.add([{ modules: [{ type: "gravity", acceleration: [2, 0, 2] }] }]);
      effect.position.set(5, 0, 7);
      return [1, -1, 1].map((sign) => {
        effect.scale.x = sign;
        effect.update(0.5);
        const { min = [], max = [] } = effect.instance.bounds() ?? {};
        return [0, 1, 2].map((axis) => ((min[axis] ?? 0) + (max[axis] ?? 0)) / 2);
      });
    });
    near(
      boxes,
      [0.5, 1, 1.5].map((time) => [5 + time * time, 0, 7 + time * time]),
      0.01,
    );
  });
}
