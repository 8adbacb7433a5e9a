import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";
import { motefx, PRESETS } from "../example/site.js";
import { emptyFolder, open, writePage } from "./browser.js";
import { FADING_GLTF, GLOW_TGA, PLAIN_FEATURES, SHADED_FEATURES } from "./features.js";

/** How far a picture may be from the editor's, as a share of how far the editor's is from an empty one. */
const TOLERANCE = 0.02;
/** Plain triangles have a stock material, which filters straight alpha and lets a tapering strip's texture kink. */
const TRIANGLES_TOLERANCE = 0.06;
/**
 * These have particles or streaks that are finer than a pixel of the usual picture, where the light that each gives is up to
 * the rasteriser. So their pictures are this many times as wide and high.
 */
const FINE: Record<string, number> = {
  burning_away: 3,
  dissolve: 3,
  frost_nova: 2,
  hailstorm: 3,
  phoenix_dissolve: 3,
  spirit_swarm: 3,
  sword_slash: 4,
};

const [folder, sources] = [emptyFolder("runtime"), emptyFolder("sources")];
writePage("test/pages/runtime.ts", folder);
writeFileSync(join(sources, "glow.tga"), GLOW_TGA);
writeFileSync(join(sources, "fading.gltf"), FADING_GLTF);
const page = await open(folder);
await page.waitForFunction(() => "runtimeProbe" in globalThis);

/** Writes an effect's file with hard edges, since no two rasterisers place their samples alike. */
function writeSource(name: string, effect: { display?: object }): string {
  const source = join(sources, `${name}.json`);
  writeFileSync(source, JSON.stringify({ ...effect, display: { ...effect.display, smooth_edges: false } }));
  return source;
}

/** Exports a file, and moves the export alone to a folder of its own. */
function publish(source: string, name: string): string {
  motefx("export", source, "-o", join(sources, "export.json"));
  mkdirSync(join(folder, name));
  renameSync(join(sources, "export.json"), join(folder, name, "effect.json"));
  return `${name}/effect.json`;
}

/** Puts the editor's picture beside an export, and returns a check that the browser's is like it. */
function pictureCheck(source: string, url: string, seconds: number): (asTriangles: boolean) => Promise<string> {
  const picture = url.replace(".json", ".png");
  const size = [192, 144].map((side) => side * (FINE[parse(url).dir] ?? 1)).join("x");
  motefx("render", source, "--time", `${seconds}`, "--size", size, "-o", join(folder, picture));
  return async (asTriangles) => {
    const request = [url, seconds, picture, asTriangles] as const;
    const { error, content } = await page.evaluate((all) => runtimeProbe.compare(...all), request);
    const figures = `${asTriangles ? "triangles" : "object"}: off by ${error.toFixed(3)} in ${content.toFixed(3)} levels`;
    assert.ok(content > 0.02 && error <= content * (asTriangles ? TRIANGLES_TOLERANCE : TOLERANCE), figures);
    return figures;
  };
}

for (const [name, effect] of Object.entries({ ...PLAIN_FEATURES, ...SHADED_FEATURES })) {
  test(`${name} looks as it does in the editor`, async (context) => {
    const source = writeSource(name, effect);
    const check = pictureCheck(source, publish(source, `feature_${name}`), 2.5);
    context.diagnostic(await check(false));
    if (name in PLAIN_FEATURES) context.diagnostic(await check(true));
  });
}

const presets = readdirSync(PRESETS).filter((file) => file.endsWith(".json"));
assert.ok(presets.length > 0);
for (const [index, file] of presets.entries()) {
  // Pictures take seconds each with no graphics card.
  const isDrawn = index % 6 === 0 || process.env.ALL_PICTURES === "1";
  test(`the export of ${file} has the hash ${isDrawn ? "and the look " : ""}of its original`, async (context) => {
    // An export has no backdrop, which the editor's picture would show.
    motefx("export", join(PRESETS, file), "-o", join(sources, file));
    const source = writeSource(`preset_${parse(file).name}`, JSON.parse(readFileSync(join(sources, file), "utf8")));
    const url = publish(source, parse(file).name);
    const reports = [3, 15, 135].map((frames) => ({
      frames,
      ...JSON.parse(motefx("sim", join(PRESETS, file), "--time", `${frames / 60}`)),
    }));
    const { frames, live, hash } = reports.reduce((early, late) => (early.live > late.live ? early : late));
    assert.ok(live > 0);
    assert.equal(await page.evaluate((all) => runtimeProbe.hash(...all), [url, frames] as const), hash);
    if (isDrawn) context.diagnostic(await pictureCheck(source, url, frames / 60)(false));
  });
}

test("the complete GLSL of every shape and feature links in WebGL 2", async () => {
  const features = Object.keys(SHADED_FEATURES).map((name) => `feature_${name}/effect.json`);
  const files = [publish("../../tests/shaders/shapes.json", "shapes"), ...features];
  const logs = await page.evaluate((all) => runtimeProbe.linkLogs(all), files);
  assert.ok(logs.length > files.length);
  assert.deepEqual([...new Set(logs)], ["linked"]);
});

test("disposing leaves nothing of an effect on the GPU", async () => {
  await page.screenshot({ path: join(folder, "beside-the-editor.png"), fullPage: true });
  const before = await page.evaluate(() => runtimeProbe.held());
  await page.evaluate(() => runtimeProbe.compare("feature_trails/effect.json", 1, "feature_trails/effect.png", false));
  assert.deepEqual(await page.evaluate(() => runtimeProbe.held()), before);
});

test("a texture that cannot be used is refused with its cause", async () => {
  const refusal = (texture: string, ...files: Buffer[]) => {
    const embedded = files.map((file) => `data:image/png;base64,${file.toString("base64")}`);
    return page.evaluate((all) => runtimeProbe.refusal(...all), [texture, embedded] as [string, string[]]);
  };
  const png = readFileSync("../../presets/textures/soft_dot.png");
  const boastful = Buffer.from(png).fill(0x7f, 16, 24);
  assert.equal(await refusal("embedded:0", png), "");
  assert.match(await refusal("embedded:0", png.subarray(0, 40)), /texture 0 .* could not be decoded/);
  assert.match(await refusal("embedded:0", boastful), /from 1 to 8192 pixels/);
  assert.match(await refusal("builtin:soft_dot"), /export the effect/);
  assert.match(await refusal("smoke.png"), /smoke.png .* not embedded/);
});
