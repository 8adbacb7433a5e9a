// What the scene and the renderer do to every object: other passes, fog, clipping, depth and cameras.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { level, near } from "../near.js";

export function passTests(page: Page): void {
  test("override materials, swapped materials and shadow maps draw nothing of it", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const { three, scene, renderer } = bench;
      const effect = await bench.play({}, { renderer: { type: "mesh", solid: true } }, { renderer: { distortion: 1 } });
      const shown = bench.render();
      const overrides = [new three.MeshNormalMaterial(), new three.MeshDepthMaterial(), new three.MeshBasicMaterial()];
      const overridden = overrides.map((material) => {
        scene.overrideMaterial = material;
        return [bench.render().lit().length, renderer.info.render.triangles];
      });
      scene.overrideMaterial = null;
      const afterwards = bench.render().unlike(shown);

      // Selective bloom does this, and a game's own `onAfterRender` leaves the count of records standing.
      effect.onAfterRender = () => {};
      effect.traverse((part) => Object.assign(part, { castShadow: true }));
      bench.render();
      const own = effect.material;
      Object.assign(effect, { material: overrides[2] });
      const swapped = bench.render().lit().length;
      effect.material = own;

      const wall = new three.Mesh(new three.PlaneGeometry(9, 9), new three.MeshLambertMaterial());
      const sun = new three.DirectionalLight();
      wall.position.z = -1;
      sun.position.set(3, 0, 2);
      scene.add(wall, sun);
      const unshadowed = bench.render();
      wall.receiveShadow = sun.castShadow = renderer.shadowMap.enabled = true;
      wall.material.needsUpdate = true;
      const shadow = bench.render().unlike(unshadowed);
      bench.square(1, 0, { side: three.DoubleSide }).castShadow = true;
      const realShadow = bench.render().unlike(unshadowed) > 1000;
      renderer.shadowMap.enabled = false;
      return {
        shown: shown.lit().length > 4000,
        overridden: overridden.flat(),
        afterwards,
        swapped,
        shadow,
        realShadow,
      };
    });
    assert.deepEqual(seen, {
      shown: true,
      overridden: [0, 0, 0, 0, 0, 0],
      afterwards: 0,
      swapped: 0,
      shadow: 0,
      realShadow: true,
    });
  });

  test("fog of both kinds tints what covers, and fades what adds or multiplies", async () => {
    // Each fog is half way at the particle, 10 m from the camera. The particle is red at half alpha, over blue.
    const expected = {
      alpha: [0.25, 0.25, 0.5],
      premultiplied: [0.25, 0.25, 0.5],
      additive: [0.25, 0, 1],
      multiply: [0, 0, 0.75],
    };
    for (const [blend, light] of Object.entries(expected)) {
      const seen = await page.evaluate(async (blend) => {
        const bench = new Bench();
        const { Fog, FogExp2, Color } = bench.three;
        await bench.play({ color: "#f00", opacity: 0.5, renderer: { blend } });
        bench.scene.background = new Color("blue");
        return [new Fog("lime", 5, 15), new FogExp2("lime", Math.sqrt(Math.LN2) / 10), new Fog("lime", 1, 2)].map(
          (fog) => {
            bench.scene.fog = fog;
            return bench.render().at();
          },
        );
      }, blend);
      const lost = blend === "additive" || blend === "multiply" ? [0, 0, 1] : [0, 0.5, 0.5];
      near(
        seen,
        [light, light, lost].map((color) => color.map(level)),
        2,
        blend,
      );
    }
  });

  test("on a canvas, with fog and tone mapping, a particle is the colour of a plain mesh", async () => {
    const [particle, mesh, unfogged] = await page.evaluate(async () => {
      const bench = new Bench();
      const effect = await bench.play({ color: "#c86432", opacity: 0.6 });
      bench.target = null;
      bench.scene.fog = new bench.three.Fog("#3060c0", 5, 20);
      bench.renderer.toneMapping = bench.three.ReinhardToneMapping;
      const particle = bench.render().at();
      effect.visible = false;
      bench.square(1, 0, { color: "#c86432", opacity: 0.6, transparent: true });
      const mesh = bench.render().at();
      bench.scene.fog = null;
      const unfogged = bench.render().at();
      bench.renderer.toneMapping = bench.three.NoToneMapping;
      return [particle, mesh, unfogged];
    });
    near(particle, mesh, 1.5);
    assert.notDeepEqual(mesh, unfogged);
  });

  test("the renderer's clipping planes, and a material's own, cut quads, meshes and strips", async () => {
    const beam = { transform: { position: [-0.5, 0, 0] }, renderer: { type: "beam", end: [0.5, 0, 0] } };
    for (const emitter of [{}, { renderer: { type: "mesh" } }, beam]) {
      const extents = await page.evaluate(async (emitter) => {
        const bench = new Bench();
        const { Plane, Vector3 } = bench.three;
        const effect = await bench.play(emitter);
        const whole = bench.render().extent();
        bench.renderer.clippingPlanes = [new Plane(new Vector3(1, 0, 0), -0.25)];
        const cut = bench.render().extent();
        bench.renderer.localClippingEnabled = true;
        for (const material of effect.material) material.clippingPlanes = [new Plane(new Vector3(0, 1, 0), 0)];
        return [whole, cut, bench.render().extent()];
      }, emitter);
      near(
        extents,
        [
          [64, 64],
          [16, 64],
          [16, 32],
        ],
        0,
        JSON.stringify(emitter),
      );
    }
  });

  test("depth tests and soft particles work with ordinary, logarithmic and reversed depth", async () => {
    for (const options of [{}, { logarithmicDepthBuffer: true }, { reversedDepthBuffer: true }]) {
      const seen = await page.evaluate(async (options) => {
        const bench = new Bench(options);
        const { three, renderer, scene } = bench;
        const effect = await bench.play({ renderer: { soft_distance: 2 } });
        const wall = bench.square(9, 0, { color: "black" });
        const earlier = new three.WebGLRenderTarget(256, 256, { depthTexture: new three.DepthTexture(256, 256) });
        bench.surroundings.depth = earlier.depthTexture;
        const perspective = new three.PerspectiveCamera(40, 1, 0.1, 100).translateZ(10);
        return [perspective, bench.camera].flatMap((camera) =>
          [0.1, -0.5].map((z) => {
            wall.position.z = z;
            // The effect is left in this pass, where it must not read the depth that is being drawn.
            renderer.setRenderTarget(earlier);
            renderer.render(scene.add(effect), camera);
            return bench.render(camera).at()[0];
          }),
        );
      }, options);
      near(seen, [0, level(0.25), 0, level(0.25)], 2, JSON.stringify(options));
    }
  });

  test("each camera sees the nearer particle on top, after one update", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const { ArrayCamera, PerspectiveCamera, Vector4 } = bench.three;
      const color = {
        keys: [
          { t: 0, color: "#f00" },
          { t: 0.25, color: "#0f0" },
        ],
      };
      const emission = { rate: 0, bursts: [{ count: 1 }, { time: 0.3, count: 1 }] };
      const effect = await bench.add([{ emission, color, speed: 2, launch: { aim: "given", direction: [0, 0, 1] } }]);
      const [front, back] = [0, 1].map((side) => {
        const camera = new PerspectiveCamera().rotateY(side * Math.PI).translateZ(5);
        camera.updateMatrixWorld();
        return camera;
      }) as [InstanceType<typeof PerspectiveCamera>, InstanceType<typeof PerspectiveCamera>];
      effect.update(0.5, front);
      const apart = [front, back, front].map((camera) => bench.render(camera).at());
      front.viewport = new Vector4(0, 0, 128, 256);
      back.viewport = new Vector4(128, 0, 128, 256);
      const split = bench.render(new ArrayCamera([front, back]));
      return [...apart, split.at(64), split.at(192)].map(([red]) => (red ? "red" : "green"));
    });
    assert.deepEqual(seen, ["red", "green", "red", "red", "green"]);
  });

  test("distortion bends what has been drawn, on any target, or the scene's colour if that is given", async () => {
    const seen = await page.evaluate(async () => {
      const bench = new Bench();
      const { three, renderer } = bench;
      // It moves what is behind it half a metre right and half a metre up.
      const embedded = [bench.png(1, () => "rgb(255 255 0)")];
      const haze = await bench.add([{ size: 3, renderer: { texture: "embedded:0", distortion: 0.5 } }], { embedded });
      haze.position.z = 1;
      haze.update(0.5);
      const wall = bench.square(0.25, -1, { color: "#c86432" });
      const spark = await bench.play({ size: 0.25, color: "#3264c8", transform: { position: [-1, 0, 0] } });
      const look = () => {
        const picture = bench.render();
        return [picture.at(128, 128), picture.at(160, 96), picture.at(64, 128), picture.at(96, 96)];
      };
      const plain = bench.target;
      const multisampled = new three.WebGLRenderTarget(256, 256, { samples: 4, colorSpace: three.SRGBColorSpace });
      const copied = [plain, multisampled, null].map((target) => {
        bench.target = target;
        return look();
      });
      const earlier = new three.WebGLRenderTarget(256, 256, { type: three.HalfFloatType });
      renderer.setRenderTarget(earlier);
      renderer.render(wall, bench.camera);
      bench.surroundings.color = earlier.texture;
      const given = look();
      for (const object of [haze, spark]) object.dispose();
      return { copied, given };
    });
    const [black, wall, spark] = [
      [0, 0, 0],
      [200, 100, 50],
      [50, 100, 200],
    ];
    for (const pixels of seen.copied) near(pixels, [black, wall, black, spark], 1);
    near(seen.given, [black, wall, spark, black], 1);
  });
}
