//! The inside of the `motefx` program. It is a library only so that its tests can reach it, and it promises nothing:
//! games use `motefx-sim` and `motefx-render`.

#![doc(hidden)]

pub mod bake;
pub mod capture;
pub mod cli;
pub mod editor;
pub mod export;
pub mod library;
pub mod player;

#[cfg(doctest)]
#[doc = include_str!("../docs/runtime-rust.md")]
struct RustRuntimePage;
