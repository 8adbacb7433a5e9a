//! Tests that watch the whole process, through its log and its allocator. They take turns.

mod liveness;
mod probe;
mod window;
