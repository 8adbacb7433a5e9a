import { DrawData } from "./draw.js";
import type { Effect } from "./effect.js";
import type { InstanceOptions } from "./instance.js";
import { Library } from "./library.js";
import { download, Loader } from "./loader.js";
import { Manager } from "./manager.js";

/** The simulator. Load it once for a page. */
export class Runtime {
  /** @internal */
  readonly library: Library;
  readonly #loader: Loader;

  private constructor(library: Library) {
    this.library = library;
    this.#loader = new Loader(library);
  }

  /** Loads the simulator that comes with this package, or else a copy of `motefx.wasm` from its address or its bytes. */
  static async load(source?: URL | string | BufferSource): Promise<Runtime> {
    const isAddress = source instanceof URL || typeof source === "string";
    const bytes = isAddress ? await download(source) : (source ?? (await bundledModule()));
    return new Runtime(await Library.instantiate(bytes));
  }

  /** The simulator's version, such as "0.1.0". */
  get version(): string {
    return this.library.text(this.library.raw("version"));
  }

  /** Reads an exported effect from its file's bytes or text. */
  loadEffect(file: Uint8Array | ArrayBuffer | string): Effect {
    return this.#loader.load(typeof file === "string" ? new TextEncoder().encode(file) : new Uint8Array(file));
  }

  /** Downloads an exported effect. So are the images and meshes that it names, unless another effect has them already. */
  async fetchEffect(url: URL | string): Promise<Effect> {
    const address = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
    return this.#loader.loadBeside(await download(address), address);
  }

  /** A manager, for playing many effects with an engine of your own. */
  createManager(options: InstanceOptions = {}): Manager {
    return new Manager(this.library, options);
  }

  /** Empty draw data, for drawing with something other than three.js. */
  createDrawData(): DrawData {
    return new DrawData(this.library);
  }
}

/** Every bundler, and Node.js, can follow an import of a script. They do not agree on how to find any other file. */
async function bundledModule(): Promise<ArrayBuffer> {
  const { GZIPPED_BASE64 } = await import("./wasm.js");
  const gzipped = Uint8Array.from(atob(GZIPPED_BASE64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
