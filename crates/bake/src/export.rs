//! Exporting, for the command line and the editor alike.

use std::path::Path;

use motefx_assets::{Loader, Packaging};
use motefx_effect::{Effect, Error, Problem};
use motefx_sim::Program;

/// Writes `effect` for a game, once the simulator has accepted it, and returns the warnings. It overwrites neither
/// `source` nor the effect's own images and meshes.
pub fn export(
    loader: &mut Loader,
    effect: &Effect,
    source: Option<&Path>,
    out: &Path,
    packaging: Packaging,
) -> Result<Vec<Problem>, Error> {
    let export = loader.export(effect, out, packaging)?;
    let program = Program::compile(export.effect())?;
    export.write(source)?;
    Ok(program.warnings().to_vec())
}
