//! A coarse map of what has been drawn where, to tell which things may overlap in the picture.

use glam::{Vec2, Vec4};

use super::View;
use super::footprint::Footprint;
use crate::lanes::*;

/// The cells along each side of a grid.
const SIDE: usize = 64;
const GROUPS: usize = SIDE / LANES;
/// How far to the side a perspective grid reaches, as a tangent. What lies beyond shares its outermost cells.
const WIDEST: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Grid {
    corner: Vec2,
    cells_per_length: Vec2,
}

/// The cells that a footprint touches in one grid: its first row and column, and those after its last.
#[derive(Clone, Copy, Default)]
pub struct Area {
    rows: [u32; 2],
    columns: [u32; 2],
}

/// One grid for each projection that the camera may have. With none, everything overlaps.
///
/// A cell holds the latest batch that drew in it, counted from 1. It has that for the batches of any blend, and for
/// those that do more than add light.
#[derive(Debug, Default)]
pub struct Screen {
    grids: [Option<Grid>; 2],
    /// For each grid and each group of columns, the rows from the first to the last.
    cells: Vec<[[[i32; LANES]; 2]; SIDE]>,
    /// The one cell that there is with no grid.
    whole: [usize; 2],
}

impl Screen {
    /// Makes room for the grids that so many instances need.
    pub fn reserve(&mut self, instances: usize) {
        if instances > 1 && self.cells.is_empty() {
            self.cells = vec![[[[0; LANES]; 2]; SIDE]; 2 * GROUPS];
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    /// Empties it, and fits its grids to the footprints that will be drawn.
    pub fn clear(&mut self, view: &View, footprints: impl Iterator<Item = Footprint> + Clone) {
        self.grids = [0, 1].map(|projection| {
            if view.perspective == Some(projection == 1) {
                return None;
            }
            let rectangles = footprints.clone().map(|footprint| footprint.0[projection]);
            let finite = rectangles.filter(|[min, max]| min.is_finite() && max.is_finite());
            let [mut min, mut max] = finite.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
            if projection == 0 {
                [min, max] = [min, max].map(|corner| corner.clamp(Vec2::splat(-WIDEST), Vec2::splat(WIDEST)));
            }
            bytemuck::fill_zeroes(self.cells[projection * GROUPS..][..GROUPS].as_flattened_mut());
            Some(Grid { corner: min, cells_per_length: SIDE as f32 / (max - min).max(Vec2::splat(1e-6)) })
        });
    }

    /// Empties it, for drawing in which everything counts as overlapping.
    pub fn clear_as_one(&mut self) {
        (self.grids, self.whole) = ([None; 2], [0; 2]);
    }

    #[inline(always)]
    pub fn areas(&self, footprint: &Footprint) -> [Area; 2] {
        let mut areas = [Area::default(); 2];
        for ((area, grid), [min, max]) in areas.iter_mut().zip(self.grids).zip(footprint.0) {
            let Some(Grid { corner, cells_per_length }) = grid else { continue };
            let twice = |pair: Vec2| Vec4::from((pair, pair));
            let places = (Vec4::from((min, max)) - twice(corner)) * twice(cells_per_length);
            let [left, low, right, high] = places.to_array().map(|place| (place as u32).min(SIDE as u32 - 1));
            *area = Area { rows: [low.min(high + 1), high + 1], columns: [left, right + 1] };
        }
        areas
    }

    /// The latest batch in the areas that something must be drawn over, given whether that only `adds` light.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, areas: &[Area; 2], adds: bool) -> usize {
        if let [None, None] = self.grids {
            return self.whole[usize::from(adds)];
        }
        let mut latest = I::splat(simd, 0);
        for (area, cells) in areas.iter().zip(self.cells.as_chunks::<GROUPS>().0) {
            for group in area.groups() {
                let mut own = latest;
                for row in &cells[group][area.rows()] {
                    own = own.max(I::load_array_ref(simd, &row[usize::from(adds)]));
                }
                latest = area.within(simd, group).select(own, latest);
            }
        }
        latest.reduce_max() as usize
    }

    /// Takes note of a batch that draws in the areas.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, areas: &[Area; 2], adds: bool, number: usize) {
        if let [None, None] = self.grids {
            self.whole = [self.whole[0].max(number), self.whole[1].max(if adds { 0 } else { number })];
            return;
        }
        for (area, cells) in areas.iter().zip(self.cells.as_chunks_mut::<GROUPS>().0) {
            for group in area.groups() {
                let own = area.within(simd, group).select(I::splat(simd, number as i32), I::splat(simd, 0));
                for [any, covering] in &mut cells[group][area.rows()] {
                    own.max(I::load_array_ref(simd, any)).store_array(any);
                    if !adds {
                        own.max(I::load_array_ref(simd, covering)).store_array(covering);
                    }
                }
            }
        }
    }
}

impl Area {
    #[inline(always)]
    fn rows(&self) -> std::ops::Range<usize> {
        self.rows[0] as usize..self.rows[1] as usize
    }

    #[inline(always)]
    fn groups(&self) -> std::ops::Range<usize> {
        self.columns[0] as usize / LANES..(self.columns[1] as usize).div_ceil(LANES)
    }

    /// The cells of the group with this number that lie among its columns.
    #[inline(always)]
    fn within<S: Simd>(&self, simd: S, group: usize) -> Mask<S> {
        let cells = lane_numbers(simd) + (group * LANES) as i32;
        cells.simd_ge(self.columns[0] as i32) & cells.simd_lt(self.columns[1] as i32)
    }
}
