import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";

const SET = "../conformance";

/** These read the scene's depth, or are hidden by it, and a PixiJS stage has none. */
const NEED_DEPTH = ["soft", "fresnel", "decal"];
const RUNS = {
  three: [],
  threeOnCanvas: ["--blend-space", "srgb"],
  pixi: ["--blend-space", "srgb", "--skip", NEED_DEPTH.join()],
};

export function conformanceTests(page: Page, folder: string): void {
  const scene = JSON.parse(readFileSync(`${SET}/cases.json`, "utf8"));
  const cases = scene.cases.map((one: { name: string }) => ({
    ...one,
    file: readFileSync(`${SET}/effects/${one.name}.json`, "utf8"),
  }));
  for (const engine of ["three", "threeOnCanvas", "pixi"] as const) {
    test(`${engine} passes the conformance set`, async (context) => {
      const results = await page.evaluate(([engine, ...rest]) => conformance[engine](...rest), [
        engine,
        scene,
        cases,
      ] as const);
      const out = join(folder, engine);
      mkdirSync(out);
      for (const { name, hash, png } of results) {
        writeFileSync(join(out, `${name}.hash`), hash);
        writeFileSync(join(out, `${name}.png`), png.slice(png.indexOf(",") + 1), "base64");
      }
      const words = [`${SET}/conform`, "check", out, ...RUNS[engine]];
      const { status, stdout, stderr, error } = spawnSync(process.env.PYTHON ?? "/usr/bin/python3", words, {
        encoding: "utf8",
      });
      assert.equal(status, 0, `${error ?? stdout + stderr}`);
      context.diagnostic(stdout);
    });
  }

  test("PixiJS draws the cases that need depth as three.js does with none", async () => {
    const flat = cases.filter(({ name }: { name: string }) => NEED_DEPTH.includes(name));
    const errors = await page.evaluate((all) => conformance.pixiFromThree(...all), [scene, flat] as const);
    assert.equal(errors.filter(([, error]) => error < 0.1).length, NEED_DEPTH.length, JSON.stringify(errors));
  });
}
