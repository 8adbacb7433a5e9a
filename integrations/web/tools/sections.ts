// The little of WebAssembly's binary format that ordering functions and numbering their locals needs.

const [HEADER_BYTES, CUSTOM_SECTION, TYPE_SECTION, FUNCTION_SECTION, CODE_SECTION] = [8, 0, 1, 3, 10];
const FUNCTION_NAMES = 1;

/** Reads bytes in order. */
export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("the module ends too soon");
    return byte;
  }

  number(): number {
    const low = this.byte();
    return low < 128 ? low : low - 128 + this.number() * 128;
  }

  sized(): Uint8Array {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.number() }, read);
  }
}

export const number = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)];
const sized = (bytes: ArrayLike<number>) => [...number(bytes.length), ...Array.from(bytes)];

/** A section's contents, and where it begins and ends. */
function section(module: Uint8Array, id: number) {
  const reader = new Reader(module);
  for (reader.at = HEADER_BYTES; ; ) {
    const [start, found, contents] = [reader.at, reader.byte(), reader.sized()];
    if (found === id) return { start, end: reader.at, reader: new Reader(contents) };
  }
}

/** The code of each function that the module defines. */
export function functionBodies(module: Uint8Array): Uint8Array[] {
  const { reader } = section(module, CODE_SECTION);
  return reader.list(() => reader.sized());
}

/** The types of the parameters of each of them. */
export function parameterTypes(module: Uint8Array): number[][] {
  const [types, functions] = [section(module, TYPE_SECTION).reader, section(module, FUNCTION_SECTION).reader];
  const signatures = types.list(() => {
    const [, parameters] = [types.byte(), types.sized(), types.sized()];
    return Array.from(parameters);
  });
  return functions.list(() => signatures[functions.number()] ?? []);
}

/** The module with other code for its functions. */
export function withBodies(module: Uint8Array, bodies: readonly Uint8Array[]): Uint8Array {
  const { start, end } = section(module, CODE_SECTION);
  const code = [CODE_SECTION, ...sized([...number(bodies.length), ...bodies.flatMap(sized)])];
  return Buffer.concat([module.subarray(0, start), Uint8Array.from(code), module.subarray(end)]);
}

/** The module with these names for its functions, which are numbered after its imports. */
export function withNames(module: Uint8Array, imports: number, names: readonly string[]): Uint8Array {
  const text = (name: string) => sized(Buffer.from(name));
  const list = [
    ...number(names.length),
    ...names.flatMap((name, index) => [...number(imports + index), ...text(name)]),
  ];
  const custom = [CUSTOM_SECTION, ...sized([...text("name"), FUNCTION_NAMES, ...sized(list)])];
  return Buffer.concat([module, Uint8Array.from(custom)]);
}
