/** The shaders' text in crates/shader/src, by the script that holds it. */
export const GROUPS = {
  basic: [
    "common",
    "vertex",
    "quad",
    "strip",
    "mesh",
    "surface",
    "plain",
    "fragment",
    "whole_vertex",
    "whole_fragment",
  ],
  layered: ["sheets", "painted", "layered"],
  graph: ["nodes", "pixel_nodes"],
};
