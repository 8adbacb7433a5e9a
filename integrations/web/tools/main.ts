// Writes what the TypeScript compiler does not into dist, from the Rust compiler's module: `node main.js MODULE.wasm`.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { GROUPS } from "../src/sources/groups.js";
import { shrink } from "./shrink.js";

const module = shrink(readFileSync(process.argv[2] ?? ""));
const gzipped = execFileSync("gzip", ["-9n"], { input: module });
mkdirSync("dist/sources", { recursive: true });
writeFileSync("dist/motefx.wasm", module);
writeFileSync("dist/wasm.js", `export const GZIPPED_BASE64 = "${gzipped.toString("base64")}";\n`);
console.log(`motefx.wasm: ${module.length} bytes, ${gzipped.length} gzipped`);

const file = (path: string) => readFileSync(`../../crates/shader/src/${path}`, "utf8");
const WHOLE: Record<string, string> = {
  whole_vertex: file("engine/common.glsl") + file("engine/glsl.vert"),
  whole_fragment: file("engine/common.glsl") + file("engine/glsl.frag"),
};
const glsl = (name: string) => WHOLE[name] ?? file(`generated/${name}.glsl`).replace(/^(\t+|\/\/.*\n)/gm, "");
for (const [group, names] of Object.entries(GROUPS)) {
  const sources = Object.fromEntries(names.map((name) => [name, glsl(name)]));
  writeFileSync(`dist/sources/${group}.js`, `export const SOURCES = ${JSON.stringify(sources)};\n`);
}
