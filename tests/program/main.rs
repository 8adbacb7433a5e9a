//! The program's tests: the command line, baking and the editor.

mod bake;
mod cli;
mod editor;
mod fountain;
mod frozen;
mod import;
#[cfg(unix)]
mod interrupted;
mod presets;
#[cfg(target_os = "linux")]
mod runtimes;
mod support;
