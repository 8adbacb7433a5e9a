//! Distance fields and vector fields, from files and from meshes.

mod distance;
pub(crate) mod fga;
mod flow;
mod nearest;

use glam::Vec3;
use motefx_effect::model::FieldFlow;
use motefx_effect::param::Kind;
use motefx_effect::{Grid, Lattice, Mesh, limits};
use nearest::NearestPoints;

/// The endings of the files that a vector field can be made from.
pub const FIELD_EXTENSIONS: &[&str] = &["fga", "gltf", "glb", "obj"];

/// The most samples that may be baked for one effect.
pub const TOTAL_SAMPLES: u64 = 2 * limits::GRID_SAMPLES;

/// The cells that a field has on each side of its mesh. A vector field needs room to gather particles in.
fn padding(kind: Kind, resolution: u32) -> u32 {
    if kind == Kind::VectorField { resolution.div_ceil(4).max(2) } else { 2 }
}

/// Where a field of this kind has its samples. The lowest corner of the mesh is one, so a floor there is met closely.
pub(crate) fn lattice(mesh: &Mesh, kind: Kind, resolution: u32) -> Result<Lattice, String> {
    let corners = mesh.indices().iter().map(|&index| Vec3::from(mesh.positions()[index as usize]));
    let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let (cell, padding) = ((high - low).max_element() / resolution as f32, padding(kind, resolution) as f32);
    if cell < 1e-9 {
        return Err("the mesh has no size, so there is nothing to bake".into());
    }
    let size = (((high - low) / cell - 1e-3).ceil() + (2.0 * padding + 1.0)).as_uvec3();
    let lattice = Lattice { size: size.into(), origin: (low - padding * cell).into(), cell: [cell; 3] };
    if lattice.count() > limits::GRID_SAMPLES || size.max_element() > limits::GRID_SIDE {
        return Err(format!(
            "at a resolution of {resolution} its field has {} samples, which is over the limit of {}; lower the resolution",
            lattice.count(),
            limits::GRID_SAMPLES
        ));
    }
    Ok(lattice)
}

/// The field of this kind for a mesh.
pub(crate) fn bake(mesh: &Mesh, kind: Kind, resolution: u32, flow: FieldFlow) -> Result<Grid, String> {
    let lattice = lattice(mesh, kind, resolution)?;
    let nearest = NearestPoints::new(mesh, &lattice)?;
    let (samples, values) = match kind == Kind::VectorField {
        true => flow::bake(&nearest, flow, padding(kind, resolution) as f32),
        false => distance::bake(&nearest),
    };
    Grid::new(lattice, samples, values).map_err(|error| error.to_string())
}

/// The finest distance field of a mesh that has no more than about this many samples.
pub fn distance_field(mesh: &Mesh, samples: u64) -> Result<Grid, String> {
    let fits = |&cells: &u32| lattice(mesh, Kind::DistanceField, cells).is_ok_and(|own| own.count() <= samples);
    let resolution =
        std::iter::successors(Some(512), |cells| Some(cells * 7 / 8).filter(|&cells| cells > 8)).find(fits);
    bake(mesh, Kind::DistanceField, resolution.unwrap_or(8), FieldFlow::default())
}

/// A vector no longer than 1, as a grid stores it.
fn stored(vector: Vec3) -> [i16; 3] {
    (vector * f32::from(i16::MAX)).to_array().map(|component| component.round() as i16)
}
