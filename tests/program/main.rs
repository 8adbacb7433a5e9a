//! The program's tests: the command line, baking and the presets.

mod bake;
mod cli;
mod export;
mod fountain;
mod frozen;
mod graphs;
mod import;
#[cfg(unix)]
mod interrupted;
mod pack;
mod presets;
#[cfg(target_os = "linux")]
mod restructure;
mod runtimes;
mod support;
mod video;
