//! The move, rotate and scale gizmos, as sets of handles.

use glam::{Affine3A, Mat3, Vec3};
use motefx_effect::{Channel, Components, Interpolation};

use super::Tool;
use super::builder::{FieldValue, HandleStyle, OverlayBuilder, arc};
use super::drag::DragMode;
use crate::edits::transforms::rotation;
use crate::theme;

/// The length of a gizmo's arms, in points.
const ARM: f32 = 72.0;
/// The lines that stand for the curve between two keys.
const PATH_STEPS: u32 = 20;

/// What a gizmo acts on: an item, or a module that has a place.
pub struct GizmoTarget {
    /// The world's coordinates from those that its position is in.
    pub parent: Affine3A,
    pub position: FieldValue,
    pub rotation: Option<FieldValue>,
    pub scale: Option<FieldValue>,
}

impl OverlayBuilder<'_> {
    pub fn item_target(&self) -> GizmoTarget {
        let transform = self.item.transform();
        GizmoTarget {
            parent: self.frames.parent,
            position: self.read(&["transform", "position"], &transform.position),
            rotation: Some(self.read(&["transform", "rotation"], &transform.rotation)),
            scale: Some(self.read(&["transform", "scale"], &transform.scale)),
        }
    }

    /// The path that keys carry the item along, with a diamond at each key.
    pub fn path(&mut self) {
        let position = &self.item.transform().position;
        let Channel::Keyed(track) = &position.min else { return };
        let (space, factor) = (self.frames.parent, self.read(&[], position).factor);
        let place = |value: Components| space.transform_point3(Vec3::from_slice(&value) * factor);
        for pair in track.keys.windows(2).filter(|pair| pair[0].interpolation != Interpolation::Step) {
            let steps = if pair[0].interpolation == Interpolation::Linear { 1 } else { PATH_STEPS };
            let times = (0..steps).map(|step| egui::lerp(pair[0].t..=pair[1].t, step as f32 / steps as f32));
            let points = times.map(|t| track.sample(t)).chain([pair[1].value]).map(place);
            self.lines.push((points.collect(), theme::KEY.gamma_multiply(0.7)));
        }
        for at in track.keys.iter().map(|key| place(key.value)) {
            let [right, up] = [self.projector.right(), self.projector.up()]
                .map(|side| side * 4.0 * self.projector.metres_per_point(at));
            self.lines.push((vec![at + right, at + up, at - right, at - up, at + right], theme::KEY));
        }
    }

    /// A target that cannot be turned or scaled is given the move gizmo instead.
    pub fn gizmo(&mut self, tool: Tool, target: &GizmoTarget) {
        let (centre, axes) = (target.parent.transform_point3(target.position.value), Mat3::from(target.parent.matrix3));
        let arm = ARM * self.projector.metres_per_point(centre);
        match (tool, &target.rotation, &target.scale) {
            (Tool::Select, ..) => {}
            (Tool::Rotate, Some(angles), _) => self.rings(angles, centre, axes, arm),
            (Tool::Scale, Some(angles), Some(scale)) => {
                self.blocks(scale, centre, axes * Mat3::from_quat(rotation(angles.value)), arm)
            }
            _ => self.arrows(&target.position, centre, axes, arm),
        }
    }

    fn arrows(&mut self, position: &FieldValue, centre: Vec3, axes: Mat3, arm: f32) {
        let unit = |axis: usize| axes.col(axis % 3).normalize_or_zero();
        for axis in 0..3 {
            self.color = theme::AXES[axis];
            let facing = unit(axis).dot(self.projector.view_direction(centre)).abs();
            if facing > 0.25 {
                let corner = |a: f32, b: f32| centre + (unit(axis + 1) * a + unit(axis + 2) * b) * arm;
                let tile =
                    HandleStyle::Tile([corner(0.3, 0.3), corner(0.48, 0.3), corner(0.48, 0.48), corner(0.3, 0.48)]);
                let name = ["Move in YZ", "Move in XZ", "Move in XY"][axis];
                self.handle(name, position, corner(0.39, 0.39), DragMode::Plane { normal: unit(axis), axes }, tile);
            }
            if facing < 0.98 {
                let mode = DragMode::Slide { component: axis, per_unit: axes.col(axis) };
                let name = ["Move along X", "Move along Y", "Move along Z"][axis];
                self.handle(
                    name,
                    position,
                    centre + unit(axis) * arm,
                    mode,
                    HandleStyle::Arrow(centre + unit(axis) * arm * 0.14),
                );
            }
        }
        self.color = theme::TEXT_STRONG;
        self.handle(
            "Move freely",
            position,
            centre,
            DragMode::Plane { normal: self.projector.forward(), axes },
            HandleStyle::Hub,
        );
    }

    /// The rings are gimbals, so that each changes one angle alone and keys turn the way that they were dragged.
    fn rings(&mut self, angles: &FieldValue, centre: Vec3, axes: Mat3, arm: f32) {
        for component in 0..3 {
            let later =
                Vec3::from_array([0, 1, 2].map(|other| if other > component { angles.value[other] } else { 0.0 }));
            let axis = (axes * (rotation(later) * Vec3::AXES[component])).normalize_or(Vec3::Y);
            let nearest = (-self.projector.view_direction(centre)).reject_from(axis);
            let whole = nearest.length() < 0.3;
            let front = if whole { axis.any_orthonormal_vector() } else { nearest.normalize() } * arm;
            // Only the half that is towards the camera shows, so that the three are told apart.
            let points = arc(centre, front.cross(axis), front, if whole { 360.0 } else { 180.0 });
            self.color = theme::AXES[component];
            let (name, at) =
                (["Rotate about X", "Rotate about Y", "Rotate about Z"][component], points[points.len() / 3]);
            self.handle(name, angles, at, DragMode::Turn { component, centre, axis }, HandleStyle::Ring(points));
        }
        self.lines
            .push((arc(centre, self.projector.right() * arm, self.projector.up() * arm, 360.0), theme::TEXT_WEAK));
    }

    /// Each arm scales one axis, and the hub all three.
    fn blocks(&mut self, scale: &FieldValue, centre: Vec3, axes: Mat3, arm: f32) {
        for axis in 0..3 {
            let tip = centre + axes.col(axis).normalize_or_zero() * arm;
            if let Some([from, to]) =
                self.projector.project_line([centre, tip]).filter(|[from, to]| from.distance(*to) > 0.2 * ARM)
            {
                self.color = theme::AXES[axis];
                let name = ["Scale along X", "Scale along Y", "Scale along Z"][axis];
                self.handle(
                    name,
                    scale,
                    tip,
                    DragMode::Grow { direction: (to - from).normalized(), axis: Some(axis) },
                    HandleStyle::Block(centre.lerp(tip, 0.14)),
                );
            }
        }
        self.color = theme::TEXT_STRONG;
        self.handle(
            "Scale",
            scale,
            centre,
            DragMode::Grow { direction: egui::vec2(1.0, -1.0).normalized(), axis: None },
            HandleStyle::Hub,
        );
    }
}
