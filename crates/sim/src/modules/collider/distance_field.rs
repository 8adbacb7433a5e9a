//! Where a move first meets a mesh, in the collider's own axes.
//!
//! The surface is where the interpolated distance equals the field's thickness, which the baker chose to hold the whole
//! mesh. A move is followed through every cell that the surface could be in, so it cannot pass through at any speed.

use motefx_effect::{Asset, Grid, Samples};

use super::placement::Placement;
use super::surfaces::{NEVER, SweepHit};
use crate::modules::grid::{SampledGrid, corner_of, floor};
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

/// The distances from the surface at the corners of each lane's cell. All is measured in cells.
struct Cells<S: Simd> {
    low: V3<S>,
    corners: [F<S>; 8],
}

/// Where moves first meet the surface.
struct Meeting<S: Simd> {
    met: Mask<S>,
    along: F<S>,
    place: V3<S>,
    normal: V3<S>,
}

impl<S: Simd> Cells<S> {
    /// The distances at these places, and their gradients.
    #[cfg_attr(not(web_package), inline(always))]
    fn at(&self, places: V3<S>) -> (F<S>, V3<S>) {
        let (V3 { x, y, z }, [a, b, c, d, e, f, g, h]) = (places - self.low, self.corners);
        let [ab, cd, ef, gh] = [mix(a, b, x), mix(c, d, x), mix(e, f, x), mix(g, h, x)];
        let (near, far) = (mix(ab, cd, y), mix(ef, gh, y));
        let along_x = mix(mix(b - a, d - c, y), mix(f - e, h - g, y), z);
        (mix(near, far, z), V3::new(along_x, mix(cd - ab, gh - ef, z), far - near))
    }

    /// Which of the `wanted` lanes meet the surface within `span` of `start` along `heading`, and how far along.
    #[inline(always)]
    fn crossing(&self, start: V3<S>, heading: V3<S>, span: F<S>, wanted: Mask<S>) -> (Mask<S>, F<S>) {
        let (mut clear, mut along) = (wanted, splat(span.simd, 0.0));
        // Each is how far along a place is, and the distance there.
        let mut outside = [along, self.at(start).0.max(0.0)];
        let mut inside = [along, splat(span.simd, -1.0)];
        for reading in 1..=READINGS {
            along = span * reading as f32 / READINGS as f32;
            let distance = self.at(start + heading * along).0;
            replace(&mut inside, clear & distance.simd_lt(0.0), [along, distance]);
            clear &= !distance.simd_lt(0.0);
            replace(&mut outside, clear, [along, distance]);
            if clear.all_false() {
                break;
            }
        }
        let met = wanted & !clear;
        for _ in 0..if met.any_true() { 3 } else { 0 } {
            along = mix(outside[0], inside[0], outside[1] / (outside[1] - inside[1]).max(TINY));
            let distance = self.at(start + heading * along).0;
            replace(&mut inside, met & distance.simd_lt(0.0), [along, distance]);
            replace(&mut outside, met & !distance.simd_lt(0.0), [along, distance]);
        }
        (met, along)
    }
}

#[inline(always)]
fn replace<S: Simd>(pair: &mut [F<S>; 2], mask: Mask<S>, [first, second]: [F<S>; 2]) {
    *pair = [mask.select(first, pair[0]), mask.select(second, pair[1])];
}

/// The vectors at unit length, or +Y where their length is not over `least`.
#[cfg_attr(not(web_package), inline(always))]
fn unit<S: Simd>(vectors: V3<S>, least: f32) -> V3<S> {
    let (length, up) = (vectors.length(), V3::splat(vectors.x.simd, Vec3::Y));
    V3::select(length.simd_gt(least), vectors / length.max(least), up)
}

impl DistanceField {
    pub fn new(asset: &Asset, hollow: bool) -> Option<Self> {
        let grid = SampledGrid::new(asset)?;
        let Samples::Distances { thickness, hollow_thickness } = grid.grid.samples() else { return None };
        let (side, thickness) = hollow_thickness.filter(|_| hollow).map_or((1.0, thickness), |own| (-1.0, own));
        let [low, high] = [grid.origin - grid.cell, grid.origin + grid.cell * grid.size.as_vec3()];
        Some(Self { radius: low.abs().max(high.abs()).length(), grid, side, thickness })
    }

    /// The cells that hold the places of the `wanted` lanes. Beyond the grid, the distance goes on growing from its edge.
    #[inline(always)]
    fn cells<S: Simd>(&self, places: V3<S>, level: f32, wanted: Mask<S>) -> Cells<S> {
        let (simd, grid) = (places.x.simd, &self.grid);
        kernel!(simd, {
            let first = [floor(places.x), floor(places.y), floor(places.z)];
            // Along each axis, the samples on both sides, and the squares of how far past those the sides are.
            let (mut sides, mut is_beyond) = ([[(first[0], places.x); 2]; 3], false);
            for (axis, sides) in sides.iter_mut().enumerate() {
                for (offset, side) in (0..).zip(sides) {
                    let held = (first[axis] + offset).max(0).min(grid.size[axis] - 1);
                    let past = to_float(first[axis] + offset - held);
                    (*side, is_beyond) = ((held, past * past), is_beyond | (wanted & past.simd_ne(0.0)).any_true());
                }
            }
            let (mut numbers, mut corners) = ([[0; LANES]; 8], [splat(simd, 0.0); 8]);
            for (corner, (numbers, beyond)) in numbers.iter_mut().zip(&mut corners).enumerate() {
                let [x, y, z] = corner_of(&sides, corner);
                grid.numbers([x.0, y.0, z.0]).store_array(numbers);
                if is_beyond {
                    *beyond = (x.1 + y.1 + z.1).sqrt();
                }
            }
            let (mut stored, values) = ([[0; LANES]; 8], grid.grid.values());
            for lane in set_lanes(wanted.to_bitmask()) {
                (0..8).for_each(|corner| stored[corner][lane] = values[numbers[corner][lane] as usize].into());
            }
            for (corner, stored) in corners.iter_mut().zip(&stored) {
                let distance = to_float(I::load_array_ref(simd, stored)) * (1.0 / Grid::CELL) + *corner;
                *corner = distance * self.side - level;
            }
            Cells { low: V3::new(to_float(first[0]), to_float(first[1]), to_float(first[2])), corners }
        })
    }

