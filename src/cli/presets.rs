//! `motefx presets`

use std::path::Path;

use super::source::Source;
use super::{Failure, print};
use motefx_presets::PRESETS;

pub fn run() -> Result<(), Failure> {
    let open =
        |name: &'static str| Source::open(Path::new(&format!("preset:{name}"))).map(|source| (name, source.effect));
    let presets = PRESETS.iter().map(|(name, _)| open(name)).collect::<Result<Vec<_>, _>>()?;
    let names = presets.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let categories = presets.iter().map(|(_, effect)| effect.category.len()).max().unwrap_or_default();
    presets.iter().try_for_each(|(name, effect)| {
        print(format!("{name:names$}  {:categories$}  {}", effect.category, effect.description).trim_end())
    })
}
