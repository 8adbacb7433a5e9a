// What a game and an effect tell each other: cues, quality, points and lights.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type EmitPoints, Runtime } from "motefx";
import { near } from "./near.js";

const runtime = await Runtime.load();
const draw = runtime.createDrawData();
const camera = { position: [0, 0, 10], forward: [0, 0, -1], fieldOfView: 90 } as const;
const load = (emitter: object, top: object = {}) =>
  runtime.loadEffect(JSON.stringify({ version: 1, duration: 1, looping: false, emitters: [emitter], ...top }));
const burst = (count: number) => ({ emission: { rate: 0, bursts: [{ count }] }, speed: 0, lifetime: 0.5 });

test("each cue comes once, and before its effect's end", () => {
  const cues = [
    { name: "cast", time: 0.25 },
    { name: "hit", time: 0.75 },
  ];
  const effect = load(burst(1), { cues });
  assert.deepEqual(effect.cues, ["cast", "hit"]);
  const instance = effect.createInstance();
  const heard = [0.5, 0.1, 5].map((seconds) => {
    instance.advance(seconds);
    return instance.cues();
  });
  assert.deepEqual(heard, [[cues[0]], [], [cues[1]]]);

  const manager = runtime.createManager();
  const playing = manager.play(effect);
  manager.update(5);
  assert.deepEqual(manager.events(), [
    ...cues.map((cue) => ({ kind: "cue", playing, ...cue })),
    { kind: "finished", playing },
  ]);
});

test("quality and distance choose a level of detail", () => {
  const effect = load({ ...burst(7), lod: { min_quality: 0.5, max_distance: 10 } });
  const liveAt = (quality: number, metres: number) => {
    const instance = effect.createInstance();
    instance.setQuality(quality);
    instance.setDistance(metres);
    instance.advance(0.1);
    return instance.live;
  };
  assert.deepEqual([liveAt(0, 0), liveAt(1, 20), liveAt(1, 5)], [0, 0, 7]);
  const managed = [0, 1].map((quality) => {
    const manager = runtime.createManager();
    manager.setQuality(quality);
    const playing = manager.play(effect);
    manager.update(0.1);
    return playing.live;
  });
  assert.deepEqual(managed, [0, 7]);
});

test("particles leave the game's points along their normals, with their velocities and colours", () => {
  const effect = load({ ...burst(1), speed: 2, launch: { points: {} }, renderer: { texture: null } });
  const listed: EmitPoints = [{ position: [1, 2, 3], normal: [5, 0, 0], velocity: [0, 4, 0], color: [1, 0, 0, 1] }];
  const drawn = () => {
    const { vertices } = draw.triangles();
    const mean = (part: number) => [0, 9, 18, 27].reduce((sum, at) => sum + (vertices[at + part] ?? 0) / 4, 0);
    return [0, 1, 2, 5, 6, 7].map(mean);
  };
  for (const points of [listed, Float32Array.of(1, 2, 3, 5, 0, 0, 0, 4, 0, 1, 0, 0, 1)]) {
    const [instance, manager] = [effect.createInstance(), runtime.createManager()];
    for (const target of [instance, manager.play(effect)]) target.setPoints(points);
    instance.advance(0.25);
    draw.fill([instance], camera);
    near(drawn(), [1.5, 3, 3, 1, 0, 0], 1e-3);
    manager.update(0.25);
    draw.fillFromManager(manager, camera);
    near(drawn(), [1.5, 3, 3, 1, 0, 0], 1e-3);
  }
  assert.throws(() => effect.createInstance().setPoints(new Float32Array(12)), /13 for each point/);
});

test("draw data lists the lights, and a layered material's extra rows", async () => {
  const light = { type: "light", color: "#f00", intensity: 5, range: 3 };
  const effect = load({ ...burst(1), modules: [light], renderer: { fresnel: {} } });
  const instance = effect.createInstance();
  instance.teleport({ position: [1, 2, 3] });
  instance.advance(0.25);
  draw.fill([instance], camera);
  assert.deepEqual(draw.lights(), [{ position: [1, 2, 3], range: 3, color: [1, 0, 0], intensity: 5 }]);
  const { shadingRows } = await effect.material(0);
  assert.ok(shadingRows > 8);
  assert.equal(draw.records().batches[0]?.extraRows.length, (shadingRows - 8) * 4);
});
