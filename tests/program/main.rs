//! The program's tests: the command line, baking and the editor.

mod bake;
mod cli;
mod import;
mod editor;
mod support;
