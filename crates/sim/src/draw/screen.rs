//! A coarse map of what has been drawn where, to tell which things may overlap in the picture.

use glam::{UVec2, Vec2, Vec3};

use super::View;
use crate::Bounds;

/// The cells along each side of a grid.
const SIDE: usize = 64;
/// How far to the side a perspective grid reaches, as a tangent. What lies beyond shares its outermost cells.
const WIDEST: f32 = 2.0;

const NOWHERE: [Vec2; 2] = [Vec2::INFINITY, Vec2::NEG_INFINITY];

/// A rectangle around something, as each kind of projection shows it: perspective, and then parallel.
#[derive(Clone, Copy, Debug)]
pub struct Footprint([[Vec2; 2]; 2]);

impl Footprint {
    pub const EVERYWHERE: Self = Self([[Vec2::NEG_INFINITY, Vec2::INFINITY]; 2]);

    pub fn of(bounds: Bounds, view: &View) -> Self {
        let forward = Vec3::from(view.forward).normalize_or(Vec3::NEG_Z);
        // Worlds are upright, so this keeps the rectangles tight.
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let (up, [mut perspective, mut parallel]) = (right.cross(forward), [NOWHERE; 2]);
        let mut behind = 0;
        for corner in 0..8 {
            let place = [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { bounds.min[axis] } else { bounds.max[axis] });
            let offset = Vec3::from(place) - Vec3::from(view.position);
            let (across, depth) = (Vec2::new(offset.dot(right), offset.dot(up)), offset.dot(forward));
            behind += u32::from(depth <= 0.0);
            perspective = [perspective[0].min(across / depth), perspective[1].max(across / depth)];
            parallel = [parallel[0].min(across), parallel[1].max(across)];
        }
        match behind {
            0 => Self([perspective, parallel]),
            8 => Self([NOWHERE, parallel]),
            _ => Self([Self::EVERYWHERE.0[0], parallel]),
        }
    }
}

/// The latest batch that drew in a cell, counted from 1: of any blend, and of one that does more than add light.
#[derive(Clone, Copy, Debug, Default)]
pub struct Latest {
    pub any: u32,
    pub covering: u32,
}

#[derive(Clone, Copy, Debug)]
struct Grid {
    /// Which of a footprint's rectangles it goes by.
    projection: usize,
    corner: Vec2,
    cells_per_length: Vec2,
}

/// One grid for each projection that the camera may have. With none, everything overlaps.
#[derive(Debug, Default)]
pub struct Screen {
    grids: [Option<Grid>; 2],
    cells: Vec<Latest>,
    /// What holds in every cell.
    everywhere: Latest,
}

impl Screen {
    /// Makes room for grids.
    pub fn reserve(&mut self) {
        self.cells.resize(2 * SIDE * SIDE, Latest::default());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    /// Empties it, and fits its grids to the footprints that will be drawn.
    pub fn clear(&mut self, view: &View, footprints: impl Iterator<Item = Footprint> + Clone) {
        self.everywhere = Latest::default();
        self.grids = [0, 1].map(|projection| {
            let rectangles = footprints.clone().map(|footprint| footprint.0[projection]);
            let finite = rectangles.filter(|[min, max]| min.is_finite() && max.is_finite());
            let [mut min, mut max] = finite.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
            if projection == 0 {
                [min, max] = [min, max].map(|corner| corner.clamp(Vec2::splat(-WIDEST), Vec2::splat(WIDEST)));
            }
            let cells_per_length = SIDE as f32 / (max - min).max(Vec2::splat(1e-6));
            (view.perspective != Some(projection == 1)).then_some(Grid { projection, corner: min, cells_per_length })
        });
        self.cells.fill(Latest::default());
    }

    /// Empties it, for drawing in which everything counts as overlapping.
    pub fn clear_as_one(&mut self) {
        (self.everywhere, self.grids) = (Latest::default(), [None; 2]);
    }

    /// What was last drawn anywhere in the footprint.
    #[inline]
    pub fn latest(&self, footprint: &Footprint) -> Latest {
        let cells = rows(self.grids, *footprint).flat_map(|row| &self.cells[row]);
        cells.fold(self.everywhere, |latest, &cell| later(latest, cell))
    }

    /// Takes note of a batch that draws in the footprint.
    #[inline]
    pub fn mark(&mut self, footprint: &Footprint, drawn: Latest) {
        if self.grids.iter().all(Option::is_none) {
            self.everywhere = later(self.everywhere, drawn);
        }
        for row in rows(self.grids, *footprint) {
            self.cells[row].iter_mut().for_each(|cell| *cell = later(*cell, drawn));
        }
    }
}

#[inline]
fn later(a: Latest, b: Latest) -> Latest {
    Latest { any: a.any.max(b.any), covering: a.covering.max(b.covering) }
}

/// The cells that a footprint touches, a row at a time.
#[inline]
fn rows(grids: [Option<Grid>; 2], footprint: Footprint) -> impl Iterator<Item = std::ops::Range<usize>> {
    grids.into_iter().flatten().flat_map(move |Grid { projection, corner, cells_per_length }| {
        let cell = |place: Vec2| ((place - corner) * cells_per_length).as_uvec2().min(UVec2::splat(SIDE as u32 - 1));
        let [min, max] = footprint.0[projection].map(cell);
        (min.y..=max.y).map(move |y| {
            let row = (projection * SIDE + y as usize) * SIDE;
            row + min.x.min(max.x) as usize..row + max.x as usize + 1
        })
    })
}
