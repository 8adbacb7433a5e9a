//! MoteFX.
fn main() {}
