//! The program's tests: the command line, baking and the editor.

mod cli;
mod support;
