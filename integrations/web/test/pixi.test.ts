import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { motefx } from "../example/site.js";
import { emptyFolder, open, writePage } from "./browser.js";

const folder = emptyFolder("pixi");
const bake = "bake preset:explosion --frames 6 --size 96x128 --start 0.2 --end 1.4".split(" ");
motefx(...bake, "--columns", "4", "--padding", "2", "-o", join(folder, "boom.png"));
motefx(...bake, "--format", "sequence", "--background", "#000000", "-o", join(folder, "alone.png"));
writePage("test/pages/pixi.ts", folder);
const page = await open(folder);

test("PixiJS plays a baked sheet's frames in order, at their pace, and round again", async () => {
  const pictures = readdirSync(folder).filter((file) => /^alone.*\.png$/.test(file));
  await page.waitForFunction(() => "playInPixi" in globalThis);
  const shown = await page.evaluate((all) => playInPixi("boom.atlas.json", "boom", all, 1.7), pictures.sort());
  const matches = shown.map((errors) => errors.flatMap((error, picture) => (error < 0.2 ? [picture] : [])));
  assert.deepEqual(matches, [[1], [2], [3], [4], [5], [0], [1], [2]], JSON.stringify(shown));
});
