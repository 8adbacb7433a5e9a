//! The inside of the `motefx` program. It is a library only so that its tests can reach it, and it promises nothing:
//! games use `motefx-sim` and `motefx-render`.

#![doc(hidden)]

pub mod cli;

#[cfg(doctest)]
#[doc = include_str!("../docs/runtime-rust.md")]
#[doc = include_str!("../docs/runtimes.md")]
#[doc = include_str!("../docs/shaders.md")]
struct RustRuntimePage;

#[cfg(doctest)]
#[doc = include_str!("../docs/manager.md")]
struct ManagerPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/composing.md")]
struct ComposingPage;
