//! The MoteFX simulator as a C library and as WebAssembly. Rust programs use `motefx-sim` directly.
//!
//! # Safety
//! Every function has the same contract, which the top of `include/motefx.h` states: a pointer is null or valid for
//! what its type, count or size says, and nothing else uses an instance or draw data during a call that changes it.

#![expect(unsafe_code, reason = "C passes raw pointers")]
#![expect(clippy::missing_safety_doc, reason = "the one contract is above, and at the top of the header")]

pub mod cues;
pub mod draw;
pub mod effect;
pub mod inspect;
pub mod instance;
pub mod layer;
pub mod manager;
pub mod material;
pub mod pack;
pub mod playing;
mod pointers;
pub mod points;
pub mod sheet;
pub mod status;
#[cfg(target_family = "wasm")]
pub mod wasm;
pub mod world;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn motefx_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
