//! `motefx check`

use std::path::{Path, PathBuf};

use super::budget::Limits;
use super::source::Source;
use super::{Failure, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Effect files, or preset:NAME
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for file in &arguments.files {
        if let Err(failure) = check(file, &arguments.limits) {
            outcome = Err(failure.reported());
        }
    }
    outcome
}

/// Prints the warnings that any command would, and then one for each setting that does nothing.
fn check(file: &Path, limits: &Limits) -> Result<(), Failure> {
    let mut source = Source::open(file)?;
    source.loader.set_trimming(!limits.no_trim);
    let program = source.compile()?;
    let mut unused = source.effect.unused_settings();
    unused.retain(|setting| program.warnings().iter().all(|warning| warning.path != setting.path));
    source.warn(unused);
    source.backdrop();
    source.sounds(&program);
    match limits.budget() {
        Some(budget) => limits.check(file, &program, &budget),
        None => print(format_args!("{}: ok", file.display())),
    }
}
