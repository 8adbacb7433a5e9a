//! `motefx presets`

use std::path::Path;

use super::source::Source;
use super::{Failure, print};
use crate::library::PRESETS;

pub fn run() -> Result<(), Failure> {
    let width = PRESETS.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    for (name, _) in PRESETS {
        let effect = Source::open(Path::new(&format!("preset:{name}")))?.effect;
        print(format!("{name:width$}  {:12}  {}", effect.category, effect.description).trim_end())?;
    }
    Ok(())
}
