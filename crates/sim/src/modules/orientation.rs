//! What a particle's angles are measured from, and how they combine.

use motefx_effect::model::{EulerOrder, OrientationBase};
use motefx_effect::param::Kind;

use super::launch::Launched;
use super::prelude::*;
use super::shape::within_cone;
use super::turning::Turning;
use crate::pose::{Quat, Quats};
use crate::random::{component, uniform_lanes};

#[derive(Clone, Debug)]
pub struct Orientation {
    pub base: OrientationBase,
    /// The axes of the tilt, in the order that they turn in.
    pub order: [usize; 3],
    /// Whether rotation is about something other than +Z. It is then part of a particle's turn, and not of its record.
    pub has_axis: bool,
    pub axis: Kept,
    /// The half angle that the axis is scattered within, in turns, and what that draws for.
    spread: f32,
    spread_purpose: u32,
    /// The four columns of the turn that a particle starts with, in pool space, if it keeps that.
    pub column: Option<usize>,
    /// The nine columns of the axes that it starts with, scale and all, if a module moves it along them.
    pub axes_column: Option<usize>,
}

impl Orientation {
    /// `inherits_rotation` says whether a parent turns the axes that particles are born in.
    pub fn new(
        emitter: &model::Emitter,
        inherits_rotation: bool,
        columns: &mut Columns,
        fields: &mut Fields<'_>,
    ) -> Self {
        let orientation = &emitter.orientation;
        let aims_motion = emitter.active_modules().any(|module| module.kind.uses_starting_axes());
        let inherited = inherits_rotation && orientation.from == OrientationBase::Emitter;
        let mut own = Self {
            base: if inherited { OrientationBase::Birth } else { orientation.from },
            order: match orientation.order {
                EulerOrder::Xyz => [0, 1, 2],
                EulerOrder::Xzy => [0, 2, 1],
                EulerOrder::Yxz => [1, 0, 2],
                EulerOrder::Yzx => [1, 2, 0],
                EulerOrder::Zxy => [2, 0, 1],
                EulerOrder::Zyx => [2, 1, 0],
            },
            has_axis: orientation.has_axis(),
            axis: columns.keep(&orientation.axis, Kind::Vector, SIGNED, false, fields.stream("axis", 30)),
            spread: orientation.axis_spread / 360.0,
            spread_purpose: fields.stream("axis_spread", 31).take_purpose(),
            column: None,
            axes_column: aims_motion.then(|| columns.add(9)),
        };
        let is_kept = matches!(own.base, OrientationBase::Birth | OrientationBase::Shape | OrientationBase::Launch);
        own.column = is_kept.then(|| columns.add(4));
        own
    }

    /// Whether a birth has anything of it to store.
    #[inline(always)]
    pub fn is_stored(&self) -> bool {
        self.column.is_some() || self.axes_column.is_some()
    }

    /// The turn by these degrees about X, Y and Z, in its order.
    #[inline(always)]
    pub fn tilt<S: Simd>(&self, angles: [F<S>; 3]) -> Quats<S> {
        let (simd, [first, second, third]) = (angles[0].simd, self.order);
        Quats::about(V3::splat(simd, Vec3::AXES[third]), angles[third])
            .after(Quats::about(V3::splat(simd, Vec3::AXES[second]), angles[second]))
            .after(Quats::about(V3::splat(simd, Vec3::AXES[first]), angles[first]))
    }

    /// That turn, if all of an emitter's particles have one tilt and keep it.
    pub fn shared_tilt(&self, emitter: &model::Emitter, turnings: &[Turning]) -> Option<Quat> {
        let is_kept = emitter.tumble.as_constant() == Some([0.0; 4]) && turnings.iter().all(|own| own.tilt.is_none());
        let [x, y, z, _] = emitter.tilt.as_constant().filter(|_| is_kept && cfg!(not(web_package)))?;
        let angles = [x, y, z].map(|angle| angle.clamp(SIGNED[0], SIGNED[1]) + 0.0);
        with_simd!(Width::detect(u32::MAX), simd => {
            let Quats(axis, w) = self.tilt(angles.map(|angle| splat(simd, angle)));
            Some(Quat { axis: axis.lane(0), w: w[0] })
        })
    }

    /// Which of a launch's directions +Y starts along: the shape's, the launch's own, or neither.
    fn starts_along(&self) -> [bool; 2] {
        let launched = matches!(self.base, OrientationBase::Launch | OrientationBase::Velocity);
        [self.base == OrientationBase::Shape, launched]
    }

    /// The axes that particles start with. `axes` are the shape's in pool space, and `pole` is the launch's.
    #[inline(always)]
    pub fn starting_axes<S: Simd>(&self, launched: &Launched<S>, pole: Vec3, mut axes: [V3<S>; 3]) -> [V3<S>; 3] {
        let (simd, [along_normal, along_heading], outer) = (launched.normal.x.simd, self.starts_along(), axes);
        if along_normal || along_heading {
            let along = if along_normal { launched.normal } else { launched.heading };
            let own = Quats::from_up_and_front(along, V3::splat(simd, pole));
            for (axis, unit) in axes.iter_mut().zip(Vec3::AXES) {
                *axis = own.apply(V3::splat(simd, unit)).along(outer);
            }
        }
        axes
    }

    /// The unit axis of rotation, from the one that each particle drew.
    #[inline(always)]
    pub fn scattered_axis<S: Simd>(&self, drawn: V3<S>, key: U<S>) -> V3<S> {
        let around = sine_cosine(uniform_lanes(key, component(self.spread_purpose, 1)));
        within_cone(self.spread, uniform_lanes(key, self.spread_purpose), around).along(drawn.direction().basis())
    }
}

#[cfg(feature = "gpu")]
impl Orientation {
    /// What gpu/orientation.wgsl needs.
    pub fn write(&self, pole: Vec3, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let (emitter, pool) = (&scene.spaces.world_from_emitter, &scene.spaces.world_from_pool);
        out.constant(|out| {
            out.record("own_turn", "OwnTurn", |out| {
                self.axis.write("axis", scene, out);
                out.axes("order", self.order.map(|axis| Vec3::AXES[axis]));
                out.number("spread", self.spread).whole("spread_purpose", self.spread_purpose)
            })
        });
        out.record("orientation", "Orientation", |out| {
            out.turn("emitter", emitter.particle_turn()).turn("pool", pool.particle_turn());
            out.vector("pole", emitter.direction(pole));
            out.number("handedness", emitter.handedness()).number("pool_handedness", pool.handedness());
            out.index("column", self.column.unwrap_or(0))
        });
        out.switch("HAS_AXIS", self.has_axis).switch("FROM_START", self.column.is_some());
        out.switch("FROM_VELOCITY", self.base == OrientationBase::Velocity);
        out.switch("FROM_WORLD", self.base == OrientationBase::World);
    }

    /// Writes the WGSL function `store_starting_axes`, which also returns them.
    pub fn write_start(&self, pole: Vec3, out: &mut Writer<'_>) {
        if !self.is_stored() {
            out.once("fn store_starting_axes(at: u32, axes: mat3x3f, launched: Launched) -> mat3x3f { return axes; }");
            return;
        }
        let [along_normal, along_heading] = self.starts_along();
        out.once(include_str!("orientation.wgsl")).record("starting_axes", "StartingAxes", |out| {
            out.vector("pole", pole).index("column", self.column.unwrap_or(0));
            out.index("axes_column", self.axes_column.unwrap_or(0));
            out.whole("along_normal", along_normal).whole("along_heading", along_heading)
        });
    }
}
