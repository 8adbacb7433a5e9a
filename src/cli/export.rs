//! `motefx export`

use std::path::PathBuf;

use motefx_assets::Packaging;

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
}

pub fn run(Arguments { file, output, assets_folder }: Arguments) -> Result<(), Failure> {
    let mut source = Source::open(&file)?;
    source.compile()?;
    let packaging = if assets_folder { Packaging::AssetsFolder } else { Packaging::SingleFile };
    let outcome = motefx_bake::export::export(&mut source.loader, &source.effect, Some(&file), &output, packaging);
    outcome.map(drop).map_err(Failure::input)
}
