// The object in a real scene. `new Bench()`, from pages/scene.ts, is an empty one.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { motefx } from "../example/site.js";
import { emptyFolder, open, writePage } from "./browser.js";
import { conformanceTests } from "./scene/conformance.js";
import { drawingTests } from "./scene/drawing.js";
import { fileTests } from "./scene/files.js";
import { managerTests } from "./scene/manager.js";
import { objectTests } from "./scene/object.js";
import { passTests } from "./scene/passes.js";
import { pixiTests } from "./scene/pixi.js";
import { shadingTests } from "./scene/shading.js";
import { transformTests } from "./scene/transform.js";

const folder = emptyFolder("scene");
writePage("test/pages/scene.ts", folder);
const page = await open(folder);
await page.exposeFunction("exportEffect", (file: string) => {
  const [source, exported] = [join(folder, "source.json"), join(folder, "export.json")];
  writeFileSync(source, file);
  motefx("export", source, "-o", exported);
  return readFileSync(exported, "utf8");
});
await page.waitForFunction(() => "Bench" in globalThis);

// The groups share one browser, which takes longer to start than they do to run.
for (const group of [drawingTests, objectTests, passTests, shadingTests, transformTests, managerTests, pixiTests])
  group(page);
for (const group of [fileTests, conformanceTests]) group(page, folder);
