import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite } from "../example/site.js";
import { emptyFolder, litShare, open } from "./browser.js";

const folder = emptyFolder("example");
const library = buildSite(folder);
const page = await open(folder);

/** Waits for a frame with more than this many particles. */
function showsOver(particles: number) {
  const count = (least: number) => Number(document.querySelector("#count")?.textContent?.replace(/\D/g, "")) > least;
  return page.waitForFunction(count, particles);
}

test("the example page lists the library, and opens playing", async () => {
  await showsOver(20);
  assert.equal(await page.getByRole("option").count(), library.length);
  assert.ok((await litShare(page, await page.locator("canvas").screenshot())) > 0.005);
  await page.screenshot({ path: join(folder, "opening.png") });
});

test("the picker changes the effect, and a slider drives its parameter", async () => {
  await page.getByRole("listbox", { name: "Effect" }).selectOption("torch");
  // The effect before it has a slider of the same name.
  const description = library.find(({ file }) => file === "torch")?.description ?? "no description";
  await page.getByRole("status").filter({ hasText: description }).waitFor();
  const heat = page.getByRole("slider", { name: "heat" });
  await heat.fill("0.2");
  await showsOver(5);
  const dim = await litShare(page, await page.locator("canvas").screenshot());
  await heat.fill("2");
  for (let tries = 0; (await litShare(page, await page.locator("canvas").screenshot())) <= dim * 2; tries++) {
    assert.ok(tries < 50, "the flame did not grow");
  }
  await page.screenshot({ path: join(folder, "torch.png") });
});
