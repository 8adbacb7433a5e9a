//! Pixel tests against closed forms. They need an adapter, and fail without one.
#![expect(clippy::unwrap_used, reason = "the helpers of tests fail as tests do")]

mod blending;
mod cameras;
mod cases;
mod geometry;
mod gpu;
mod graphs;
mod half_resolution;
mod host;
mod layers;
mod lighting;
mod merging;
mod meshes;
mod picture;
mod readying;
mod shading;
mod stage;
mod strips;
mod support;
mod surfaces;
mod textures;
mod triangles;
mod trimming;
mod types;
