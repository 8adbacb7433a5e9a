import { Effect, type TextureSource } from "./effect.js";
import type { Library } from "./library.js";
import { pointer } from "./structs.js";

/** @internal Loads a runtime's effects, so that they share their images and meshes. */
export class Loader {
  readonly library: Library;
  readonly #pack: number;
  /** By their address in the module, which is theirs alone for as long as they have a user. */
  readonly #images = new Map<number, { source: TextureSource; users: Set<Effect> }>();
  readonly #downloads = new Map<string, Promise<Uint8Array>>();

  constructor(library: Library) {
    this.library = library;
    this.#pack = library.ask("pack_create", pointer);
  }

  /** Reads one file, and leaves any images that it names as paths. */
  load(file: Uint8Array): Effect {
    const { library } = this;
    return new Effect(
      this,
      library.lend(file, (bytes) => library.ask("effect_load", pointer, bytes, file.length)),
    );
  }

  /** Reads a file that came from `url`, and downloads those that it names. */
  async loadBeside(file: Uint8Array, url: URL): Promise<Effect> {
    const { library } = this;
    const [loading, count] = library.lend(file, (bytes) =>
      library.askPair("pack_open", this.#pack, bytes, file.length),
    );
    try {
      const paths = library.askEach("loading_path", pointer, loading, count).map((path) => library.text(path));
      const parts = await Promise.all(paths.map((path) => this.#downloadOnce(beside(url, path))));
      for (const [index, part] of parts.entries()) {
        library.lend(part, (bytes) => library.call("loading_supply", loading, index, bytes, part.length));
      }
      return new Effect(this, library.ask("loading_finish", pointer, loading), url);
    } finally {
      library.raw("loading_free", loading);
    }
  }

  /** One copy of an image's file, for all the effects that share it. */
  holdImage(user: Effect, address: number, byteCount: number): TextureSource {
    const copy = () => ({ bytes: new Uint8Array(this.library.buffer, address, byteCount).slice() });
    const held = this.#images.get(address) ?? { source: copy(), users: new Set() };
    this.#images.set(address, held);
    held.users.add(user);
    return held.source;
  }

  releaseImages(user: Effect): void {
    for (const [address, { users }] of this.#images)
      if (users.delete(user) && users.size === 0) this.#images.delete(address);
  }

  /** Effects that load at the same time wait for one download. */
  #downloadOnce(url: URL): Promise<Uint8Array> {
    const pending = this.#downloads.get(url.href) ?? download(url).finally(() => this.#downloads.delete(url.href));
    this.#downloads.set(url.href, pending);
    return pending;
  }
}

/** @internal Each name is escaped, so that a path cannot lead to another site. */
export function beside(url: URL, path: string): URL {
  return new URL(path.split("/").filter(Boolean).map(encodeURIComponent).join("/"), url);
}

/** @internal */
export async function download(url: URL | string, options?: RequestInit): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url} could not be downloaded: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}
