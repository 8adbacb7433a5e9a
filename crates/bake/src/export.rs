//! Exporting, for the command line and the editor alike.

use std::path::Path;

use motefx_assets::{Export, Loader, Packaging, Replace, WriteError};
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
    replace: Replace,
) -> Result<Vec<Problem>, WriteError> {
    let (export, warnings) = prepare(loader, effect, out, packaging)?;
    export.write(source, replace)?;
    Ok(warnings)
}

/// The export that [`export`] would write, and the warnings.
pub fn prepare(
    loader: &mut Loader,
    effect: &Effect,
    out: &Path,
    packaging: Packaging,
) -> Result<(Export, Vec<Problem>), Error> {
    let (whole, problems) = loader.embed_lenient(effect);
    Error::check(problems)?;
    let program = Program::compile(&whole)?;
    let mut export = loader.export(effect, out, packaging)?;
    // A hidden emitter's delay lengthens the prewarm, and so decides which particles there are at time 0.
    if Program::compile(export.effect())?.prewarm_time() != program.prewarm_time() {
        let mut effect = effect.clone();
        effect.min_prewarm = (program.prewarm_time() - program.duration() / 2.0) as f32;
        export = loader.export(&effect, out, packaging)?;
    }
    Ok((export, program.warnings().to_vec()))
}
