//! The command line.

mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use motefx_effect::docs;

pub use report::{Failure, describe, print, warn};

/// A particle-effect editor. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "motefx", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The effect to open in the editor, or preset:NAME
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the JSON Schema of the effect file
    Schema,
    /// Print the reference page of the effect file
    #[command(hide = true)]
    Reference,
}

/// Does what the program's arguments ask.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => crate::editor::run(arguments.file).map_err(Failure::input),
        Some(Command::Schema) => print(docs::schema().trim_end()),
        Some(Command::Reference) => print(docs::reference().trim_end()),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
