//! The MoteFX simulator as a C library and as WebAssembly.
