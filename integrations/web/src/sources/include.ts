// The module names the fixed parts of a shader, and a page downloads only those that its effects use.

import { GROUPS } from "./groups.js";

const SCRIPTS = {
  basic: () => import("./basic.js"),
  layered: () => import("./layered.js"),
  graph: () => import("./graph.js"),
};
const INCLUDE = /#include <(\w+)>\n/g;

/** Puts the text of each part in place of the line that names it. */
async function withIncludes(shader: string): Promise<string> {
  const names = Array.from(shader.matchAll(INCLUDE), ([, name = ""]) => name);
  const groups = (Object.keys(GROUPS) as (keyof typeof GROUPS)[]).filter((group) =>
    GROUPS[group].some((name) => names.includes(name)),
  );
  const scripts = await Promise.all(groups.map((group) => SCRIPTS[group]()));
  const sources = Object.assign({}, ...scripts.map(({ SOURCES }) => SOURCES));
  return shader.replace(INCLUDE, (line, name) => sources[name] ?? line);
}

/** A stage's functions with their parts filled in, and the complete shader that calls them. */
export async function stageOf(
  stage: "vertex" | "fragment",
  functions: string,
  rows: number,
): Promise<[string, string]> {
  const [own, whole] = await Promise.all([withIncludes(functions), withIncludes(`#include <whole_${stage}>\n`)]);
  return [own, whole.replaceAll("SHADING_ROWS", `${rows}`).replace("// FUNCTIONS\n", () => own)];
}
