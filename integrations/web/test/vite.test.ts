// The packed package, installed in a Vite project that has no configuration.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { build, createServer, preview, type ViteDevServer } from "vite";
import { emptyFolder, newPage } from "./browser.js";

const root = resolve(emptyFolder("vite"));
const installed = join(root, "node_modules/motefx");
mkdirSync(installed, { recursive: true });
const archive = execFileSync("npm", ["pack", "--silent", "--pack-destination", root], { encoding: "utf8" }).trim();
execFileSync("tar", ["-xzf", join(root, archive), "-C", installed, "--strip-components=1"]);
writeFileSync(join(root, "package.json"), '{ "type": "module" }');
writeFileSync(
  join(root, "index.html"),
  '<link rel="icon" href="data:,"><script type="module" src="/game.js"></script>',
);
writeFileSync(
  join(root, "game.js"),
  `import { Runtime } from "motefx";
  import { EffectAssets, EffectObject } from "motefx/three";
  const file = '{ "version": 1, "emitters": [{ "emission": { "rate": 10 }, "renderer": { "texture": null } }] }';
  const object = new EffectObject(await EffectAssets.load((await Runtime.load()).loadEffect(file)));
  object.update(0.55);
  document.title = object.instance.live + " particles";`,
);
const page = await newPage();
const project = { root, configFile: false, logLevel: "error" } as const;
const loopback = { host: "127.0.0.1", port: 0 };

async function plays(server: Pick<ViteDevServer, "resolvedUrls" | "close">): Promise<void> {
  try {
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await page.waitForFunction(() => document.title !== "");
    assert.equal(await page.title(), "5 particles");
    await page.goto("about:blank");
  } finally {
    await server.close();
  }
}

test("`Runtime.load()` needs no argument under Vite's development server", async () => {
  await plays(await (await createServer({ ...project, server: loopback })).listen());
  assert.ok(existsSync(join(root, "node_modules/.vite/deps/motefx.js")), "Vite did not move the package's scripts");
});

test("`Runtime.load()` needs no argument in Vite's build, under any base", async () => {
  await build({ ...project, base: "/games/torch/" });
  await plays(await preview({ ...project, base: "/games/torch/", preview: loopback }));
});
