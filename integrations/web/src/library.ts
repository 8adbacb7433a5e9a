import { BATCH, type Field, STATUSES, usize } from "./structs.js";

/** Why a call failed. What it was called on is left as it was, unless the status is `seek_too_long`. */
export class MotefxError extends Error {
  override readonly name = "MotefxError";

  constructor(
    readonly status: Exclude<(typeof STATUSES)[number], "ok">,
    message: string,
  ) {
    super(message);
  }
}

/** WebAssembly would wrap a negative or fractional number round in silence. */
export function whole(value: number, name: string): number {
  if (value >>> 0 === value) return value;
  throw new MotefxError("bad_argument", `${name} must be a whole number from 0 to 4294967295, not ${value}`);
}

/** Room for the largest struct. A batch grows with each material value. */
const SCRATCH_BYTES = Math.max(256, BATCH.size);

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const decoder = new TextDecoder();

/** The module's files are read with this, which rounds as Rust does and spares a download of Rust's tables. */
function parseNumber(memory: ArrayBuffer, start: number, length: number): number {
  const text = decoder.decode(new Uint8Array(memory, start >>> 0, length));
  return DECIMAL.test(text) ? Number(text) : Number.NaN;
}

export type Argument = number | bigint;
type Exported = (...values: Argument[]) => number;

/** The C API, and the memory that it shares with JavaScript. Functions are named without their prefix. */
export class Library {
  readonly #functions = new Map<string, Exported>();
  readonly #memory: WebAssembly.Memory;
  readonly #scratch: number;
  #view: DataView<ArrayBuffer>;

  private constructor(exports: WebAssembly.Exports) {
    for (const [name, value] of Object.entries(exports)) {
      this.#functions.set(name.replace("motefx_", ""), value as Exported);
    }
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#scratch = this.#allocate(SCRATCH_BYTES);
    this.#view = new DataView(this.buffer);
  }

  static async instantiate(bytes: BufferSource): Promise<Library> {
    const imports = {
      host_parse_number: (start: number, length: number) => parseNumber(library.buffer, start, length),
    };
    const { instance } = await WebAssembly.instantiate(bytes, { motefx: imports });
    const library: Library = new Library(instance.exports);
    return library;
  }

  /** It is replaced whenever the memory grows. */
  get buffer(): ArrayBuffer {
    return this.#memory.buffer;
  }

  /** Calls a function that returns no status. */
  raw(name: string, ...values: Argument[]): number {
    const exported = this.#functions.get(name);
    if (!exported)
      throw new MotefxError("internal", `the module has no motefx_${name}; use this package's motefx.wasm`);
    return exported(...values) >>> 0;
  }

  call(name: string, ...values: Argument[]): void {
    const status = STATUSES[this.raw(name, ...values)] ?? "internal";
    if (status !== "ok") throw new MotefxError(status, this.text(this.raw("last_error")));
  }

  /** Calls a function whose last arguments are `out` and, for a struct, its size. */
  ask<T>(name: string, type: Field<T>, ...values: Argument[]): T {
    this.call(name, ...values, this.#scratch, type.size);
    return this.read(type, this.#scratch);
  }

  read<T>(type: Field<T>, address: number): T {
    if (this.#view.buffer !== this.buffer) this.#view = new DataView(this.buffer);
    return type.read(this.#view, address);
  }

  /** Calls a function whose last two arguments each take a pointer or a count. */
  askPair(name: string, ...values: Argument[]): [number, number] {
    this.call(name, ...values, this.#scratch, this.#scratch + 4);
    const [first = 0, second = 0] = new Uint32Array(this.buffer, this.#scratch, 2);
    return [first, second];
  }

  /** Asks about each of `count` items. */
  askEach<T>(name: string, type: Field<T>, handle: number, count: number): T[] {
    return Array.from({ length: count }, (_, index) => this.ask(name, type, handle, index));
  }

  /** Asks about each of the items that the function `NAME_count` counts. */
  askAll<T>(name: string, type: Field<T>, handle: number): T[] {
    return this.askEach(name, type, handle, this.ask(`${name}_count`, usize, handle));
  }

  /** The address of something that must be in this library's memory. */
  own(handle: Handle, what: string): number {
    if (handle.library === this) return handle.address;
    throw new MotefxError("bad_argument", `${what} belongs to another runtime; load one runtime for a page`);
  }

  text(address: number): string {
    const rest = new Uint8Array(this.buffer, address);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** Lends `use` a copy of `data` that the library can read. */
  lend<T>(data: ArrayBufferView, use: (address: number) => T): T {
    const address = this.#allocate(data.byteLength);
    try {
      new Uint8Array(this.buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
      return use(address);
    } finally {
      this.raw("release", address, data.byteLength);
    }
  }

  lendText<T>(text: string, use: (address: number) => T): T {
    return this.lend(new TextEncoder().encode(`${text}\0`), use);
  }

  #allocate(bytes: number): number {
    const address = this.raw("allocate", bytes);
    if (address === 0) throw new MotefxError("out_of_memory", `there is no memory for ${bytes} bytes`);
    return address;
  }
}

/** Something in WebAssembly's memory, which the garbage collector cannot free. */
export abstract class Handle {
  /** @internal */
  readonly library: Library;
  readonly #kind: string;
  #address: number;

  /** @internal */
  constructor(library: Library, kind: "effect" | "instance" | "draw" | "manager", address: number) {
    this.library = library;
    this.#kind = kind;
    this.#address = address;
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0) throw new MotefxError("null_pointer", `this ${this.#kind} has been disposed of`);
    return this.#address;
  }

  /** @internal Frees what it stood for, and stands for another. */
  protected replaceWith(address: number): void {
    this.library.raw(`${this.#kind}_free`, this.#address);
    this.#address = address;
  }

  /** Frees its memory. Calling it again does nothing. */
  dispose(): void {
    this.replaceWith(0);
  }
}
