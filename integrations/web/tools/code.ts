// A function's code as a list of instructions, for the features that shrink.ts allows.

import { number, Reader } from "./sections.js";

export interface Instruction {
  /** Its opcode, and then its immediates but for `local`, as one character for each byte. */
  readonly text: string;
  /** The local that it gets or sets. */
  readonly local?: number | undefined;
}

export interface Code {
  /** The types of its parameters, which are its first locals. */
  readonly parameters: readonly number[];
  /** Those of its other locals. */
  readonly types: readonly number[];
  readonly instructions: readonly Instruction[];
}

const within = (value: number, first: number, last: number) => value >= first && value <= last;

/** Engines ignore a hint of alignment or at most trust it, so the same one serves wherever it is true. */
const MOST_ALIGNMENT = 2;

function readInstruction(reader: Reader): Instruction {
  const [start, opcode] = [reader.at, reader.byte()];
  if (within(opcode, 0x20, 0x22)) return { text: String.fromCharCode(opcode), local: reader.number() };
  const extended = opcode >= 0xfc ? reader.number() : -1;
  const isVector = opcode === 0xfd;
  const alignmentAt = reader.at - start;
  const isAccess = within(opcode, 0x28, 0x3e) || (isVector && (extended <= 11 || within(extended, 84, 93)));

  let numbers = 0;
  if (isAccess || opcode === 0x11 || (opcode === 0xfc && extended === 10)) numbers = 2;
  else if (opcode === 0x0e) numbers = reader.number() + 1;
  else if ([2, 3, 4, 0x0c, 0x0d, 0x10, 0x23, 0x24, 0x3f, 0x40, 0x41, 0x42].includes(opcode)) numbers = 1;
  else if (opcode === 0xfc && extended === 11) numbers = 1;
  else if (
    !isVector &&
    (opcode === 0xfc
      ? extended > 7
      : opcode > 0xc4 || within(opcode, 6, 10) || within(opcode, 0x12, 0x19) || within(opcode, 0x1c, 0x27))
  )
    throw new Error(`the instruction ${opcode} ${extended} is not known`);
  while (numbers-- > 0) reader.number();

  if (opcode === 0x43) reader.at += 4;
  if (opcode === 0x44) reader.at += 8;
  if (isVector && within(extended, 12, 13)) reader.at += 16;
  if (isVector && (within(extended, 21, 34) || within(extended, 84, 91))) reader.at += 1;

  const bytes = Array.from(reader.bytes.subarray(start, reader.at));
  if (isAccess) bytes[alignmentAt] = Math.min(bytes[alignmentAt] ?? 0, MOST_ALIGNMENT);
  return { text: String.fromCharCode(...bytes) };
}

export function readCode(body: Uint8Array, parameters: readonly number[]): Code {
  const [reader, instructions] = [new Reader(body), [] as Instruction[]];
  const types = reader
    .list(() =>
      Array.from({ length: reader.number() })
        .map(() => 0)
        .fill(reader.byte()),
    )
    .flat();
  while (!reader.isDone) instructions.push(readInstruction(reader));
  return { parameters, types, instructions };
}

export function writeCode({ types, instructions }: Code): Uint8Array {
  const starts = [...types.keys()].filter((place) => types[place] !== types[place - 1]);
  const runs = starts.flatMap((start, run) => [
    ...number((starts[run + 1] ?? types.length) - start),
    types[start] ?? 0,
  ]);
  const text = instructions.map(
    ({ text, local }) => text + String.fromCharCode(...(local === undefined ? [] : number(local))),
  );
  return Buffer.concat([Uint8Array.from([...number(starts.length), ...runs]), Buffer.from(text.join(""), "latin1")]);
}
