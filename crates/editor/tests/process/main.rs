//! Tests that watch the whole process, through its log and its allocator. They take turns.

mod liveness;
mod memory;
mod probe;
#[path = "../editor/random.rs"]
mod random;
mod window;
