//! The points that a game gives in place of a shape.

use glam::Vec4;

use super::colors::{Colors, set_color};
use super::common::{Draws, pick};
use crate::modules::prelude::*;

/// The most points that an instance holds. Of a longer list it takes that many, spread evenly through it.
pub const MOST_GAME_POINTS: usize = 16_384;

/// A place to emit from, for [`Instance::set_points`](crate::Instance::set_points). It is in the effect's own space,
/// as a shape is, so it moves with the effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GamePoint {
    /// Where particles are born.
    pub position: [f32; 3],
    /// The way that they leave, at any length. Zero stands for +Y.
    pub normal: [f32; 3],
    /// How fast it moves within the effect, in metres a second.
    pub velocity: [f32; 3],
    /// Its sRGB colour with straight alpha, from 0 to 1.
    pub color: [f32; 4],
}

impl GamePoint {
    /// A white point at `position`, which stands still and faces +Y.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, normal: [0.0, 1.0, 0.0], velocity: [0.0; 3], color: [1.0; 4] }
    }

    /// Whether all of its numbers are within a million of zero.
    pub(crate) fn is_valid(&self) -> bool {
        let vectors = [self.position, self.normal, self.velocity];
        vectors.as_flattened().iter().chain(&self.color).all(|number| number.abs() <= 1e6)
    }
}

/// The points that a game gave last.
#[derive(Clone, Debug, Default)]
pub struct PointList {
    pub points: Vec<GamePoint>,
    /// It goes up with each change.
    pub version: u64,
    /// The greatest distance and speed of any point so far, since particles outlast the points that they came from.
    pub radius: f32,
    pub speed: f32,
}

impl PointList {
    /// Takes points that are valid.
    pub fn set(&mut self, points: &[GamePoint]) {
        let (count, kept) = (points.len() as u64, points.len().min(MOST_GAME_POINTS));
        self.points.clear();
        self.points.reserve_exact(kept);
        self.version += 1;
        for index in 0..kept as u64 {
            let mut own = points[(index * count / kept as u64) as usize];
            own.normal = direction(own.normal.into()).into();
            own.color = own.color.map(|channel| channel.clamp(0.0, 1.0));
            self.radius = self.radius.max(Vec3::from(own.position).length());
            self.speed = self.speed.max(Vec3::from(own.velocity).length());
            self.points.push(own);
        }
    }

    /// Four for each point, as `point_spot` reads them.
    #[cfg(feature = "gpu")]
    pub fn rows(&self) -> impl Iterator<Item = [u32; 4]> {
        self.points.iter().flat_map(|own| {
            let [position, normal, velocity] = [own.position, own.normal, own.velocity].map(|at| row(at.into(), 0));
            [position, normal, velocity, own.color.map(f32::to_bits)]
        })
    }
}

parameters! {
    /// What particles take from a game's points.
    pub struct GamePoints(points: &model::GamePoints; fields) {
        inherit_velocity: Number = Number::new(&points.inherit_velocity, [-10.0, 10.0], fields);
        use_color: bool = points.use_color;
    }
    wgsl = "
        fn point_spot(draws: Draws) -> Spot {
            let own = values.launch.points;
            let first = 4u * pick(draws.level, values.launch_input.point_count);
            point_velocity = bitcast<vec4f>(details[first + 2u]).xyz * own.inherit_velocity;
            shape_color = select(vec4f(1.0), bitcast<vec4f>(details[first + 3u]), own.use_color != 0u);
            return Spot(bitcast<vec4f>(details[first]).xyz, bitcast<vec4f>(details[first + 1u]).xyz);
        }
    ";
}

impl GamePoints {
    /// The place, the normal and the inherited velocity, from a list that is not empty.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        slots: &[Slot],
        points: &[GamePoint],
        draws: &Draws<S>,
        colors: &mut Colors<S>,
    ) -> [V3<S>; 3] {
        let [mut places, mut normals, mut velocities] = [V3::splat(draws.key.simd, Vec3::ZERO); 3];
        for lane in 0..LANES {
            let own = &points[pick(draws.level[lane], points.len())];
            places.set_lane(lane, own.position.into());
            normals.set_lane(lane, own.normal.into());
            velocities.set_lane(lane, own.velocity.into());
            set_color(colors, lane, if self.use_color { own.color.into() } else { Vec4::ONE });
        }
        [places, normals, velocities * self.inherit_velocity.get(slots)]
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Option<GamePoints> {
    fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        match self {
            Some(own) => own.write(name, scene, out),
            None => _ = out.once("fn point_spot(draws: Draws) -> Spot { return Spot(); }"),
        }
    }
}
