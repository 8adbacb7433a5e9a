// Chromium, on a folder that is served for one file of tests.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, parse } from "node:path";
import { after, afterEach } from "node:test";
import { chromium, type Page } from "playwright-core";
import { bundle, serve } from "../example/site.js";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM ?? names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  assert.ok(found, "install Chromium, or set CHROMIUM to its path");
  return found;
}

/** It stays after the tests, so that their pictures can be looked at. */
export function emptyFolder(name: string): string {
  const folder = join("build", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Makes `script` the folder's page. */
export function writePage(script: string, folder: string): void {
  bundle(script, folder);
  const tag = `<script type="module" src="${parse(script).name}.js"></script>`;
  writeFileSync(join(folder, "index.html"), `<!doctype html><link rel="icon" href="data:,"><body>${tag}`);
}

/** Serves a folder, and opens its page. */
export async function open(folder: string): Promise<Page> {
  const { server, url } = await serve(folder);
  const page = await newPage();
  after(() => server.close());
  await page.goto(url);
  return page;
}

/** Any error or warning in its console fails the test that it comes in. */
export async function newPage(): Promise<Page> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
  page.setDefaultTimeout(120_000);
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    // Reading pixels back, as the tests do, draws a note on speed from the driver.
    const isComplaint = ["error", "warning"].includes(message.type()) && !message.text().includes("GPU stall");
    if (isComplaint) complaints.push(message.text());
  });
  afterEach(() => assert.deepEqual(complaints.splice(0), []));
  after(() => browser.close());
  return page;
}

/** The share of a PNG file's pixels that plainly differ from its top left one. */
export function litShare(page: Page, png: Buffer): Promise<number> {
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const rgba = context?.getImageData(0, 0, image.width, image.height).data ?? [];
    const differs = (at: number) => [0, 1, 2].some((part) => Math.abs((rgba[at + part] ?? 0) - (rgba[part] ?? 0)) > 60);
    let lit = 0;
    for (let at = 0; at < rgba.length; at += 4) lit += Number(differs(at));
    return (lit * 4) / rgba.length;
  }, png.toString("base64"));
}
