import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { motefx } from "../example/site.js";
import { emptyFolder, litShare, open, writePage } from "./browser.js";

const folder = emptyFolder("manual");
for (const [manual, script] of [
  ["runtime-pixi", "flat"],
  ["runtime-web", "game"],
]) {
  const blocks = [...readFileSync(`../../docs/${manual}.md`, "utf8").matchAll(/```ts\n(.*?)```/gs)];
  writeFileSync(join(folder, `${script}.ts`), blocks.map(([, code]) => code).join("\n"));
  writePage(join(folder, `${script}.ts`), folder);
}
// With its images in a folder beside it, so that downloading them is tested too.
motefx("export", "preset:torch", "--assets-folder", "-o", join(folder, "torch.json"));
const page = await open(folder);

test("the code on the manual page has the right types", () => {
  assert.match(execFileSync("npx", ["--no", "tsc", "--", "--listFiles"], { encoding: "utf8" }), /manual\/game\.ts/);
});

test("the code on the manual page draws a torch, and makes triangles", async () => {
  const counted = page.waitForEvent("console", (message) => /^[1-9]\d* vertices/.test(message.text()));
  await Promise.all([page.reload(), counted]);
  await page.waitForTimeout(1000);
  const picture = await page.locator("canvas").screenshot({ path: join(folder, "torch.png") });
  assert.ok((await litShare(page, picture)) > 0.005);
});

test("the code on PixiJS's page draws torches", async () => {
  writePage(join(folder, "flat.ts"), folder);
  await page.reload();
  for (
    let tries = 0;
    (await litShare(page, await page.locator("canvas").screenshot({ path: join(folder, "flat.png") }))) < 0.02;
    tries++
  ) {
    assert.ok(tries < 50, "nothing was drawn");
  }
});
