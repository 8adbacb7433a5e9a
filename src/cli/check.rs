//! `motefx check`

use std::path::{Path, PathBuf};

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
        match check(file) {
            Ok(()) => print(format_args!("{}: ok", file.display()))?,
            Err(failure) => outcome = Err(failure.reported()),
        }
    }
    outcome
}

/// Prints the warnings that any command would, and then one for each setting that does nothing.
fn check(file: &Path) -> Result<(), Failure> {
    let mut source = Source::open(file)?;
    let program = source.compile()?;
    let mut unused = source.effect.unused_settings();
    unused.retain(|setting| program.warnings().iter().all(|warning| warning.path != setting.path));
    source.warn(unused);
    source.backdrop();
    source.sounds(&program);
    Ok(())
}
