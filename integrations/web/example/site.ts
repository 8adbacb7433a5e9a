// Makes the example a folder of static files, and serves such a folder. Paths are from the package's folder.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize, parse, resolve } from "node:path";
import { buildSync } from "esbuild";

/** A line of the picker. */
export interface Entry {
  file: string;
  name: string;
  category: string;
  description: string;
}

export const PRESETS = resolve("../../presets");

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
};

/** Runs the `motefx` program, or the one that MOTEFX names, and returns what it printed. */
export function motefx(...words: string[]): string {
  return execFileSync(process.env.MOTEFX ?? "motefx", words, { encoding: "utf8", stdio: "pipe" });
}

/** Bundles a page's script into `folder`. */
export function bundle(script: string, folder: string): void {
  buildSync({ entryPoints: [script], outdir: folder, bundle: true, format: "esm", minify: true, logLevel: "warning" });
}

export function buildSite(folder: string): Entry[] {
  mkdirSync(join(folder, "effects"), { recursive: true });
  const files = readdirSync(PRESETS).filter((file) => file.endsWith(".json"));
  const library = files.map((file): Entry => {
    const exported = join(folder, "effects", file);
    motefx("export", join(PRESETS, file), "-o", exported);
    const { name, category = "Other", description = "" } = JSON.parse(readFileSync(exported, "utf8"));
    return { file: parse(file).name, name, category, description };
  });
  writeFileSync(join(folder, "library.json"), JSON.stringify(library));
  copyFileSync("example/index.html", join(folder, "index.html"));
  bundle("example/page.ts", folder);
  return library;
}

/** Serves `folder` to this computer alone, on a free port. */
export async function serve(folder: string): Promise<{ server: Server; url: string }> {
  const server = createServer(async (request, response) => {
    try {
      // Normalising a path that starts at the root removes every "..".
      const path = normalize(decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname));
      const file = join(folder, extname(path) ? path : "index.html");
      const bytes = await readFile(file);
      response.writeHead(200, { "content-type": MEDIA_TYPES[extname(file)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
