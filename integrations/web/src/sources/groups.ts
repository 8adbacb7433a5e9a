/** The shaders' text in crates/shader/src/generated, by the script that holds it. */
export const GROUPS = {
  basic: ["common", "vertex", "quad", "strip", "mesh", "surface", "plain", "fragment"],
  layered: ["sheets", "painted", "layered"],
  graph: ["nodes", "pixel_nodes"],
};
