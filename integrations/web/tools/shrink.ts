// Makes the compiler's module smaller to download, without changing what it does.

import binaryen from "binaryen";
import { type Code, readCode, writeCode } from "./code.js";
import { renumberLocals } from "./locals.js";
import { orderBySimilarity } from "./order.js";
import { functionBodies, parameterTypes, withBodies, withNames } from "./sections.js";

/** The C API's functions that the package never calls. */
const UNUSED = ["draw_reserve", "effect_find_emitter", "instance_reach", "pack_free", "play_default"];

const ONE_BYTE_NUMBERS = 128;

const { BulkMemory, BulkMemoryOpt, CallIndirectOverlong, NontrappingFPToInt, SIMD128, SignExt } = binaryen.Features;
const FEATURES = BulkMemory | BulkMemoryOpt | CallIndirectOverlong | NontrappingFPToInt | SIMD128 | SignExt;

function change(bytes: Uint8Array, act: (module: binaryen.Module) => void): Uint8Array {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  act(module);
  if (!module.validate()) throw new Error("the module is not valid");
  return module.emitBinary();
}

export function shrink(compiled: Uint8Array): Uint8Array {
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  binaryen.setGenerateStackIR(true);
  binaryen.setOptimizeStackIR(true);
  // The stack comes first in memory and grows down, so only its overflow reaches the lowest addresses.
  binaryen.setLowMemoryUnused(true);
  // Long functions compress badly, and so does data that has been cut at each run of zeros.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setFlexibleInlineMaxSize(0);
  binaryen.addPassToSkip("memory-packing");

  let functionCount = 0;
  const optimised = change(compiled, (module) => {
    for (const name of UNUSED) module.removeExport(`motefx_${name}`);
    module.runPasses(["strip-producers", "gufa", "flatten", "rereloop"]);
    module.optimize();
    module.optimize();
    module.runPasses(["reorder-functions"]);
    functionCount = module.getNumFunctions();
  });
  const ordered = orderFunctions(optimised, functionCount);
  const module = withBodies(ordered, renumberLocals(codeOf(ordered)).map(writeCode));
  if (!WebAssembly.validate(Uint8Array.from(module)))
    throw new Error("the module is not valid with its locals renumbered");
  return module;
}

function codeOf(module: Uint8Array): Code[] {
  const parameters = parameterTypes(module);
  return functionBodies(module).map((body, index) => readCode(body, parameters[index] ?? []));
}

function orderFunctions(module: Uint8Array, functionCount: number): Uint8Array {
  // Their locals have yet to be numbered alike, so only a parameter's number counts.
  const bodies = codeOf(module).map(({ parameters, instructions }) => {
    const texts = instructions.map(({ text, local }) =>
      local === undefined ? text : text + String.fromCharCode(local < parameters.length ? local : 255),
    );
    return Buffer.from(texts.join(""), "latin1");
  });
  const imports = functionCount - bodies.length;

  // The most called come first. They stay among the numbers that take one byte.
  const short = ONE_BYTE_NUMBERS - imports;
  const order = [
    ...orderBySimilarity(bodies.slice(0, short)),
    ...orderBySimilarity(bodies.slice(short)).map((index) => index + short),
  ];
  // Binaryen can order functions only by their names, which it then leaves out.
  const names = bodies.map(() => "");
  for (const [place, index] of order.entries()) names[index] = `f${`${place}`.padStart(6, "0")}`;
  return change(withNames(module, imports, names), (named) =>
    named.runPasses(["reorder-functions-by-name", "strip-target-features"]),
  );
}
