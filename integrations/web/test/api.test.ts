// The package in Node.js, on the effect that the C tests use: a flame of 100 particles a second that live for one
// second, and sparks that drop from 1 m onto the ground.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { type Collider, MotefxError, Runtime } from "motefx";
import { EffectAssets, EffectObject } from "motefx/three";
import { near } from "./near.js";

const wasm = readFileSync("dist/motefx.wasm");
const runtime = await Runtime.load();
const file = readFileSync("../../crates/ffi/tests/torch.json");
const torch = runtime.loadEffect(file);
const camera = { position: [0, 0, 10], forward: [0, 0, -1], fieldOfView: 90 } as const;

function refuses(status: MotefxError["status"], message: RegExp, act: () => unknown): void {
  assert.throws(act, (error) => error instanceof MotefxError && error.status === status && message.test(error.message));
}

test("an effect says what it holds", () => {
  assert.deepEqual(
    [torch.name, torch.duration, torch.looping, torch.emitters],
    ["Torch", 5, true, ["Flame", "Sparks"]],
  );
  assert.deepEqual(torch.parameters, [
    { name: "heat", initial: [1], range: [0, 2] },
    { name: "tint", initial: [1, 1, 1, 1] },
  ]);
  assert.deepEqual(
    torch.textures.map((texture) => ("path" in texture ? texture.path : texture.bytes.length)),
    [70, "torch_assets/streak.png"],
  );
  assert.deepEqual(
    torch.layers.map((layer) => `${layer.shape} ${layer.state.blend}`),
    ["facing_camera additive", "strip alpha", "mesh alpha"],
  );
  assert.deepEqual(torch.layers[2]?.mesh?.positions, Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0));
  assert.match(
    runtime.loadEffect('{ "version": 1, "emitters": [{ "emission": { "rate": 0 } }] }').warnings.join(),
    /no rate/,
  );
});

test("a file's numbers are read to the nearest, however they are written", () => {
  const durationOf = (text: string) => runtime.loadEffect(`{ "version": 1, "duration": ${text} }`).duration;
  assert.deepEqual(["2.5", "25e-1", "0.025E+2", `2.5${"0".repeat(400)}1`].map(durationOf), [2.5, 2.5, 2.5, 2.5]);
  refuses("bad_effect", /1e999 is too large a number/, () => durationOf("1e999"));
  refuses("bad_effect", /write 2\.5 with no quotes/, () => durationOf('"2,5"'));
  for (const text of ['""', '"0x10"']) refuses("bad_effect", /found the text "\w*"$/, () => durationOf(text));
});

test("an instance plays, seeks, thins out and stops", () => {
  const [played, sought] = [torch.createInstance(), torch.createInstance()];
  for (let frame = 0; frame < 36; frame++) played.advance(1 / 24);
  sought.seek(1.5);
  assert.deepEqual([played.time, played.live, played.hash()], [1.5, 100, sought.hash()]);
  sought.setSeed(2);
  sought.advance(0);
  assert.notEqual(played.hash(), sought.hash());

  played.setParameter("heat", 2);
  played.advance(86400);
  near(played.live, 200, 1);
  played.setDensity(0.25);
  played.advance(2);
  near(played.live, 50, 20);

  sought.stop();
  sought.advance(0.5);
  assert.equal(sought.finished, false);
  sought.advance(0.6);
  assert.equal(sought.finished, true);
  sought.restart();
  sought.advance(0.255);
  assert.equal(sought.live, 25);
  sought.clear();
  assert.equal(sought.bounds(), undefined);
});

test("an instance moves, turns, emits and reports collisions", () => {
  const instance = torch.createInstance({ eventCapacity: 2 });
  // A quarter turn about Z sends the flame along -X.
  instance.teleport({ position: [10, 0, 0], rotation: [0, 0, 1, 1], scale: 2 });
  instance.advance(1);
  near(instance.bounds()?.min[0], 10 - 4 - 0.7, 0.5);

  instance.setTransform({ position: [3, 0, 0] });
  instance.restart();
  instance.emit("Sparks", 3);
  do instance.advance(1 / 60);
  while (instance.events().length === 0);
  const [event] = instance.events();
  assert.deepEqual([event?.kind, event?.emitter, event?.normal, instance.missedEvents], ["collision", 1, [0, 1, 0], 1]);
  near(event?.position[0], 3, 0.01);
});

test("draw data comes in both forms, after the memory has grown and the effect has gone", () => {
  const effect = runtime.loadEffect(file);
  const [instances, draw] = [[effect.createInstance(), effect.createInstance()], runtime.createDrawData()];
  effect.dispose();
  runtime.loadEffect('{ "version": 1, "emitters": [{ "emission": { "rate": 1e6 } }] }').createInstance();
  for (const instance of instances) instance.advance(0.305);
  draw.fill(instances, camera);

  const { particles, batches } = draw.records();
  assert.deepEqual([particles.length, batches[0]?.recordCount, batches[0]?.shading.intensity], [60 * 8, 60, 3]);
  assert.equal(batches[0]?.effect, effect);
  const { vertices, indices, calls } = draw.triangles();
  assert.deepEqual([vertices.length, indices.length, calls[0]?.state.blend], [60 * 4 * 9, 60 * 6, "additive"]);
  near(vertices[0], -0.25, 1e-6);
});

