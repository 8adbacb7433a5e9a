//! The lines and handles that lie over the picture, gathered in the world's space.

use std::f32::consts::TAU;

use egui::Color32;
use glam::{Affine3A, Mat3, Quat, Vec3};
use motefx_effect::model::{Frame, Item};
use motefx_effect::{Effect, Value};

use super::drag::DragMode;
use super::frames::{ItemFrames, factor};
use super::projector::Projector;
use super::splines::Insertion;
use crate::preview::Playback;
use crate::theme;
use crate::timeline::field::Field;

/// A handle for a length of nearly nothing keeps this many points from its centre, clear of the gizmo's.
const CLEARANCE: f32 = 18.0;

#[derive(Clone, Debug)]
pub enum HandleStyle {
    Dot,
    Diamond,
    /// The middle of a gizmo.
    Hub,
    /// A line from a point to the handle, with a head.
    Arrow(Vec3),
    /// The same, with a block for a head.
    Block(Vec3),
    Tile([Vec3; 4]),
    Ring(Vec<Vec3>),
}

#[derive(Clone, Debug)]
pub struct Handle {
    /// Its accessible name, and the name of the step that it leaves to undo.
    pub name: &'static str,
    pub field: Field,
    /// The value that it shows.
    pub value: Vec3,
    /// What a named parameter multiplies the field by.
    pub factor: Vec3,
    pub at: Vec3,
    pub mode: DragMode,
    pub style: HandleStyle,
    pub color: Color32,
}

/// A value as it is at the playhead, and its address.
#[derive(Clone)]
pub struct FieldValue {
    pub field: Field,
    pub value: Vec3,
    pub factor: Vec3,
}

/// Draws one item. `space`, `color` and `module` are the state of the builder.
pub struct OverlayBuilder<'a> {
    pub projector: &'a Projector,
    effect: &'a Effect,
    playback: &'a Playback,
    pub item: &'a Item,
    pub frames: ItemFrames,
    pub space: Affine3A,
    pub color: Color32,
    pub module: Option<u32>,
    pub lines: Vec<(Vec<Vec3>, Color32)>,
    pub handles: Vec<Handle>,
    pub insertions: Vec<Insertion>,
    /// The selected point of the selected module.
    pub point: Option<usize>,
}

/// Points along an arc that starts at `centre + first` and reaches `centre + second` after a quarter turn.
pub fn arc(centre: Vec3, first: Vec3, second: Vec3, degrees: f32) -> Vec<Vec3> {
    let steps = (degrees.abs() / 6.0).ceil().clamp(1.0, 60.0) as u32;
    let angles = (0..=steps).map(|step| TAU * degrees / 360.0 * step as f32 / steps as f32);
    angles.map(|angle| centre + first * angle.cos() + second * angle.sin()).collect()
}

impl<'a> OverlayBuilder<'a> {
    pub fn new(
        projector: &'a Projector,
        effect: &'a Effect,
        playback: &'a Playback,
        item: &'a Item,
        frames: ItemFrames,
    ) -> Self {
        let (color, (module, lines, handles, insertions, point)) =
            (theme::emitter_color(item.id()), Default::default());
        Self {
            projector,
            effect,
            playback,
            item,
            frames,
            space: frames.own,
            color,
            module,
            lines,
            handles,
            insertions,
            point,
        }
    }

