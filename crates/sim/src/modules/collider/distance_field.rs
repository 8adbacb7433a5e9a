//! Where a move first meets a mesh, in the collider's own axes.
//!
//! The surface is where the interpolated distance equals the field's thickness, which the baker chose to hold the whole
//! mesh. A move is followed through every cell that the surface could be in, so it cannot pass through at any speed.

use glam::IVec3;
use motefx_effect::{Asset, Grid, Samples};

use super::placement::Placement;
use super::surfaces::{NEVER, SweepHit};
use crate::modules::grid::{SampledGrid, cell_corner};
use crate::modules::prelude::*;

/// Distances stop at 127 cells, so a wider margin has no surface.
const WIDEST_MARGIN: f32 = 100.0;
/// No straight line has more cells of a grid and its margin than this.
const MOST_CELLS: usize = 4096;
/// The distance is read this often along a move within a cell, where it is a gentle cubic.
const READINGS: usize = 8;

#[derive(Clone, Debug)]
pub struct DistanceField {
    grid: SampledGrid,
    /// -1 if the inside is free, and otherwise 1.
    side: f32,
    thickness: f32,
    /// The distance to its furthest corner, which a placement's reach is a multiple of.
    pub radius: f32,
}

/// The distances from the surface at the corners of a cell. All is measured in cells.
struct Cell {
    low: Vec3,
    corners: [f32; 8],
}

impl Cell {
    /// The distance at a place, and its gradient.
    fn at(&self, place: Vec3) -> (f32, Vec3) {
        let (Vec3 { x, y, z }, [a, b, c, d, e, f, g, h]) = (place - self.low, self.corners);
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let [ab, cd, ef, gh] = [mix(a, b, x), mix(c, d, x), mix(e, f, x), mix(g, h, x)];
        let (near, far) = (mix(ab, cd, y), mix(ef, gh, y));
        let along_x = mix(mix(b - a, d - c, y), mix(f - e, h - g, y), z);
        (mix(near, far, z), Vec3::new(along_x, mix(cd - ab, gh - ef, z), far - near))
    }

    /// How far from `start` along `heading` the surface is, if that is within `span`.
    fn crossing(&self, start: Vec3, heading: Vec3, span: f32) -> Option<f32> {
        let read = |along: f32| (along, self.at(start + heading * along).0);
        let (mut outside, mut inside) = ((0.0, read(0.0).1.max(0.0)), None);
        for reading in 1..=READINGS {
            let next = read(span * reading as f32 / READINGS as f32);
            if next.1 < 0.0 {
                inside = Some(next);
                break;
            }
            outside = next;
        }
        let (mut inside, mut along) = (inside?, 0.0);
        for _ in 0..3 {
            along = outside.0 + (inside.0 - outside.0) * (outside.1 / (outside.1 - inside.1).max(TINY));
            let next = read(along);
            *(if next.1 < 0.0 { &mut inside } else { &mut outside }) = next;
        }
        Some(along)
    }
}

impl DistanceField {
    pub fn new(asset: &Asset, hollow: bool) -> Option<Self> {
        let grid = SampledGrid::new(asset)?;
        let Samples::Distances { thickness, hollow_thickness } = grid.grid.samples() else { return None };
        let (side, thickness) = hollow_thickness.filter(|_| hollow).map_or((1.0, thickness), |own| (-1.0, own));
        let [low, high] = [grid.origin - grid.cell, grid.origin + grid.cell * grid.size.as_vec3()];
        Some(Self { radius: low.abs().max(high.abs()).length(), grid, side, thickness })
    }

    /// The cell that holds `place`. Beyond the grid, the distance goes on growing from its edge.
    fn cell(&self, place: Vec3, level: f32) -> Cell {
        // Not every processor rounds down in one step, and the call costs more than the rest.
        let whole = place.as_ivec3();
        let first = IVec3::select(whole.as_vec3().cmpgt(place), whole.wrapping_sub(IVec3::ONE), whole);
        let (low, size, values) = (first.as_vec3(), self.grid.size, self.grid.grid.values());
        if cfg!(not(web_package)) && first.cmpge(IVec3::ZERO).all() && first.cmplt(size - 1).all() {
            let (row, sheet) = (size.x as usize, (size.x * size.y) as usize);
            let (near, far) = values[self.grid.number(first)..].split_at(sheet);
            let stored = [near[0], near[1], near[row], near[row + 1], far[0], far[1], far[row], far[row + 1]];
            return Cell { low, corners: stored.map(|own| f32::from(own) / Grid::CELL * self.side - level) };
        }
        let corners = std::array::from_fn(|index| {
            let wanted = first + cell_corner(index);
            let held = wanted.clamp(IVec3::ZERO, size - 1);
            let stored = f32::from(values[self.grid.number(held)]) / Grid::CELL;
            (stored + (wanted - held).as_vec3().length()) * self.side - level
        });
        Cell { low, corners }
    }