test("plain triangles are trimmed, with a hole in a ring", () => {
  const effect = runtime.loadEffect(readFileSync("../conformance/effects/trimming.json"));
  const [instance, draw] = [effect.createInstance(), runtime.createDrawData()];
  instance.seek(1);
  draw.fill([instance], { ...camera, heightPixels: 20_000 });
  const { vertices, indices, calls } = draw.triangles();
  assert.equal(vertices.length / 9, 4 * 16 + 32);
  const { firstIndex = 0, indexCount = 0 } = calls.at(-1) ?? {};
  let area = 0;
  for (let at = firstIndex; at < firstIndex + indexCount; at += 3) {
    const side = (corner: number, axis: number) =>
      (vertices[9 * (indices[at + corner] ?? 0) + axis] ?? 0) - (vertices[9 * (indices[at] ?? 0) + axis] ?? 0);
    area += (side(1, 0) * side(2, 1) - side(1, 1) * side(2, 0)) / 2;
  }
  // The ring's 32 texels are 1.6 m. It shows from 7 to 15 of them out, and filtering spreads it by one each way.
  near(area, Math.PI * (16 ** 2 - 6 ** 2) * (1.6 / 32) ** 2, 0.15);
});

test("bad files and arguments throw, and change nothing", async () => {
  refuses("bad_effect", /line 2.*emitters/, () => runtime.loadEffect('{ "version": 1,\n"emiters": [] }'));
  refuses("bad_effect", /64/, () => runtime.loadEffect("[".repeat(1e6)));
  refuses("bad_effect", /line/, () => runtime.loadEffect(file.subarray(0, 300)));
  refuses("bad_effect", /64 MiB/, () => runtime.loadEffect(new Uint8Array(65 << 20)));
  refuses("out_of_memory", /no memory/, () => torch.createInstance({ eventCapacity: 4e9 }));

  const [abused, spared] = [torch.createInstance(), torch.createInstance()];
  refuses("bad_argument", /seconds/, () => abused.advance(Number.NaN));
  refuses("bad_argument", /seed/, () => abused.setSeed(-1));
  refuses("bad_argument", /count/, () => abused.emit("Sparks", 0.5));
  refuses("bad_argument", /Flame, Sparks/, () => abused.emit("Smoke", 1));
  refuses("bad_argument", /"kälte"/, () => abused.setParameter("kälte", 1));
  refuses("bad_argument", /scale/, () => abused.setTransform({ scale: 0 }));
  const short = { width: 2, height: 2, rgba: new Uint8Array(15) };
  refuses("bad_argument", /15 bytes/, () => torch.mipmaps(0, 0, short, { layers: 256, side: 2048 }));
  await assert.rejects(torch.material(3), { status: "bad_argument", message: /layer/ });
  const flat = { ...camera, position: [0, 0] as never };
  refuses("bad_argument", /finite numbers/, () => runtime.createDrawData().fill([abused], flat));
  const foreign = (await Runtime.load(wasm)).createDrawData();
  refuses("bad_argument", /another runtime/, () => foreign.fill([abused], camera));
  for (const instance of [abused, spared]) instance.advance(1);
  assert.equal(abused.hash(), spared.hash());

  abused.dispose();
  abused.dispose();
  refuses("null_pointer", /disposed/, () => abused.advance(1));
});

test("a seek or an advance that is too much work throws, but an object's update only warns", async (context) => {
  const emitter = {
    emission: { rate: 1000 },
    lifetime: 3600,
    modules: [{ type: "noise" }],
    renderer: { texture: null },
  };
  const effect = runtime.loadEffect(JSON.stringify({ version: 1, emitters: [emitter] }));
  const instance = effect.createInstance();
  refuses("seek_too_long", /limit/, () => instance.seek(3600));
  instance.advance(1);
  near([instance.time, instance.live], [3601, 1000], 20);
  refuses("seek_too_long", /limit/, () => instance.advance(7200));
  instance.dispose();

  const [object, warn] = [
    new EffectObject(await EffectAssets.load(effect)),
    context.mock.method(console, "warn", async () => {}),
  ];
  object.update(3600);
  object.update(1);
  assert.match(warn.mock.calls.map((call) => call.arguments[0]).join("\n"), /^.*limit.*$/);
  near(object.instance.live, 1000, 20);
  object.dispose();
});

