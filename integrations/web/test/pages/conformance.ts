// Draws the conformance set's cases with each engine's manager.

import * as forPixi from "motefx/pixi";
import * as forThree from "motefx/three";
import * as pixi from "pixi.js";
import * as three from "three";
import type SCENE from "../../../conformance/cases.json";
import { runtime } from "./bench.js";
import { difference, fetchImage, pixelsOf } from "./pixels.js";

type Scene = typeof SCENE;
type Case = Scene["cases"][0] & { file: string };

async function inThree(
  { size: [width = 0, height = 0], seed, background, camera, wall }: Scene,
  cases: Case[],
  { isLinear = true, hasDepth = true } = {},
) {
  const renderer = new three.WebGLRenderer(isLinear ? { outputBufferType: three.HalfFloatType } : {});
  // With this, three.js blends in its own float target and encodes afterwards. It changes no colour.
  if (isLinear) renderer.toneMapping = three.LinearToneMapping;
  renderer.setSize(width, height);
  const lens = new three.PerspectiveCamera(camera.field_of_view, width / height, 0.1, 100);
  lens.position.fromArray(camera.position);
  const [low, high] = [wall.min, wall.max].map((corner) => new three.Vector3(...corner)) as [
    three.Vector3,
    three.Vector3,
  ];
  const board = new three.Mesh(
    new three.PlaneGeometry(high.x - low.x, high.y - low.y),
    new three.MeshBasicMaterial({ color: wall.color, depthWrite: hasDepth }),
  );
  board.position.lerpVectors(low, high, 0.5);
  const [manager, solids] = [
    new forThree.EffectManager(runtime),
    new three.WebGLRenderTarget(width, height, { depthTexture: new three.DepthTexture(width, height) }),
  ];
  const scene = Object.assign(new three.Scene().add(board, manager), { background: new three.Color(background) });
  if (hasDepth) manager.surroundings.depth = solids.depthTexture;
  const results = [];
  for (const { name, file, time, wall: hasWall } of cases) {
    const playing = manager.play(await forThree.EffectAssets.load(runtime.loadEffect(file)), { seed });
    playing.seek(time);
    manager.update(0);
    board.visible = hasWall;
    renderer.setRenderTarget(solids);
    renderer.render(board, lens);
    renderer.setRenderTarget(null);
    renderer.render(scene, lens);
    results.push({ name, hash: playing.hash(), png: renderer.domElement.toDataURL() });
    playing.remove();
  }
  return results;
}

async function inPixi({ size: [width = 0, height = 0], seed, background, camera, wall }: Scene, cases: Case[]) {
  const renderer = new pixi.WebGLRenderer();
  await renderer.init({ width, height, background });
  const cameraDistance = camera.position[2] ?? 0;
  const pixelsPerMetre = height / 2 / (cameraDistance * Math.tan((camera.field_of_view * Math.PI) / 360));
  const [[left = 0, bottom = 0], [right = 0, top = 0]] = [wall.min, wall.max];
  const board = new pixi.Graphics({ scale: pixelsPerMetre })
    .rect(left, -top, right - left, top - bottom)
    .fill(wall.color);
  const manager = new forPixi.EffectManager(runtime, { pixelsPerMetre, cameraDistance });
  const stage = new pixi.Container({ x: width / 2, y: height / 2, children: [board, manager] });
  const results = [];
  for (const { name, file, time, wall: hasWall } of cases) {
    const playing = manager.play(await forPixi.EffectAssets.load(runtime.loadEffect(file)), { seed });
    playing.seek(time);
    manager.update(0);
    board.visible = hasWall;
    renderer.render(stage);
    results.push({ name, hash: playing.hash(), png: (renderer.canvas as HTMLCanvasElement).toDataURL() });
    playing.remove();
  }
  return results;
}

/** How far each of PixiJS's pictures is from three.js's on a canvas, in a scene with no depth. */
async function pixiFromThree(scene: Scene, cases: Case[]): Promise<[string, number][]> {
  const [flat, deep] = [await inPixi(scene, cases), await inThree(scene, cases, { isLinear: false, hasDepth: false })];
  const pixels = async (png = "") => pixelsOf(await fetchImage(png));
  return Promise.all(
    flat.map(
      async ({ name, png }, at): Promise<[string, number]> => [
        name,
        difference(await pixels(png), await pixels(deep[at]?.png)),
      ],
    ),
  );
}

export const engines = {
  three: inThree,
  threeOnCanvas: (scene: Scene, cases: Case[]) => inThree(scene, cases, { isLinear: false }),
  pixi: inPixi,
  pixiFromThree,
};
