//! `motefx export`

use std::path::PathBuf;

use motefx_assets::{Packaging, Replace, WriteError, protect_inputs};

use super::Failure;
use super::source::Source;

#[derive(clap::Args)]
pub struct Arguments {
    /// The effect file, or preset:NAME
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// Write the images to OUT_assets beside it, rather than embedding them
    #[arg(long)]
    assets_folder: bool,
    /// Leave out the outlines that quads are trimmed to, which version 0.1's runtimes refuse
    #[arg(long)]
    no_trim: bool,
    /// Replace files that an earlier export did not write, or that have changed since
    #[arg(long)]
    force: bool,
}

pub fn run(Arguments { file, output, assets_folder, no_trim, force }: Arguments) -> Result<(), Failure> {
    let mut source = Source::open(&file)?;
    source.loader.set_trimming(!no_trim);
    source.compile()?;
    let packaging = if assets_folder { Packaging::AssetsFolder } else { Packaging::SingleFile };
    protect_inputs(std::slice::from_ref(&output), &source.files()).map_err(Failure::input)?;
    let Source { loader, effect, .. } = &mut source;
    motefx_bake::export::export(loader, effect, Some(&file), &output, packaging, Replace::forced(force))?;
    Ok(())
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Refused(refusal) => Self::input(format!("{refusal}; choose another name, or pass --force")),
            WriteError::Failed(error) => Self::input(error),
        }
    }
}
