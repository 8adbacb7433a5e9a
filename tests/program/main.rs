//! The program's tests: the command line, baking and the editor.

mod bake;
mod cli;
mod editor;
mod import;
mod presets;
#[cfg(target_os = "linux")]
mod runtimes;
mod support;
