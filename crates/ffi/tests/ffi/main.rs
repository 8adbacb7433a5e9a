//! The C API, used from C and C++.

mod compiler;
mod header;
mod programs;
