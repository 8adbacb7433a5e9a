//! `motefx pack`

use std::path::{Path, PathBuf};

use motefx_assets::{Export, Packaging, Replace, write_exports};

use super::Failure;
use super::source::Source;

#[derive(clap::Args)]
pub struct Arguments {
    /// Effect files, or preset:NAME
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write them to, each under its own file name
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that an earlier pack did not write, or that have changed since
    #[arg(long)]
    force: bool,
}

pub fn run(Arguments { files, output, force }: Arguments) -> Result<(), Failure> {
    // One run reports every bad file.
    let mut inputs = Vec::new();
    let prepared: Vec<_> =
        files.iter().map(|file| prepare(file, &output, &mut inputs).map_err(Failure::reported)).collect();
    let exports = prepared.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(write_exports(&exports, &inputs, Replace::forced(force))?)
}

fn prepare(file: &Path, folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<Export, Failure> {
    let mut source = Source::open(file)?;
    source.compile()?;
    inputs.extend(source.files());
    let out = match motefx_presets::preset_in(file) {
        Some(preset) => folder.join(format!("{preset}.json")),
        None => folder.join(file.file_name().unwrap_or_default()),
    };
    let prepared = motefx_bake::export::prepare(&mut source.loader, &source.effect, &out, Packaging::Pack);
    prepared.map(|(export, _)| export).map_err(|error| source.failure(error))
}
