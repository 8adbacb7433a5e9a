//! A coarse map of what has been drawn where, to tell which things may overlap in the picture.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::View;
use super::footprint::Footprint;
use crate::lanes::*;

/// The cells along each side of a grid.
const SIDE: usize = 64;
/// How far to the side a perspective grid reaches, as a tangent. What lies beyond shares its outermost cells.
const WIDEST: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Grid {
    corner: Vec2,
    cells_per_length: Vec2,
}

/// The rows and the columns that a footprint touches in each grid.
pub struct Area([[Range<usize>; 2]; 2]);

/// One grid for each projection that the camera may have. With none, everything overlaps.
///
/// A cell holds the latest batch that drew in it, counted from 1. There is one map of the batches of any blend, and one
/// of those that do more than add light.
#[derive(Debug, Default)]
pub struct Screen {
    grids: [Option<Grid>; 2],
    maps: [Vec<[[i32; LANES]; SIDE / LANES]>; 2],
}

impl Screen {
    /// Makes room for the grids that so many instances need.
    pub fn reserve(&mut self, instances: usize) {
        for map in &mut self.maps {
            map.resize(map.len().max(if instances > 1 { 2 * SIDE } else { 1 }), [[0; LANES]; _]);
        }
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.maps[0][..])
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
            self.maps.iter_mut().for_each(|map| map[projection * SIDE..][..SIDE].fill([[0; LANES]; _]));
            Some(Grid { corner: min, cells_per_length: SIDE as f32 / (max - min).max(Vec2::splat(1e-6)) })
        });
    }

    /// Empties it, for drawing in which everything counts as overlapping.
    pub fn clear_as_one(&mut self) {
        self.grids = [None; 2];
        self.maps.iter_mut().for_each(|map| map[0][0][0] = 0);
    }

    pub fn area(&self, footprint: &Footprint) -> Area {
        let of_grid = |projection: usize| {
            let Some(Grid { corner, cells_per_length }) = self.grids[projection] else { return [0..0, 0..0] };
            let cell =
                |place: Vec2| ((place - corner) * cells_per_length).as_uvec2().min(UVec2::splat(SIDE as u32 - 1));
            let [min, max] = footprint.0[projection];
            let (end, first_row) = (cell(max) + 1, projection * SIDE);
            let start = cell(min).min(end);
            [first_row + start.y as usize..first_row + end.y as usize, start.x as usize..end.x as usize]
        };
        Area([of_grid(0), of_grid(1)])
    }

    /// The latest batch in the area that something must be drawn over, given whether that only `adds` light.
    pub fn covered<S: Simd>(&self, simd: S, area: &Area, adds: bool) -> usize {
        let map = &self.maps[usize::from(adds)];
        if let [None, None] = self.grids {
            return map[0][0][0] as usize;
        }
        kernel!(simd, {
            let mut latest = I::splat(simd, 0);
            for [rows, columns] in &area.0 {
                for group in columns.start / LANES..columns.end.div_ceil(LANES) {
                    let mut own = latest;
                    for row in &map[rows.clone()] {
                        own = own.max(I::load_array_ref(simd, &row[group]));
                    }
                    latest = within(simd, group, columns).select(own, latest);
                }
            }
            latest.reduce_max() as usize
        })
    }

    /// Takes note of a batch that draws in the area.
    pub fn mark<S: Simd>(&mut self, simd: S, area: &Area, adds: bool, number: usize) {
        let maps = &mut self.maps[..2 - usize::from(adds)];
        if let [None, None] = self.grids {
            return maps.iter_mut().for_each(|map| map[0][0][0] = map[0][0][0].max(number as i32));
        }
        kernel!(simd, {
            for [rows, columns] in &area.0 {
                for group in columns.start / LANES..columns.end.div_ceil(LANES) {
                    let own = within(simd, group, columns).select(I::splat(simd, number as i32), I::splat(simd, 0));
                    for map in maps.iter_mut() {
                        for row in &mut map[rows.clone()] {
                            own.max(I::load_array_ref(simd, &row[group])).store_array(&mut row[group]);
                        }
                    }
                }
            }
        });
    }
}

/// The cells of a row's group with this number that lie among the columns.
#[inline(always)]
fn within<S: Simd>(simd: S, group: usize, columns: &Range<usize>) -> Mask<S> {
    let cells = lane_numbers(simd) + (group * LANES) as i32;
    cells.simd_ge(columns.start as i32) & cells.simd_lt(columns.end as i32)
}
