//! How dragging a handle changes its value.

use egui::Pos2;
use glam::{Mat3, Vec3};

use super::projector::Projector;
use crate::widgets::curve::axis::{decimal_step, round_to};

const SNAP_LENGTH: f64 = 0.1;
const SNAP_ANGLE: f64 = 15.0;
/// A ring that faces the camera less than this is turned by dragging along it, since its plane cannot be aimed at.
const EDGE_ON: f32 = 0.25;
/// Dragging this far, in points, doubles a scale.
const DOUBLING: f32 = 100.0;
/// An arrow key moves a handle by the largest power of ten that covers no more than this many points.
const KEY_STEP: f32 = 25.0;

/// Everything here is in the world's axes.
#[derive(Clone, Copy, Debug)]
pub enum DragMode {
    /// One component changes by 1 when the handle moves by `per_unit`.
    Slide { component: usize, per_unit: Vec3 },
    /// A vector changes as the handle moves in a plane. `axes` has the movement for 1 of each component.
    Plane { normal: Vec3, axes: Mat3 },
    /// One component is an angle in degrees, anticlockwise about `axis`.
    Turn { component: usize, centre: Vec3, axis: Vec3 },
    /// One axis, or all, is multiplied as the pointer goes along `direction` on screen.
    Grow { direction: egui::Vec2, axis: Option<usize> },
}

/// A drag of a handle that was at `at` and had the value `start`.
#[derive(Clone, Copy, Debug)]
pub struct HandleDrag {
    pub mode: DragMode,
    pub at: Vec3,
    pub start: Vec3,
    pub from: Pos2,
    /// The degrees turned so far, which may be more than a full turn.
    pub turned: f32,
}

impl HandleDrag {
    /// The value when the pointer is at `to`, unless that is nowhere on the handle's line or plane.
    pub fn value(&mut self, projector: &Projector, to: Pos2, snap: bool) -> Option<Vec3> {
        let (at, from, mut value) = (self.at, self.from, self.start);
        let moved_in = |normal: Vec3| Some(projector.on_plane(to, at, normal)? - projector.on_plane(from, at, normal)?);
        let length_step =
            |unit: f32| if snap { SNAP_LENGTH } else { decimal_step(projector.metres_per_point(at) / unit * 2.0) };
        match self.mode {
            DragMode::Slide { component, per_unit } => {
                let moved = moved_in(projector.view_direction(at).reject_from(per_unit))?;
                let change = moved.dot(per_unit) / per_unit.length_squared();
                value[component] = round_to(value[component] + change, length_step(per_unit.length()));
            }
            DragMode::Plane { normal, axes } => {
                let change = axes.inverse() * moved_in(normal)?;
                for component in (0..3).filter(|&component| change[component].abs() > 1e-5) {
                    value[component] =
                        round_to(value[component] + change[component], length_step(axes.col(component).length()));
                }
            }
            DragMode::Turn { component, centre, axis } => {
                self.turn(projector, to, centre, axis)?;
                value[component] = round_to(value[component] + self.turned, if snap { SNAP_ANGLE } else { 0.5 });
            }
            DragMode::Grow { direction, axis } => {
                let lead = axis.unwrap_or(value.abs().max_position());
                let grown = value[lead] * ((to - from).dot(direction) / DOUBLING).exp2();
                let step = if snap && grown.abs() > 0.1 { SNAP_LENGTH } else { decimal_step(grown.abs()) / 100.0 };
                // The others keep their proportions.
                value *= if axis.is_none() { round_to(grown, step) / value[lead] } else { 1.0 };
                value[lead] = round_to(grown, step);
            }
        }
        Some(value).filter(|value| value.is_finite())
    }

    /// The value after the arrow keys have asked for these steps right and up. One component changes by a round amount.
    pub fn stepped(&self, projector: &Projector, steps: egui::Vec2) -> Vec3 {
        let (mut value, count) = (self.start, steps.x + steps.y);
        let wanted = projector.right() * steps.x + projector.up() * steps.y;
        let step = |unit: f32| decimal_step(projector.metres_per_point(self.at) * KEY_STEP / unit) as f32;
        match self.mode {
            DragMode::Slide { component, per_unit } => {
                // It goes the way of the arrow. Across that, Right and Up raise it.
                let along = wanted.normalize_or_zero().dot(per_unit.normalize_or_zero());
                let count = if along.abs() > 0.3 { steps.length().copysign(along) } else { count };
                value[component] += count * step(per_unit.length());
            }
            DragMode::Plane { normal, axes } => {
                let change = axes.inverse() * wanted.reject_from(normal);
                let component = change.abs().max_position();
                value[component] += steps.length().copysign(change[component]) * step(axes.col(component).length());
            }
            DragMode::Turn { component, .. } => value[component] += count,
            DragMode::Grow { axis, .. } => {
                let lead = axis.unwrap_or(value.abs().max_position());
                let grown = value[lead] + count * SNAP_LENGTH as f32;
                value *= if axis.is_none() && value[lead] != 0.0 { grown / value[lead] } else { 1.0 };
                value[lead] = grown;
            }
        }
        if value.is_finite() { value } else { self.start }
    }

    fn turn(&mut self, projector: &Projector, to: Pos2, centre: Vec3, axis: Vec3) -> Option<()> {
        let view_direction = projector.view_direction(centre);
        if axis.dot(view_direction).abs() < EDGE_ON {
            let moved = projector.on_plane(to, centre, view_direction)?
                - projector.on_plane(self.from, centre, view_direction)?;
            self.turned = (moved.dot(view_direction.cross(axis).normalize()) / self.at.distance(centre)).to_degrees();
        } else {
            let [from, to] =
                [projector.on_plane(self.from, centre, axis)? - centre, projector.on_plane(to, centre, axis)? - centre];
            let angle = from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees();
            self.turned += (angle - self.turned + 180.0).rem_euclid(360.0) - 180.0;
        }
        Some(())
    }
}
