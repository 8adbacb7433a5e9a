//! `motefx check`

use std::path::PathBuf;

use super::source::Source;
use super::{Failure, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Effect files, or preset:NAME
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for file in &arguments.files {
        match Source::open(file).and_then(|mut source| source.compile()) {
            Ok(_) => print(format_args!("{}: ok", file.display()))?,
            Err(failure) => outcome = Err(failure.reported()),
        }
    }
    outcome
}
