//! The C API, used from C and C++.

#[cfg(target_os = "linux")]
mod compiler;
mod header;
// They use Valgrind, and the linker's flags on Linux.
#[cfg(target_os = "linux")]
mod programs;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
