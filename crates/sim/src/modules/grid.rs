//! What distance fields and vector fields share.

use std::sync::Arc;

use glam::IVec3;
use motefx_effect::model::{Emitter, ModuleKind, Solid};
use motefx_effect::{Asset, Grid, Path, Problem};

use super::not_embedded;
use super::prelude::*;

/// Fails if a module that acts names a mesh or a file that has not been baked. `place` is the emitter's.
pub fn check_grids(emitter: &Emitter, place: &Path) -> Result<(), Problem> {
    for (index, module) in emitter.modules.iter().enumerate().filter(|(_, module)| module.enabled && emitter.enabled) {
        let path = || place.key("modules").index(index);
        if let ModuleKind::VectorField(own) = &module.kind
            && !matches!(own.field, Asset::None | Asset::Grid(_))
        {
            return Err(not_embedded(&own.field, &path().key("field")));
        }
        if let ModuleKind::Collider(model::Collider { volume, .. })
        | ModuleKind::KillVolume(model::KillVolume { volume, .. }) = &module.kind
            && let Solid::Mesh(own) = &volume.shape
            && !matches!(own.mesh, Asset::Grid(_))
        {
            return Err(not_embedded(&own.mesh, &path().key("shape").key("mesh")));
        }
    }
    Ok(())
}

/// A grid, with its lattice as vectors.
#[derive(Clone, Debug)]
pub struct SampledGrid {
    pub grid: Arc<Grid>,
    pub origin: Vec3,
    pub cell: Vec3,
    pub size: IVec3,
}

impl SampledGrid {
    pub fn new(asset: &Asset) -> Option<Self> {
        let Asset::Grid(grid) = asset else { return None };
        let lattice = grid.lattice();
        let size = lattice.size.map(|side| side as i32).into();
        Some(Self { grid: grid.clone(), origin: lattice.origin.into(), cell: lattice.cell.into(), size })
    }

    /// The numbers of samples that are within it.
    #[inline(always)]
    pub fn numbers<S: Simd>(&self, [x, y, z]: [I<S>; 3]) -> I<S> {
        (z * self.size.y + y) * self.size.x + x
    }

    /// Writes a `Grid`, which has a size of zero if there is none.
    #[cfg(feature = "gpu")]
    pub fn write(own: Option<&Self>, name: &str, out: &mut Writer<'_>) {
        let values = own.map_or(&[][..], |own| own.grid.values());
        let half = |eight: &[i16], at: usize| u32::from(eight[at % eight.len()] as u16);
        let rows = values.chunks(8).map(|eight| [0, 2, 4, 6].map(|at| half(eight, at) | half(eight, at + 1) << 16));
        let [first, _] = out.table(values.len().div_ceil(8), rows);
        let [origin, cell, size] = own.map_or([Vec3::ZERO; 3], |own| [own.origin, own.cell, own.size.as_vec3()]);
        out.record(name, "Grid", |out| {
            out.vector("origin", origin).vector("cell", cell).vector("size", size).whole("first", first)
        });
        out.once(
            "fn grid_number(grid: Grid, at: vec3f) -> u32 {
                return (u32(at.z) * u32(grid.size.y) + u32(at.y)) * u32(grid.size.x) + u32(at.x);
            }
            fn grid_value(grid: Grid, index: u32) -> f32 {
                let four = tables[grid.first + index / 8u];
                return f32(bitcast<i32>(four[index / 2u % 4u] << (16u - 16u * (index % 2u))) >> 16u);
            }
            fn cell_corner(index: u32) -> vec3f {
                return vec3f(vec3u(index, index >> 1u, index >> 2u) & vec3u(1u));
            }",
        );
    }
}

/// Of what there is for both sides of a cell along each axis, that of one corner. They are numbered along X first.
#[inline(always)]
pub fn corner_of<T: Copy>([x, y, z]: &[[T; 2]; 3], corner: usize) -> [T; 3] {
    [x[corner & 1], y[corner >> 1 & 1], z[corner >> 2 & 1]]
}

/// The whole numbers at or below these.
#[inline(always)]
pub fn floor<S: Simd>(numbers: F<S>) -> I<S> {
    let whole = to_whole(numbers);
    to_float(whole).simd_gt(numbers).select(whole - 1, whole)
}
