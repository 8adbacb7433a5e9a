//! Forces and currents that are given on a grid.

use glam::IVec3;
use motefx_effect::model::{FieldMode, Outside};

use super::grid::{SampledGrid, cell_corner};
use super::prelude::*;
use crate::pose::{Pose, Quat};

/// Further than this many cells from a grid, a place is too coarse to sample it at.
const FARTHEST_CELLS: Vec3 = Vec3::splat(1e7);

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

    /// The vector at a place in its own units, if it acts there.
    fn at(&self, grid: &SampledGrid, place: Vec3) -> Option<Vec3> {
        let cells = ((place - grid.origin) / grid.cell).clamp(-FARTHEST_CELLS, FARTHEST_CELLS);
        // Each sample is the centre of a cell, so the box reaches half a cell past the outermost.
        let is_within = cells.cmpge(Vec3::splat(-0.5)).all() && cells.cmple(grid.size.as_vec3() - 0.5).all();
        if self.outside == Outside::None && !is_within {
            return None;
        }
        let (low, mut sum) = (cells.floor(), Vec3::ZERO);
        for corner in (0..8).map(cell_corner) {
            let at = match self.outside {
                Outside::Tile => (low.as_ivec3() + corner).rem_euclid(grid.size),
                Outside::None | Outside::Extend => (low.as_ivec3() + corner).clamp(IVec3::ZERO, grid.size - 1),
            };
            let weights = 1.0 - (cells - low - corner.as_vec3()).abs();
            let vector = grid.grid.values().as_chunks::<3>().0[grid.number(at)];
            sum += Vec3::from(vector.map(f32::from)) * (weights.x * weights.y * weights.z);
        }
        Some(sum / f32::from(i16::MAX))
    }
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
        let (mut vectors, mut acts) = (V3::splat(simd, Vec3::ZERO), splat(simd, 0.0));
        for lane in 0..LANES {
            let place = Vec3::from(axes.map(|axis| axis.dot(offsets.lane(lane)))) * (1.0 / unit);
            if let Some(vector) = self.field.at(grid, place) {
                vectors.set_lane(lane, vector);
                acts[lane] = 1.0;
            }
        }
        let mut push = vectors.turned(axes) * motion.scaled_over_life(scene, self.strength, &self.curve);
        if self.carries {
            let grip = self.grip.number(scene.slots, motion.key) * acts;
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