    /// Where a place that is inside comes out, and the normal there.
    fn way_out(&self, mut place: Vec3, level: f32) -> (Vec3, Vec3) {
        let mut normal = Vec3::Y;
        for _ in 0..12 {
            let (distance, gradient) = self.cell(place, level).at(place);
            if distance >= 0.0 {
                break;
            }
            let slope = gradient.length();
            normal = if slope > 0.05 { gradient / slope } else { Vec3::Y };
            place -= normal * (distance / if distance < -1.0 { 1.0 } else { slope.max(0.25) });
        }
        (place, normal)
    }

    /// How far along the unit `heading` the first contact is, where it is, and its normal. All is in cells.
    fn march(&self, start: Vec3, heading: Vec3, length: f32, level: f32) -> Option<(f32, Vec3, Vec3)> {
        if self.cell(start, level).at(start).0 < 0.0 {
            let (place, normal) = self.way_out(start, level);
            return Some((0.0, place, normal));
        }
        let onward = Vec3::select(heading.cmplt(Vec3::ZERO), Vec3::ZERO, Vec3::ONE);
        let mut travelled = 0.0;
        for _ in 0..MOST_CELLS {
            if travelled >= length {
                break;
            }
            let place = start + heading * travelled;
            // On a border, it is the cell ahead that counts.
            let cell = self.cell(place + (onward - 0.5) * 4e-4, level);
            let exits = (cell.low + onward - place).abs() / heading.abs().max(Vec3::splat(TINY));
            let span = exits.min_element().min(length - travelled);
            let least = cell.corners.into_iter().fold(f32::MAX, f32::min);
            if let Some(along) = (least < 0.0).then(|| cell.crossing(place, heading, span)).flatten() {
                let contact = place + heading * along;
                return Some((travelled + along, contact, direction(cell.at(contact).1)));
            }
            // The distance falls by at most 1 along each axis in a cell.
            travelled += span.max((least - 1.0) * 0.55).max(2e-4);
        }
        None
    }

    /// The share of the move before its first contact, where that is, and its normal.
    fn contact(&self, from: Vec3, to: Vec3, placed: &Placement) -> Option<(f32, Vec3, Vec3)> {
        let scale = placed.reach.x / self.radius;
        let (origin, cell) = (self.grid.origin * scale, (self.grid.cell.x * scale).max(TINY));
        let level = (self.thickness + placed.margin / cell).min(WIDEST_MARGIN);
        let (low, high) = (Vec3::splat(-level), self.grid.size.as_vec3() - 1.0 + level);
        let (length, heading) = ((to - from).length(), direction(to - from));
        let (mut entry, mut exit) = (0.0, length);
        if self.side > 0.0 {
            let least = Vec3::splat(TINY);
            let steps = Vec3::select(heading.cmplt(Vec3::ZERO), heading.min(-least), heading.max(least));
            let (one, other) = ((origin + low * cell - from) / steps, (origin + high * cell - from) / steps);
            (entry, exit) = (one.min(other).max_element().max(0.0), one.max(other).min_element().min(length));
        }
        if entry > exit || scale == 0.0 {
            return None;
        }
        let start = ((from + heading * entry - origin) / cell).clamp(low, high);
        let (along, place, normal) = self.march(start, heading, (exit - entry) / cell, level)?;
        Some((((entry + along * cell) / length.max(TINY)).min(1.0), origin + place * cell, normal))
    }

    /// Only the `wanted` lanes are followed.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, from: V3<S>, to: V3<S>, placed: &Placement, wanted: Mask<S>) -> Option<SweepHit<S>> {
        let (simd, mut any) = (from.x.simd, false);
        let mut hit = SweepHit { share: splat(simd, NEVER), position: from, normal: V3::splat(simd, Vec3::Y) };
        for lane in set_lanes(wanted.to_bitmask()) {
            if let Some((share, position, normal)) = self.contact(from.lane(lane), to.lane(lane), placed) {
                (hit.share[lane], any) = (share, true);
                hit.position.set_lane(lane, position);
                hit.normal.set_lane(lane, normal);
            }
        }
        any.then_some(hit)
    }

    /// Writes a `DistanceField`. Every collider of an emitter has one if any of them is a mesh.
    #[cfg(feature = "gpu")]
    pub fn write(own: Option<&Self>, out: &mut Writer<'_>) {
        out.once(include_str!("distance_field.wgsl")).record("field", "DistanceField", |out| {
            SampledGrid::write(own.map(|own| &own.grid), "grid", out);
            let [side, thickness, radius] = own.map_or([1.0; 3], |own| [own.side, own.thickness, own.radius]);
            out.number("side", side).number("thickness", thickness).number("radius", radius);
            out.index("most_cells", MOST_CELLS).index("readings", READINGS).number("widest_margin", WIDEST_MARGIN)
        });
    }
}