    /// Those of the `wanted` places that are inside meet the surface at once, where they come out.
    #[inline(always)]
    fn ways_out<S: Simd>(&self, place: V3<S>, level: f32, mut wanted: Mask<S>) -> Meeting<S> {
        let simd = place.x.simd;
        let (met, along, normal) = (Mask::splat(simd, false), splat(simd, 0.0), V3::splat(simd, Vec3::Y));
        let mut all = Meeting { met, along, place, normal };
        for _ in 0..12 {
            let (distance, gradient) = self.cells(all.place, level, wanted).at(all.place);
            wanted &= distance.simd_lt(0.0);
            if wanted.all_false() {
                break;
            }
            let slope = distance.simd_lt(-1.0).select(splat(simd, 1.0), gradient.length().max(0.25));
            (all.met, all.normal) = (all.met | wanted, V3::select(wanted, unit(gradient, 0.05), all.normal));
            all.place = V3::select(wanted, all.place - all.normal * (distance / slope), all.place);
        }
        all
    }

    /// Follows the `wanted` moves along their unit headings. All is in cells.
    #[inline(always)]
    fn march<S: Simd>(&self, [start, heading]: [V3<S>; 2], length: F<S>, level: f32, wanted: Mask<S>) -> Meeting<S> {
        let (simd, mut all) = (length.simd, self.ways_out(start, level, wanted));
        let (mut travelled, mut going) = (splat(simd, 0.0), wanted & !all.met);
        let mut onward = heading;
        for own in [&mut onward.x, &mut onward.y, &mut onward.z] {
            *own = own.simd_lt(0.0).select(splat(simd, 0.0), splat(simd, 1.0));
        }
        for _ in 0..MOST_CELLS {
            going &= travelled.simd_lt(length);
            if going.all_false() {
                break;
            }
            let place = start + heading * travelled;
            // On a border, it is the cell ahead that counts.
            let cells = self.cells(place + (onward - Vec3::splat(0.5)) * 4e-4, level, going);
            let (exits, steps) = ((cells.low + onward - place).abs(), heading.abs());
            let span = (exits.x / steps.x.max(TINY)).min(exits.y / steps.y.max(TINY)).min(exits.z / steps.z.max(TINY));
            let (span, mut least) = (span.min(length - travelled), cells.corners[0]);
            for corner in cells.corners {
                least = least.min(corner);
            }
            if (going & least.simd_lt(0.0)).any_true() {
                let (met, along) = cells.crossing(place, heading, span, going & least.simd_lt(0.0));
                let contact = place + heading * along;
                (all.met, going, all.along) = (all.met | met, going & !met, met.select(travelled + along, all.along));
                all.place = V3::select(met, contact, all.place);
                all.normal = V3::select(met, unit(cells.at(contact).1, TINY), all.normal);
            }
            // The distance falls by at most 1 along each axis in a cell.
            travelled = going.select(travelled + span.max((least - 1.0) * 0.55).max(2e-4), travelled);
        }
        all
    }

    /// Only the `wanted` lanes are followed.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, from: V3<S>, to: V3<S>, placed: &Placement, wanted: Mask<S>) -> Option<SweepHit<S>> {
        let (simd, scale) = (from.x.simd, placed.reach.x / self.radius);
        let (origin, cell) = (self.grid.origin * scale, (self.grid.cell.x * scale).max(TINY));
        let level = (self.thickness + placed.margin / cell).min(WIDEST_MARGIN);
        let (low, high) = (Vec3::splat(-level), self.grid.size.as_vec3() - 1.0 + level);
        let (length, heading) = ((to - from).length(), unit(to - from, TINY));
        let (mut entry, mut exit) = (splat(simd, 0.0), length);
        if self.side > 0.0 {
            for (axis, (from, heading)) in
                [(from.x, heading.x), (from.y, heading.y), (from.z, heading.z)].into_iter().enumerate()
            {
                let step = heading.simd_lt(0.0).select(heading.min(-TINY), heading.max(TINY));
                let (one, other) = ((origin + low * cell)[axis] - from, (origin + high * cell)[axis] - from);
                (entry, exit) = (entry.max((one / step).min(other / step)), exit.min((one / step).max(other / step)));
            }
        }
        let wanted = wanted & entry.simd_le(exit);
        if wanted.all_false() || scale == 0.0 {
            return None;
        }
        let V3 { x, y, z } = (from + heading * entry - origin) / splat(simd, cell);
        let start = V3::new(clamp(x, low.x, high.x), clamp(y, low.y, high.y), clamp(z, low.z, high.z));
        let Meeting { met, along, place, normal } = self.march([start, heading], (exit - entry) / cell, level, wanted);
        let share = met.select(((entry + along * cell) / length.max(TINY)).min(1.0), splat(simd, NEVER));
        let position = V3::select(met, place * cell + origin, from);
        if met.any_true() { Some(SweepHit { share, position, normal }) } else { None }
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
