//! Which way particles are turned.

use glam::Vec3;
use motefx_effect::model::OrientationBase;

use super::evaluate::PoolView;
use super::live_span::{LiveSpan, lifetime};
use super::pool::{Group, Row};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Drawn, Launched, Progress, Scene, Turning};
use crate::pose::{Quat, Quats};
use crate::time::SECONDS_PER_UNIT;
use crate::values::Slot;
use crate::values::columns::KEY;

/// Stores what newborn particles keep of the axes that they start with, and returns those.
#[inline(always)]
pub fn store_starting_axes<S: Simd>(
    group: &mut [Row],
    mask: Mask<S>,
    (plan, slots): (&Plan, &[Slot]),
    launched: &Launched<S>,
    outer: [V3<S>; 3],
) -> [V3<S>; 3] {
    let axes = plan.orientation.starting_axes(launched, plan.launch.shape_pole(slots), outer);
    if let Some(column) = plan.orientation.column {
        // Two of the axes give a turn even under a mirror or an uneven scale.
        let turn = Quats::from_up_and_front(axes[1], axes[2]);
        group.merge_vector(mask, column, turn.0);
        group.merge(mask, column + 3, turn.1.bitcast());
    }
    if let Some(column) = plan.orientation.axes_column {
        for (index, axis) in axes.into_iter().enumerate() {
            group.merge_vector(mask, column + 3 * index, axis);
        }
    }
    axes
}

/// Adds a step, in which particles went this far by themselves, to what spin by speed has gathered.
#[inline(always)]
pub fn gather_spin<S: Simd>(group: &mut [Row], plan: &Plan, scene: &Scene<'_>, span: &LiveSpan<S>, distance: F<S>) {
    let (simd, time) = (distance.simd, to_float(span.length) * SECONDS_PER_UNIT);
    let (speed, zero) = (distance / (time.max(TINY) * scene.scale()), splat(simd, 0.0));
    for turning in &plan.turnings {
        let Progress::BySpeed(speeds, column) = turning.progress else { continue };
        let (slow, slope) = speeds.start_and_slope(scene.slots);
        let reading = turning.curve.number(clamp((speed - slow) * slope, -1.0, 2.0), group.bits(simd, KEY));
        let reading = span.length.simd_gt(0).select(reading, zero);
        let before = span.from.simd_gt(0).select(group.number(simd, column), zero);
        group.set_bits(column, (before + reading * time).bitcast());
        group.set_bits(column + 1, reading.bitcast());
    }
}

impl PoolView<'_> {
    /// -1 if its particles are mirrored, and otherwise 1.
    #[inline(always)]
    pub fn handedness(&self) -> f32 {
        self.current.spaces.world_from_emitter.handedness()
    }

    /// The degrees that a module adds.
    #[inline(always)]
    pub fn turning_angle<S: Simd>(&self, turning: &Turning, group: &[Row], drawn: &Drawn<S>) -> F<S> {
        let (simd, key, slots) = (drawn.key.simd, drawn.key, self.slots);
        kernel!(simd, {
            let progress = match turning.progress {
                Progress::Curve(duration) => {
                    let place = duration.place(drawn.t, drawn.age);
                    match &turning.lines {
                        Some(lines) => lines.sample::<S, 1>(place)[0],
                        None => turning.curve.number(place, key),
                    }
                }
                Progress::Integral => {
                    let life = to_float(lifetime(simd, self.plan, group).max(1)) * SECONDS_PER_UNIT;
                    turning.curve.number(drawn.turning / life, key) * life
                }
                Progress::BySpeed(_, column) => {
                    let span = LiveSpan::new(simd, group, self.tick_end.wrapped(), self.tick_length);
                    let ahead = to_float((span.from + span.length - drawn.units).max(0).min(span.length));
                    group.number(simd, column) - group.number(simd, column + 1) * (ahead * SECONDS_PER_UNIT)
                }
            };
            let end = turning.angle.number(slots, key);
            let angle = match turning.start {
                Some(start) => mix(start.number(slots, key), end, progress),
                None => end * progress,
            };
            match turning.acceleration {
                Some(field) => angle + field.number(slots, key) * (drawn.turning * drawn.turning * 0.5),
                None => angle,
            }
        })
    }

    /// The turn that particles' angles give them. Their rotation is in it if that is about an axis of its own, or if
    /// it is asked for. In a mirror they turn the other way.
    #[inline(always)]
    pub fn own_turn<S: Simd>(&self, group: &[Row], drawn: &Drawn<S>, with_rotation: bool) -> Quats<S> {
        let (simd, key, slots) = (drawn.key.simd, drawn.key, self.slots);
        let (looks, orientation) = (&self.plan.looks, &self.plan.orientation);
        kernel!(simd, {
            let tilt = match self.plan.shared_tilt {
                Some(tilt) => Quats::splat(simd, tilt),
                None => {
                    let V3 { x, y, z } =
                        looks.tilt.vector(group, slots, key) + looks.tumble.vector(group, slots, key) * drawn.turning;
                    let mut angles = [x, y, z];
                    for turning in &self.plan.turnings {
                        if let Some(axis) = turning.tilt {
                            angles[axis] += self.turning_angle(turning, group, drawn);
                        }
                    }
                    orientation.tilt(angles)
                }
            };
            let axis = match (orientation.has_axis, with_rotation) {
                (true, _) => orientation.scattered_axis(orientation.axis.vector(group, slots, key), key),
                (false, true) => V3::splat(simd, Vec3::Z),
                (false, false) => return tilt.mirrored(self.handedness()),
            };
            tilt.after(Quats::about(axis, drawn.rotation)).mirrored(self.handedness())
        })
    }

    /// A turn that particles store from a column on, within their frames or not, in the world at these ages.
    #[inline(always)]
    pub fn stored_in_world<S: Simd>(&self, group: &[Row], (column, in_frame): (usize, bool), age: I<S>) -> Quats<S> {
        let (simd, pool) = (age.simd, &self.current.spaces.world_from_pool);
        kernel!(simd, {
            let mut turn = Quats(group.vector(simd, column), group.number(simd, column + 3));
            if let Some(columns) = self.plan.columns.frame.as_ref().filter(|_| in_frame) {
                turn = self.frames(group, columns, age).turn().after(turn);
            }
            Quats::splat(simd, pool.particle_turn()).after(turn.mirrored(pool.handedness()))
        })
    }

    /// The turn in the world that particles have before their angles. `drawn` must be detailed.
    #[inline(always)]
    pub fn base_in_world<S: Simd>(&self, group: &[Row], drawn: &Drawn<S>) -> Quats<S> {
        let (simd, plan, spaces) = (drawn.key.simd, self.plan, &self.current.spaces);
        if let Some(base) = self.shared_base() {
            return Quats::splat(simd, base);
        }
        kernel!(simd, {
            if let Some(column) = plan.orientation.column {
                return self.stored_in_world(group, (column, true), drawn.units);
            }
            let pole = V3::splat(simd, spaces.world_from_emitter.direction(plan.launch.pole()));
            Quats::from_up_and_front(self.drawn_velocity(group, drawn.velocity), pole)
        })
    }

    /// [`Self::base_in_world`], if it is the same for every particle.
    #[inline]
    pub fn shared_base(&self) -> Option<Quat> {
        match self.plan.orientation.base {
            _ if self.plan.orientation.column.is_some() => None,
            OrientationBase::Velocity => None,
            OrientationBase::World => Some(Quat::NONE),
            _ => Some(self.current.spaces.world_from_emitter.particle_turn()),
        }
    }
}
