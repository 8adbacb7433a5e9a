//! Spreads light that is brighter than white down a chain of ever smaller textures, and gathers it back up.

use super::canvas::{Canvas, HDR, Role};
use super::passes::{Pass, Passes};

/// The smallest level is about this many texels high.
const COARSEST_HEIGHT: u32 = 6;
/// The level that is this many texels high holds the most light.
const STRONGEST_HEIGHT: f64 = 64.0;
/// How many levels away from that one the share has fallen to 60%.
const SPREAD_LEVELS: f64 = 2.0;

/// Returns the glow of `scene`, which holds as much light as was above white.
pub(super) fn glow(
    passes: &mut Passes,
    encoder: &mut wgpu::CommandEncoder,
    canvas: &mut Canvas,
    scene: &wgpu::TextureView,
) -> wgpu::TextureView {
    let count = (canvas.size()[1] / COARSEST_HEIGHT).max(4).ilog2();
    let levels: Vec<_> = (1..=count).map(|halvings| canvas.work.get(Role::Bloom(halvings), HDR)).collect();
    passes.filter(encoder, Pass::Extract, [scene; 2], &levels[0], 0.0);
    for pair in levels.windows(2) {
        passes.filter(encoder, Pass::Shrink, [&pair[0]; 2], &pair[1], 0.0);
    }
    let mut gathered = share(&levels[levels.len() - 1]);
    for pair in levels.windows(2).rev() {
        gathered += share(&pair[0]);
        passes.filter(encoder, Pass::Enlarge, [&pair[1]; 2], &pair[0], share(&pair[0]) / gathered);
    }
    levels[0].clone()
}

/// It depends on the level's size and not its number, so the glow covers the same part of a picture of any size.
fn share(level: &wgpu::TextureView) -> f64 {
    let away = (f64::from(level.texture().height()) / STRONGEST_HEIGHT).log2() / SPREAD_LEVELS;
    (-0.5 * away * away).exp()
}