test("a manager plays, steers, culls, thins and forgets", () => {
  const brief = runtime.loadEffect(
    '{ "version": 1, "looping": false, "duration": 1, "emitters": [{ "lifetime": 1 }] }',
  );
  const [manager, draw] = [runtime.createManager({ eventCapacity: 4 }), runtime.createDrawData()];
  manager.preload(torch, 3);
  const [seeded, fast, held] = [{ seed: 1 }, { speed: 2, layers: 2 }, { paused: true }].map((how) =>
    manager.play(torch, how),
  );
  const [once, kept] = [
    manager.play(brief),
    manager.play(brief, { keep: true, position: [0, 0, 500], maxDistance: 50 }),
  ];
  assert.ok(seeded && fast && held);
  seeded.emit("Sparks", 1);
  const viewer = { position: [0, 0, 0], clipFromWorld: [0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1] } as const;
  const [alone, happened] = [torch.createInstance(), new Set<string>()];
  alone.emit("Sparks", 1);
  for (let frame = 0; frame < 150; frame++) {
    manager.update(1 / 60, [viewer]);
    alone.advance(1 / 60);
    for (const { kind, playing } of manager.events()) happened.add(`${kind} ${[seeded, once, kept].indexOf(playing)}`);
  }
  near([seeded.time, fast.time, held.time], [2.5, 5, 0], 1e-6);
  assert.equal(seeded.hash(), alone.hash());
  assert.notEqual(fast.seed, held.seed);
  assert.ok(
    ["particle 0", "finished 1", "finished 2"].every((event) => happened.has(event)) && !happened.has("particle 2"),
  );
  assert.deepEqual(
    [once.exists, kept.exists, kept.finished, kept.shown, manager.counts.playing],
    [false, true, true, false, 4],
  );
  once.setParameter("heat", 1);

  draw.fillFromManager(manager, camera, 2);
  assert.equal(draw.records().batches[0]?.effect, torch);
  assert.equal(draw.records().batches[0]?.recordCount, fast.live);
  seeded.setPriority(1);
  manager.setBudget(torch.capacity);
  manager.update(1.5);
  assert.deepEqual([seeded.live, fast.live], [100, 0]);

  refuses("bad_argument", /scale/, () => manager.play(torch, { scale: 0 }));
  manager.unload(torch);
  assert.deepEqual([seeded.exists, manager.counts.playing], [false, 1]);
  manager.dispose();
  kept.restart();
});

test("instances and managers take colliders, places to emit from, and a shifted origin", () => {
  const emitter = { emission: { rate: 0, budget: 10 }, lifetime: 9, speed: 0, modules: [{ type: "game_colliders" }] };
  const effect = runtime.loadEffect(JSON.stringify({ version: 1, emitters: [emitter] }));
  const [instance, manager] = [
    effect.createInstance({ eventCapacity: 9 }),
    runtime.createManager({ eventCapacity: 9 }),
  ];
  const playing = manager.play(effect);
  const colliders: Collider[] = [
    { id: 1, shape: "plane", position: [0, -1, 0] },
    { id: 2 ** 40, shape: "sphere", position: [10, 0, 0], radius: 0.5 },
    { id: 3, shape: "capsule", position: [20, 0, 0], radius: 0.25, height: 2 },
    { id: 4, shape: "box", position: [30, 0, 0], size: [1, 3, 1] },
  ];
  for (const one of [instance, manager]) one.setColliders(colliders);
  for (const one of [instance, playing]) {
    for (const x of [0, 10, 20, 30]) one.emit(0, 1, { position: [x, 3, 0], velocity: [0, -5, 0] });
  }
  const hits: number[][][] = [[], []];
  for (let frame = 0; frame < 60; frame++) {
    instance.advance(1 / 60);
    manager.update(1 / 60);
    if (frame === 3) for (const one of [instance, manager]) one.shiftOrigin([0, 0, 7]);
    hits[0]?.push(...instance.events().map(({ position }) => position));
    hits[1]?.push(...manager.events().flatMap((event) => (event.kind === "particle" ? [event.particle.position] : [])));
  }
  for (const found of hits)
    near(
      found,
      [
        [30, 1.5, 7],
        [20, 1, 7],
        [10, 0.5, 7],
        [0, -1, 7],
      ],
      0.01,
    );
  refuses("bad_argument", /collider 0/, () => manager.setColliders([{ id: 1, shape: "cone" as never }]));
});

test("the npm package holds what it exports, at the simulator's version", () => {
  const [packed] = JSON.parse(execFileSync("npm", ["pack", "--dry-run", "--json"], { encoding: "utf8" }));
  const paths = packed.files.map(({ path }: { path: string }) => `./${path}`);
  const exported = JSON.stringify(JSON.parse(readFileSync("package.json", "utf8")).exports).match(/\.\/dist[^"]+/g);
  assert.equal(exported?.filter((path) => paths.includes(path)).length, 7);
  assert.equal(packed.version, runtime.version);
});

test("the module is under 350 kB gzipped", () => {
  const bytes = execFileSync("gzip", ["-9n"], { input: wasm }).length;
  assert.ok(bytes < 350_000, `it is ${bytes} bytes`);
});
