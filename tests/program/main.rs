//! The program's tests: the command line, baking and the editor.

mod bake;
mod cli;
mod editor;
mod import;
#[cfg(target_os = "linux")]
mod presets;
mod runtimes;
mod support;
