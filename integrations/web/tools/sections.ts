// The little of WebAssembly's binary format that ordering functions needs.

const [HEADER_BYTES, CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [8, 0, 10, 1];

/** The code of each function that the module defines. */
export function functionBodies(module: Uint8Array): Uint8Array[] {
  let at = HEADER_BYTES;
  const byte = () => module[at++] ?? CODE_SECTION;
  const number = (): number => {
    const low = byte();
    return low < 128 ? low : low - 128 + number() * 128;
  };
  const sized = () => {
    const length = number();
    at += length;
    return module.subarray(at - length, at);
  };
  while (byte() !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/** The module with these names for its functions, which are numbered after its imports. */
export function withNames(module: Uint8Array, imports: number, names: readonly string[]): Uint8Array {
  const number = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (bytes: number[]) => [...number(bytes.length), ...bytes];
  const text = (name: string) => sized([...Buffer.from(name)]);
  const list = [
    ...number(names.length),
    ...names.flatMap((name, index) => [...number(imports + index), ...text(name)]),
  ];
  const section = [CUSTOM_SECTION, ...sized([...text("name"), FUNCTION_NAMES, ...sized(list)])];
  return Buffer.concat([module, Uint8Array.from(section)]);
}
