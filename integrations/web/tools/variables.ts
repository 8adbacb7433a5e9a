// A compiler reuses a local for values that have nothing to do with each other. This tells them apart again.

import type { Code, Instruction } from "./code.js";
import { Reader } from "./sections.js";

/** The sets and gets of one local that can reach each other. */
export interface Variable {
  /** The local that it was in. */
  readonly local: number;
  /** The places of those instructions. */
  readonly uses: number[];
  /** Whether it is read as the function was entered: as a parameter, or as zero. */
  isInitial: boolean;
  /** Those that cannot share a local with it. */
  readonly rivals: Set<Variable>;
}

const [UNREACHABLE, BLOCK, LOOP, IF, ELSE, END, BR, BR_IF, BR_TABLE, RETURN, GET] = [
  0, 2, 3, 4, 5, 11, 12, 13, 14, 15, 32,
];

/** For each instruction, those that can run just before it. -1 stands for the function's entry. */
function predecessors(instructions: readonly Instruction[]): number[][] {
  const before = instructions.map((): number[] => []);
  // For each open block: where jumps to it are noted, and what else leads to its `else` or its end.
  const blocks = [{ jumps: [] as number[], isLoop: false, skipped: [] as number[] }];
  let falling = [-1];
  for (const [at, { text }] of instructions.entries()) {
    const [reader, own, block] = [new Reader(Buffer.from(text, "latin1")), before[at] ?? [], blocks.at(-1)];
    const opcode = reader.byte();
    if (!block) throw new Error("a function goes on after its end");
    (opcode === ELSE ? block.jumps : own).push(...falling);
    if (opcode === ELSE || opcode === END) own.push(...block.skipped.splice(0));
    if (opcode === END && !blocks.pop()?.isLoop) own.push(...block.jumps);
    if (opcode === BLOCK || opcode === LOOP || opcode === IF) {
      blocks.push({ jumps: opcode === LOOP ? own : [], isLoop: opcode === LOOP, skipped: opcode === IF ? [at] : [] });
    }
    if (opcode === BR || opcode === BR_IF || opcode === BR_TABLE) {
      const depths = opcode === BR_TABLE ? reader.list(() => reader.number()) : [];
      for (const depth of new Set([...depths, reader.number()])) blocks.at(-1 - depth)?.jumps.push(at);
    }
    falling = [UNREACHABLE, BR, BR_TABLE, RETURN].includes(opcode) ? [] : [at];
  }
  return before;
}

/** Every variable of a function, in the order of their first uses. */
export function variablesOf({ instructions }: Code): Variable[] {
  const before = predecessors(instructions);
  const isSet = (at: number) => instructions[at]?.local !== undefined && instructions[at].text.charCodeAt(0) !== GET;
  // A use stands for its variable, until it is found to belong with another.
  const joined = Array.from(instructions.keys());
  const root = (use: number): number => (joined[use] === use ? use : root(joined[use] ?? use));

  // From each get, go back to the sets that it can read. Its local is live after every instruction on the way.
  const live = new Map<number, Map<number, number>>();
  for (const [use, { local }] of instructions.entries()) {
    if (local === undefined || isSet(use)) continue;
    for (const waiting = [...(before[use] ?? [])]; waiting.length > 0; ) {
      const at = waiting.pop() ?? -1;
      const here = live.get(at) ?? new Map<number, number>();
      const isEnd = isSet(at) && instructions[at]?.local === local;
      const other = isEnd ? at : here.get(local);
      live.set(at, here.set(local, use));
      if (other !== undefined) joined[root(use)] = root(other);
      else waiting.push(...(before[at] ?? []));
    }
  }

  const variables = new Map<number, Variable>();
  const variableAt = (use: number) => {
    const local = instructions[use]?.local ?? 0;
    const variable = variables.get(root(use)) ?? { local, uses: [], isInitial: false, rivals: new Set() };
    variables.set(root(use), variable);
    return variable;
  };
  for (const [use, { local }] of instructions.entries()) if (local !== undefined) variableAt(use).uses.push(use);
  for (const [at, here] of live) {
    if (at >= 0 && !isSet(at)) continue;
    const alive = [...here.values()].map(variableAt);
    for (const written of at < 0 ? alive : [variableAt(at)]) {
      written.isInitial ||= at < 0;
      for (const other of alive.filter((other) => other !== written)) {
        written.rivals.add(other);
        other.rivals.add(written);
      }
    }
  }
  return [...variables.values()];
}
