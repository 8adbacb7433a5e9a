//! Forces and currents that are given on a grid.

use motefx_effect::model::{FieldMode, Outside};

use super::grid::{SampledGrid, corner_of, floor};
use super::prelude::*;
use crate::pose::{Pose, Quat};

/// Further than this many cells from a grid, a place is too coarse to sample it at.
const FARTHEST_CELLS: f32 = 1e7;

/// A field's vectors, and where they are.
#[derive(Clone, Debug)]
pub struct PlacedField {
    grid: Option<SampledGrid>,
    position: Point,
    rotation: Vector,
    size: Number,
    outside: Outside,
}

impl PlacedField {
    fn new(module: &model::VectorField, fields: &mut Fields<'_>) -> Self {
        Self {
            grid: SampledGrid::new(&module.field),
            position: Point::new(module.frame, &module.position, fields),
            rotation: Vector::new(&module.rotation, SIGNED, fields),
            size: Number::new(&module.size, [1e-6, 1e6], fields),
            outside: module.outside,
        }
    }

    /// Its unit axes in pool space, and the length there of one of its own units.
    fn axes(&self, scene: &Scene<'_>) -> ([Vec3; 3], f32) {
        let turn = Quat::from_angles(self.rotation.get(scene.slots));
        let pose = scene.spaces.pool_from(self.position.0).after(&Pose { turn, ..Pose::IDENTITY });
        (pose.square_axes(), (pose.scale * self.size.get(scene.slots)).max(TINY))
    }

    /// The vectors at places in its own units, and where it acts. They are zero elsewhere.
    #[inline(always)]
    fn at<S: Simd>(&self, grid: &SampledGrid, places: [F<S>; 3]) -> (V3<S>, Mask<S>) {
        let (simd, values) = (places[0].simd, grid.grid.values().as_chunks::<3>().0);
        let (mut acts, mut sum) = (Mask::splat(simd, true), V3::splat(simd, Vec3::ZERO));
        // Along each axis, for the samples on both sides: their place, and their weight.
        let mut sides = [[(I::splat(simd, 0), places[0]); 2]; 3];
        for (axis, (sides, place)) in sides.iter_mut().zip(places).enumerate() {
            let (cells, size) = ((place - grid.origin[axis]) / grid.cell[axis], grid.size[axis]);
            let cells = clamp(cells, -FARTHEST_CELLS, FARTHEST_CELLS);
            if self.outside == Outside::None {
                // Each sample is the centre of a cell, so the box reaches half a cell past the outermost.
                acts &= cells.simd_ge(-0.5) & cells.simd_le(size as f32 - 0.5);
            }
            let low = floor(cells);
            for (offset, side) in (0..).zip(sides) {
                let at = if self.outside == Outside::Tile { remainder(low + offset, size) } else { low + offset };
                *side = (at.max(0).min(size - 1), 1.0 - (cells - to_float(low) - offset as f32).abs());
            }
        }
        if acts.all_false() {
            return (sum, acts);
        }
        for corner in 0..8 {
            let [x, y, z] = corner_of(&sides, corner);
            let (numbers, mut vectors) = (grid.numbers([x.0, y.0, z.0]), [[0; LANES]; 3]);
            for (lane, &number) in numbers.as_slice().iter().enumerate() {
                [vectors[0][lane], vectors[1][lane], vectors[2][lane]] = values[number as usize].map(i32::from);
            }
            let [a, b, c] = &vectors;
            let (a, b, c) = (I::load_array_ref(simd, a), I::load_array_ref(simd, b), I::load_array_ref(simd, c));
            sum += V3::new(to_float(a), to_float(b), to_float(c)) * (x.1 * y.1 * z.1);
        }
        (V3::select(acts, sum / splat(simd, i16::MAX.into()), V3::splat(simd, Vec3::ZERO)), acts)
    }
}