    /// A value of the module in hand, or else of the item. A range reads as its middle.
    pub fn read(&self, path: &[&'static str], value: &Value) -> FieldValue {
        let ends = value.channels().map(|channel| Vec3::from_slice(&channel.sample(self.frames.time)));
        let middle = ends.sum::<Vec3>() / value.channels().count() as f32;
        let factor = factor(self.effect, self.playback, value);
        FieldValue { field: Field::new(self.module, path), value: middle * factor, factor }
    }

    /// The world's coordinates from those of `frame`.
    pub fn frame(&self, frame: Frame) -> Affine3A {
        match frame {
            Frame::Emitter => self.frames.modules,
            Frame::Effect => self.frames.effect,
            Frame::World => Affine3A::IDENTITY,
        }
    }

    /// The length, in the builder's space, that covers `points` of the screen at `at`.
    pub fn on_screen(&self, at: Vec3, points: f32) -> f32 {
        points * self.projector.metres_per_point(self.space.transform_point3(at)) / self.space.x_axis.length().max(1e-6)
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.lines.push((points.into_iter().map(|point| self.space.transform_point3(point)).collect(), self.color));
    }

    /// An arc about Y, from +X towards -Z.
    pub fn circle(&mut self, centre: Vec3, radius: f32, degrees: f32) {
        if radius > 0.0 {
            self.line(arc(centre, Vec3::X * radius, Vec3::NEG_Z * radius, degrees));
        }
    }

    /// Three great circles, or with `degrees` at 180, a dome.
    pub fn ball(&mut self, centre: Vec3, radius: f32, degrees: f32) {
        self.circle(centre, radius, 360.0);
        for across in [Vec3::X, Vec3::Z] {
            self.line(arc(centre, across * radius, Vec3::Y * radius, degrees));
        }
    }

    pub fn cuboid(&mut self, centre: Vec3, size: Vec3) {
        let corner =
            |bits: usize| centre + size * (Vec3::from_array([0, 1, 2].map(|axis| (bits >> axis & 1) as f32)) - 0.5);
        for (from, axis) in (0..8).flat_map(|from| (0..3).map(move |axis| (from, axis))) {
            let doubled = (0..3).any(|other| size[other] == 0.0 && from >> other & 1 == 1);
            if from >> axis & 1 == 0 && size[axis] != 0.0 && !doubled {
                self.line([corner(from), corner(from | 1 << axis)]);
            }
        }
    }

    pub fn arrow(&mut self, from: Vec3, to: Vec3) {
        let Some(along) = (to - from).try_normalize() else { return };
        let view_direction =
            self.space.inverse().transform_vector3(self.projector.view_direction(self.space.transform_point3(to)));
        let (across, head) =
            (along.cross(view_direction).normalize_or_zero(), self.on_screen(to, 12.0).min(from.distance(to)));
        self.line([from, to]);
        self.line([to - (along + across * 0.5) * head, to, to - (along - across * 0.5) * head]);
    }

    pub fn handle(&mut self, name: &'static str, reading: &FieldValue, at: Vec3, mode: DragMode, style: HandleStyle) {
        let FieldValue { field, value, factor } = reading.clone();
        self.handles.push(Handle { name, field, value, factor, at, mode, style, color: self.color });
    }

    /// A handle at `centre + per_unit * value`, which sets one component of a length.
    pub fn length(&mut self, name: &'static str, reading: &FieldValue, component: usize, centre: Vec3, per_unit: Vec3) {
        let reach = (reading.value[component] * per_unit.length()).max(self.on_screen(centre, CLEARANCE));
        let at = self.space.transform_point3(centre + per_unit.normalize() * reach);
        let per_unit = self.space.transform_vector3(per_unit);
        // A length that points at the camera cannot be dragged.
        if per_unit.try_normalize().is_some_and(|along| along.dot(self.projector.view_direction(at)).abs() < 0.98) {
            self.handle(name, reading, at, DragMode::Slide { component, per_unit }, HandleStyle::Dot);
        }
    }

    /// A handle on each of three faces of a box. They are the faces that the gizmo's arrows do not cross.
    pub fn box_size(&mut self, name: &'static str, reading: &FieldValue) {
        self.cuboid(Vec3::ZERO, reading.value);
        (0..3).for_each(|axis| self.length(name, reading, axis, Vec3::ZERO, Vec3::AXES[axis] * -0.5));
    }

    /// A handle for an angle, which turns `arm` about `axis` from where it is at 0.
    pub fn angle(&mut self, name: &'static str, reading: &FieldValue, centre: Vec3, axis: Vec3, arm: Vec3) {
        let at = self.space.transform_point3(centre + Quat::from_axis_angle(axis, reading.value.x.to_radians()) * arm);
        let [first, second] = [arm, axis.cross(arm)].map(|side| self.space.transform_vector3(side));
        if let Some(axis) = first.cross(second).try_normalize() {
            let mode = DragMode::Turn { component: 0, centre: self.space.transform_point3(centre), axis };
            self.handle(name, reading, at, mode, HandleStyle::Dot);
        }
    }

    /// A handle at `from + value * per_unit`, which moves across the screen.
    pub fn vector(&mut self, name: &'static str, reading: &FieldValue, from: Vec3, per_unit: f32, style: HandleStyle) {
        let at = self.space.transform_point3(from + reading.value * per_unit);
        let mode =
            DragMode::Plane { normal: self.projector.forward(), axes: Mat3::from(self.space.matrix3) * per_unit };
        self.handle(name, reading, at, mode, style);
    }
}
