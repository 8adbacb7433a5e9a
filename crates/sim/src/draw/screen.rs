//! A coarse map of what has been drawn where, to tell which things may overlap in the picture.

use fearless_simd::{f32x4, i32x4};
use glam::{Vec2, Vec4};

use super::View;
use super::buffer::Buffer;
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
#[derive(Clone, Copy, Default, PartialEq)]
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
    /// For each grid, each group of columns and each of the two numbers, the rows from the first to the last.
    cells: Buffer<[[[i32; LANES]; SIDE]; 2]>,
    /// For each grid, the latest that drew anywhere in it, and the latest that drew all over it. Cells leave those out.
    anywhere: [[i32; 2]; 2],
    everywhere: [[i32; 2]; 2],
}

impl Screen {
    /// Makes room for the grids that so many instances need. Returns false if there is no memory for them.
    pub fn reserve(&mut self, instances: usize) -> bool {
        instances < 2 || self.cells.reset(2 * GROUPS)
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes()
    }

    /// Empties it, and fits its grids to the footprints that will be drawn.
    pub fn clear(&mut self, view: &View, footprints: impl Iterator<Item = Footprint> + Clone) {
        self.clear_as_one();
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
            bytemuck::fill_zeroes(&mut self.cells.records[projection * GROUPS..][..GROUPS]);
            Some(Grid { corner: min, cells_per_length: SIDE as f32 / (max - min).max(Vec2::splat(1e-6)) })
        });
    }

    /// Empties it, for drawing in which everything counts as overlapping.
    pub fn clear_as_one(&mut self) {
        (self.grids, self.anywhere, self.everywhere) = Default::default();
    }

    #[inline(always)]
    pub fn areas<S: Simd>(&self, simd: S, footprint: &Footprint) -> [Area; 2] {
        if let [None, None] = self.grids {
            return [Area::WHOLE, Area::default()];
        }
        let mut areas = [Area::default(); 2];
        for ((area, grid), [min, max]) in areas.iter_mut().zip(self.grids).zip(footprint.0) {
            let Some(Grid { corner, cells_per_length }) = grid else { continue };
            let twice = |pair: Vec2| Vec4::from((pair, pair));
            let places = (Vec4::from((min, max)) - twice(corner)) * twice(cells_per_length);
            let (places, zero) = (f32x4::load_array(simd, places.to_array()), f32x4::splat(simd, 0.0));
            // What is not a number goes to the first cell.
            let cells: i32x4<S> = places.simd_gt(zero).select(places, zero).min(SIDE as f32 - 1.0).to_int();
            let [left, low, right, high] = <[i32; 4]>::from(cells).map(i32::cast_unsigned);
            *area = Area { rows: [low.min(high + 1), high + 1], columns: [left, right + 1] };
        }
        areas
    }

    /// The latest batch in the areas that something must be drawn over, given whether that only `adds` light.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, areas: &[Area; 2], adds: bool) -> usize {
        let (mut latest, which) = (0, usize::from(adds));
        for (grid, area) in areas.iter().enumerate().filter(|(_, area)| !area.is_empty()) {
            if *area == Area::WHOLE {
                latest = latest.max(self.anywhere[grid][which]);
                continue;
            }
            let (mut in_cells, cells) =
                (I::splat(simd, self.everywhere[grid][which]), &self.cells.records[grid * GROUPS..]);
            for group in area.groups() {
                let mut own = in_cells;
                for row in &cells[group][which][area.rows()] {
                    own = own.max(I::load_array_ref(simd, row));
                }
                in_cells = area.within(simd, group).select(own, in_cells);
            }
            latest = latest.max(in_cells.reduce_max());
        }
        latest as usize
    }

    /// Takes note of a batch that draws in the areas.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, areas: &[Area; 2], adds: bool, number: usize) {
        let numbers = [number as i32, if adds { 0 } else { number as i32 }];
        let raise =
            |[any, covering]: &mut [i32; 2]| (*any, *covering) = (numbers[0].max(*any), numbers[1].max(*covering));
        for (grid, area) in areas.iter().enumerate().filter(|(_, area)| !area.is_empty()) {
            raise(&mut self.anywhere[grid]);
            if *area == Area::WHOLE {
                raise(&mut self.everywhere[grid]);
                continue;
            }
            let cells = &mut self.cells.records[grid * GROUPS..];
            for group in area.groups() {
                let own = area.within(simd, group).select(I::splat(simd, number as i32), I::splat(simd, 0));
                for rows in &mut cells[group][..if adds { 1 } else { 2 }] {
                    for row in &mut rows[area.rows()] {
                        own.max(I::load_array_ref(simd, row)).store_array(row);
                    }
                }
            }
        }
    }
}

impl Area {
    const WHOLE: Self = Self { rows: [0, SIDE as u32], columns: [0, SIDE as u32] };

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.rows[0] >= self.rows[1] || self.columns[0] >= self.columns[1]
    }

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