/// What is left of whole numbers that a float holds exactly, from 0 up to `size`.
#[inline(always)]
fn remainder<S: Simd>(whole: I<S>, size: i32) -> I<S> {
    // Rounding can make the quotient one too many.
    let rest = whole - floor(to_float(whole) / size as f32) * size;
    rest.simd_lt(0).select(rest + size, rest)
}

#[cfg(feature = "gpu")]
impl Uniform for PlacedField {
    fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let (axes, unit) = self.axes(scene);
        out.record(name, "PlacedField", |out| {
            SampledGrid::write(self.grid.as_ref(), "grid", out);
            out.axes("axes", axes).vector("position", self.position.get(scene)).number("per_length", 1.0 / unit);
            out.whole("boxed", self.outside == Outside::None).whole("tiles", self.outside == Outside::Tile)
        });
    }
}

mover! {
    /// With `V` the field's vector times `strength * C`: `a += V` as a force; `a += V * grip` and `k += grip` as a velocity.
    pub struct VectorField(module, fields) {
        field: PlacedField = PlacedField::new(module, fields);
        strength: Field, stream 1 = fields.number(&module.strength, SIGNED);
        curve: Curve, stream 2 = Curve::new(&module.curve, fields);
        grip: Field, stream 3 = fields.number(&module.grip, POSITIVE);
        carries: bool = module.mode == FieldMode::Velocity;
    }
    wgsl = "
        let grid = own.field.grid;
        let place = (middle() - own.field.position) * own.field.axes * own.field.per_length;
        let cells = clamp((place - grid.origin) / max(grid.cell, vec3f(TINY)), vec3f(-1e7), vec3f(1e7));
        let is_within = all(cells >= vec3f(-0.5)) && all(cells <= grid.size - 0.5);
        if grid.size.x == 0.0 || (own.field.boxed != 0u && !is_within) {
            return;
        }
        let low = floor(cells);
        var sum = vec3f(0.0);
        for (var index = 0u; index < 8u; index++) {
            let corner = low + cell_corner(index);
            let repeated = corner - floor((corner + 0.5) / grid.size) * grid.size;
            let at = clamp(select(corner, repeated, own.field.tiles != 0u), vec3f(0.0), grid.size - 1.0);
            let first = 3u * grid_number(grid, at);
            let weights = 1.0 - abs(cells - corner);
            sum += vec3f(grid_value(grid, first), grid_value(grid, first + 1u), grid_value(grid, first + 2u))
                * (weights.x * weights.y * weights.z);
        }
        let push = own.field.axes * (sum / 32767.0) * scaled_over_life(own.strength, own.curve);
        let grip = number(own.grip, motion.key);
        motion.acceleration += push * select(1.0, grip, own.carries != 0u);
        motion.drag += select(0.0, grip, own.carries != 0u);
    ";
}

impl Move for VectorField {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        let Some(grid) = &self.field.grid else { return };
        let (simd, (axes, unit)) = (motion.key.simd, self.field.axes(scene));
        let offsets = motion.middle() - self.field.position.get(scene);
        let mut places = [offsets.x; 3];
        for (place, axis) in places.iter_mut().zip(axes) {
            *place = V3::splat(simd, axis).dot(offsets) * (1.0 / unit);
        }
        let (vectors, acts) = self.field.at(grid, places);
        let mut push = vectors.turned(axes) * motion.scaled_over_life(scene, self.strength, &self.curve);
        if self.carries {
            let grip = self.grip.number(scene.slots, motion.key) * acts.select(splat(simd, 1.0), splat(simd, 0.0));
            (push, motion.drag) = (push * grip, motion.drag + grip);
        }
        motion.acceleration += push;
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        // Each component of a vector is at most 1.
        let most = setting.scaled_over_life(self.strength, &self.curve) * 1.7321;
        *(if self.carries { &mut envelope.cruise } else { &mut envelope.acceleration }) += most;
    }
}
