import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";

const SET = "../conformance";

/** PixiJS blends in sRGB, and has no depth for soft particles to fade against. */
const ALLOWANCES = { three: [], pixi: ["--tolerance", "45", "--skip", "soft"] };

export function conformanceTests(page: Page, folder: string): void {
  const scene = JSON.parse(readFileSync(`${SET}/cases.json`, "utf8"));
  const cases = scene.cases.map((one: { name: string }) => ({
    ...one,
    file: readFileSync(`${SET}/effects/${one.name}.json`, "utf8"),
  }));
  for (const engine of ["three", "pixi"] as const) {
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
      const words = [`${SET}/conform`, "check", out, ...ALLOWANCES[engine]];
      const { status, stdout, stderr, error } = spawnSync(process.env.PYTHON ?? "/usr/bin/python3", words, {
        encoding: "utf8",
      });
      assert.equal(status, 0, `${error ?? stdout + stderr}`);
      context.diagnostic(stdout);
    });
  }

  test("PixiJS differs from the conformance set only by blending in sRGB", async () => {
    const errors = await page.evaluate((all) => conformance.pixiFromThree(...all), [scene, cases] as const);
    assert.deepEqual(
      errors.filter(([, error]) => !(error < 0.1)).map(([name]) => name),
      ["soft"],
      JSON.stringify(errors),
    );
  });
}
