//! The most that an effect may hold. Anything past a limit is refused by name.

/// Bytes in an effect file, an image file or a mesh file.
pub const FILE_BYTES: usize = 64 << 20;
/// JSON values, keys and comments in a file, where a list or an object counts twice. It bounds the memory that parsing takes.
pub const JSON_VALUES: usize = 1_000_000;
/// Levels of nested JSON lists and objects.
pub const JSON_DEPTH: usize = 64;
/// Emitters in an effect, with those of its groups and parts.
pub const EMITTERS: usize = 256;
/// Emitters, groups and parts together, counted likewise.
pub const ITEMS: usize = 512;
/// Groups and parts, one inside another.
pub const DEPTH: usize = 16;
/// Cues in an effect, with those of its parts.
pub const CUES: usize = 256;
/// Bakes that are saved with an effect.
pub const BAKES: usize = 32;
/// Colours in a palette.
pub const PALETTE_COLORS: usize = 256;
/// Models in a backdrop.
pub const MODELS: usize = 32;
/// Attachments to the bones of a backdrop.
pub const ATTACHMENTS: usize = 32;
/// Modules on an emitter.
pub const MODULES: usize = 64;
/// Named parameters in an effect.
pub const PARAMETERS: usize = 64;
/// Layers of a material, besides its main texture.
pub const TEXTURE_LAYERS: usize = 4;
/// Drivers of a material.
pub const DRIVERS: usize = 8;
/// Bursts in one cycle of an emitter, repeats included.
pub const BURSTS: usize = 4096;
/// Points in all the paths of an emitter.
pub const PATH_POINTS: usize = 256;
/// Steady births and bursts of the emitters that events start on their own clocks, counting one start of each.
pub const STARTED_BIRTHS: usize = 1 << 20;
/// Keys in a track, curve or gradient.
pub const KEYS: usize = 1024;
/// Steps in a flipbook's sequence.
pub const SEQUENCE_STEPS: usize = 256;
/// Lights that one module has on at once.
pub const LIGHTS: usize = 32;
/// Particles alive at once. Each point of a trail or beam counts as one.
pub const PARTICLES: u64 = 1 << 25;
/// Generations of sub-emitters below an emitter.
pub const SUB_EMITTER_DEPTH: usize = 8;
/// Pixels along either side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// Pixels along either side of the stencil that an image shape is reduced to.
pub const STENCIL_SIDE: u32 = 512;
/// Triangles, and vertices, in a mesh.
pub const MESH_TRIANGLES: usize = 500_000;
/// Samples along any axis of a distance field or a vector field.
pub const GRID_SIDE: u32 = 1024;
/// Samples in a distance field or a vector field.
pub const GRID_SAMPLES: u64 = 1 << 22;
/// Nodes in a material's graph.
pub const GRAPH_NODES: usize = 256;
/// Numbers in the unlinked inputs of the nodes that lead to a graph's output. A vector counts as four, and a speed as two.
pub const GRAPH_NUMBERS: usize = 256;
/// Images that a graph reads, beside the material's own texture.
pub const GRAPH_IMAGES: usize = 6;
/// Gradients and curves that a graph reads.
pub const GRAPH_RAMPS: usize = 16;
/// Seconds in a lifetime, a cycle or a delay.
pub const SECONDS: f32 = 3600.0;
/// Bytes in a name or a description.
pub const TEXT_BYTES: usize = 4096;
/// Changes of colour on one use of a part.
pub const RECOLORS: usize = 8;
/// Overrides in a variant.
pub const OVERRIDES: usize = 16_384;
/// Bases above a variant.
pub const BASES: usize = 16;
