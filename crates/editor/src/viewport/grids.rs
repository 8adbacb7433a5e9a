//! The outlines of mesh colliders and vector fields.

use glam::{UVec3, Vec3};
use motefx_effect::model::{Collider, KillVolume, ModuleKind, Solid};
use motefx_effect::{Asset, Grid, Samples};
use motefx_sim::Program;

use super::builder::{FieldValue, OverlayBuilder};

/// How many cuts through a collider, and how many arrows of a field, are drawn along each axis.
const CUTS: u32 = 3;
const ARROWS: u32 = 4;
/// A cut has at most this many squares along a side.
const MOST_SQUARES: u32 = 96;

/// The field that a module of an emitter plays with, once that is baked.
pub fn baked_grid(program: &Program, emitter: u32, module: u32) -> Option<&Grid> {
    let kind = &program.effect().emitter(emitter)?.modules.iter().find(|own| own.id == module)?.kind;
    let asset = if let ModuleKind::VectorField(own) = kind {
        &own.field
    } else if let ModuleKind::Collider(Collider { volume, .. }) | ModuleKind::KillVolume(KillVolume { volume, .. }) =
        kind
        && let Solid::Mesh(own) = &volume.shape
    {
        &own.mesh
    } else {
        return None;
    };
    if let Asset::Grid(grid) = asset { Some(grid) } else { None }
}

impl OverlayBuilder<'_> {
    /// Draws cuts through the surface that particles hit, or a field's box and some of its vectors.
    pub(super) fn grid(&mut self, handle: &'static str, size: &FieldValue, grid: Option<&Grid>) {
        self.length(handle, size, 0, Vec3::ZERO, Vec3::X * -0.5);
        let Some(grid) = grid else { return self.cuboid(Vec3::ZERO, Vec3::splat(size.value.x)) };
        let (lattice, counts) = (grid.lattice(), UVec3::from(grid.lattice().size));
        let (origin, cell) = (Vec3::from(lattice.origin) * size.value.x, Vec3::from(lattice.cell) * size.value.x);
        let number = |at: UVec3| ((at.z * counts.y + at.y) * counts.x + at.x) as usize;
        match grid.samples() {
            Samples::Distances { thickness, .. } => {
                let distance = |at: UVec3| f32::from(grid.values()[number(at)]) / Grid::CELL - thickness;
                cuts(counts, distance).into_iter().for_each(|ends| self.line(ends.map(|end| origin + end * cell)));
            }
            Samples::Vectors => {
                let extent = cell * counts.as_vec3();
                self.cuboid(origin + (extent - cell) / 2.0, extent);
                for index in 0..ARROWS.pow(3) {
                    let place = UVec3::new(index % ARROWS, index / ARROWS % ARROWS, index / ARROWS / ARROWS);
                    let at = (2 * place + 1) * counts / (2 * ARROWS);
                    let vector = Vec3::from(grid.values().as_chunks::<3>().0[number(at)].map(f32::from));
                    let (start, longest) = (origin + at.as_vec3() * cell, extent.max_element() / (2 * ARROWS) as f32);
                    self.arrow(start, start + vector * (longest / f32::from(i16::MAX)));
                }
            }
        }
    }
}

/// The pieces of line where `distance` is zero, on a few planes across each axis.
fn cuts(counts: UVec3, distance: impl Fn(UVec3) -> f32) -> Vec<[Vec3; 2]> {
    let (mut pieces, stride) = (Vec::new(), counts.max_element().div_ceil(MOST_SQUARES));
    for (axis, cut) in (0..3).flat_map(|axis| (1..=CUTS).map(move |cut| (axis, cut))) {
        let [across, up] = [1, 2].map(|next| UVec3::AXES[(axis + next) % 3]);
        let plane = UVec3::AXES[axis] * (counts[axis] * cut / (CUTS + 1));
        let steps = |along: UVec3| (0..counts.dot(along) - 1).step_by(stride as usize).map(move |step| along * step);
        for low in steps(across).flat_map(|x| steps(up).map(move |y| plane + x + y)) {
            let corners = [UVec3::ZERO, across, across + up, up].map(|corner| (low + corner * stride).min(counts - 1));
            let crossing = |side: usize| {
                let (from, to) = (corners[side], corners[(side + 1) % 4]);
                let (here, there) = (distance(from), distance(to));
                ((here < 0.0) != (there < 0.0)).then(|| from.as_vec3().lerp(to.as_vec3(), here / (here - there)))
            };
            let mut crossings = (0..4).filter_map(crossing);
            while let (Some(start), Some(end)) = (crossings.next(), crossings.next()) {
                pieces.push([start, end]);
            }
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cuts_through_a_ball_are_its_circles() {
        let from_centre = |at: Vec3| at.distance(Vec3::splat(20.0));
        let pieces = cuts(UVec3::splat(41), |at| from_centre(at.as_vec3()) - 14.5);
        assert!(pieces.as_flattened().iter().all(|&end| (from_centre(end) - 14.5).abs() < 0.02));
        // Across each axis there is one great circle, and one 10 to either side of it.
        let length: f32 = pieces.iter().map(|[start, end]| start.distance(*end)).sum();
        assert!((length - 3.0 * std::f32::consts::TAU * (14.5 + 2.0 * 10.5)).abs() < 2.0, "{length}");
    }
}
