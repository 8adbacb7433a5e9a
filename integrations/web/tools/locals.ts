// Code that differs only in the numbers of its locals is no repeat to gzip. So each variable is given the number that
// the code just before it has in the same surroundings.

import type { Code } from "./code.js";
import { type Variable, variablesOf } from "./variables.js";

/** The first number that is kept for i32, i64, f32, f64 and v128, and how many are. A function may need more. */
const RANGES = new Map<number, [first: number, count: number]>([
  [0x7f, [5, 12]],
  [0x7e, [17, 12]],
  [0x7d, [32, 12]],
  [0x7c, [0, 0]],
  [0x7b, [44, 12]],
]);
/** About how many instructions gzip can look back over. */
const WINDOW = 14_000;
/** How many instructions before and after a use make up each of its surroundings. */
const REACHES = [
  [1, 1],
  ...[1, 2, 4].flatMap((reach) => [
    [0, reach],
    [reach, 0],
  ]),
];
const FURTHEST = Math.max(...REACHES.flat());

/** How often each number has been used in each surroundings. */
class Counts {
  readonly #counts = new Map<string, Map<number, number>>();

  add(surroundings: string, number: number, change: 1 | -1): void {
    const known = this.#counts.get(surroundings) ?? new Map<number, number>();
    const count = (known.get(number) ?? 0) + change;
    if (count > 0) known.set(number, count);
    else known.delete(number);
    this.#counts.set(surroundings, known);
  }

  /** What each number is worth to a variable whose uses have these surroundings. */
  worths(all: readonly string[]): Map<number, number> {
    const worths = new Map<number, number>();
    for (const surroundings of new Set(all)) {
      for (const [number, count] of this.#counts.get(surroundings) ?? []) {
        worths.set(number, (worths.get(number) ?? 0) + 1 + 0.2 * Math.log(count));
      }
    }
    return worths;
  }
}

/** The surroundings of a use: with the numbers that its neighbours have been given, and with none of those. */
function surroundingsOf({ instructions }: Code, numbers: readonly (number | undefined)[], use: number): string[] {
  return REACHES.flatMap(([before = 0, after = 0]) => {
    let [vague, exact] = [`${before}${after}`, `${before}${after}`];
    for (let at = use - before; at <= use + after; at++) {
      const text = instructions[at]?.text ?? "";
      vague += text;
      exact += at === use || numbers[at] === undefined ? text : text + String.fromCharCode(256 + (numbers[at] ?? 0));
    }
    return exact === vague ? [vague] : [vague, exact];
  });
}

/** The types of the locals after the parameters, with those of each type in a run at its usual numbers. */
function layOut({ parameters, types }: Code): number[] {
  const declared: number[] = [];
  for (const [type, [first, count]] of RANGES) {
    const needed = types.filter((own) => own === type).length;
    if (needed === 0 && type !== 0x7f) continue;
    while (parameters.length + declared.length < first) declared.push(declared.at(-1) ?? type);
    for (let added = 0; added < needed || parameters.length + declared.length < first + count; added++)
      declared.push(type);
  }
  return declared;
}

/** The function with new numbers for its locals, and what it has added to `counts`. */
function renumber(code: Code, counts: Counts): [Code, [string, number][]] {
  const { parameters, instructions } = code;
  const [oldTypes, types] = [
    [...parameters, ...code.types],
    [...parameters, ...layOut(code)],
  ];
  const [numbers, given] = [instructions.map((): number | undefined => undefined), new Map<Variable, number>()];
  const added = new Map<string, [string, number]>();
  const note = (use: number) => {
    const number = numbers[use];
    for (const surroundings of number === undefined ? [] : surroundingsOf(code, numbers, use)) {
      if (added.has(`${use} ${surroundings}`)) continue;
      added.set(`${use} ${surroundings}`, [surroundings, number ?? 0]);
      counts.add(surroundings, number ?? 0, 1);
    }
  };

  const isParameter = ({ local, isInitial }: Variable) => isInitial && local < parameters.length;
  // The most used choose first.
  const rank = (variable: Variable) => (isParameter(variable) ? 1e9 : variable.uses.length);
  for (const variable of variablesOf(code).sort((one, other) => rank(other) - rank(one))) {
    let best = variable.local;
    if (!isParameter(variable)) {
      const [type, taken] = [
        oldTypes[variable.local] ?? 0,
        new Set([...variable.rivals].map((rival) => given.get(rival))),
      ];
      const worths = counts.worths(variable.uses.flatMap((use) => surroundingsOf(code, numbers, use)));
      // One that starts as zero cannot be in a parameter's place.
      const first = variable.isInitial ? parameters.length : 0;
      const free = [...types.keys()].filter(
        (number) => number >= first && types[number] === type && !taken.has(number),
      );
      const worth = (number: number) => worths.get(number) ?? 0;
      best = free.reduce((most, number) => (worth(number) > worth(most) ? number : most), free[0] ?? types.length);
      types[best] = type;
    }
    given.set(variable, best);
    for (const use of variable.uses) numbers[use] = best;
    for (const use of variable.uses) for (let near = use - FURTHEST; near <= use + FURTHEST; near++) note(near);
  }
  const renumbered = instructions.map(({ text }, at) => ({ text, local: numbers[at] }));
  const used = types.slice(parameters.length, Math.max(-1, ...given.values()) + 1);
  return [{ parameters, types: used, instructions: renumbered }, [...added.values()]];
}

/** The same functions, in the order that they will be stored in, with other numbers for their locals. */
export function renumberLocals(functions: readonly Code[]): Code[] {
  const counts = new Counts();
  const window: { added: [string, number][]; length: number }[] = [];
  return functions.map((code) => {
    const [renumbered, added] = renumber(code, counts);
    window.push({ added, length: code.instructions.length });
    while (window.length > 1 && window.reduce((sum, { length }) => sum + length, 0) > WINDOW) {
      for (const [surroundings, number] of window.shift()?.added ?? []) counts.add(surroundings, number, -1);
    }
    return renumbered;
  });
}
