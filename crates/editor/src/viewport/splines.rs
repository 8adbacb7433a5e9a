//! A path module in the viewport: its line, a handle for each point, and the places where a point can be added.

use egui::{Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::Vec3;
use motefx_effect::model::PathModule;

use super::builder::{HandleStyle, OverlayBuilder};
use super::gizmo::GizmoTarget;
use super::handles::REACH;
use super::projector::Projector;
use crate::edits::paths;
use crate::language::tr;
use crate::tab::Editing;
use crate::theme;
use crate::timeline::field::Step;

/// The lines that stand for one stretch of a smooth path.
const STEPS: usize = 16;
/// How far past the end of an open path the mark that extends it lies, in points.
const BEYOND: f32 = 36.0;

/// A place on a path where a click adds a point.
pub struct Insertion {
    module: u32,
    /// The index that the new point would have.
    index: usize,
    /// In the path's own coordinates, and in the world.
    position: Vec3,
    at: Vec3,
}

impl OverlayBuilder<'_> {
    /// Returns what a gizmo would move, if one of its points is selected.
    pub fn spline(&mut self, path: &PathModule) -> Option<GizmoTarget> {
        let (module, mut target) = (self.module?, None);
        self.space = if path.relative { self.frames.own } else { self.frame(path.frame) };
        let mut points = Vec::new();
        for (index, point) in path.points.iter().enumerate() {
            let mut position = self.read(&["points"], &point.position);
            position.field.path.extend([Step::Index(index), Step::Key("position")]);
            points.push(position.value.to_array());
            self.vector("Path point", &position, Vec3::ZERO, 1.0, HandleStyle::Diamond);
            if self.point == Some(index) {
                target = Some(GizmoTarget { parent: self.space, position, rotation: None, scale: None });
            }
        }
        let (at, segments) = (|place: f32| Vec3::from(path.point_at(&points, place)), path.segments());
        self.line((0..=segments * STEPS).map(|step| at(step as f32 / STEPS as f32)));
        let mut places: Vec<_> = (0..segments).map(|segment| (segment + 1, at(segment as f32 + 0.5))).collect();
        // It shows which way particles go.
        let early = 0.25 * segments.min(1) as f32;
        let onward = (at(early + 0.01) - at(early)).normalize_or_zero();
        self.arrow(at(early) - onward * self.on_screen(at(early), 12.0), at(early));
        if !path.closed {
            let end = at(segments as f32);
            let onward = (end - at(segments as f32 - 0.05)).normalize_or(Vec3::Y);
            places.push((points.len(), end + onward * self.on_screen(end, BEYOND)));
        }
        for (index, position) in places {
            self.insertions.push(Insertion { module, index, position, at: self.space.transform_point3(position) });
        }
        target
    }
}

/// A plus for each place. Returns the name of the edit, if one was clicked.
pub fn insertion_marks(
    ui: &Ui,
    projector: &Projector,
    insertions: &[Insertion],
    editing: &mut Editing,
) -> Option<&'static str> {
    let mut edit = None;
    for insertion in insertions.iter().filter(|_| ui.ctx().dragged_id().is_none()) {
        let Some(at) = projector.project(insertion.at) else { continue };
        let id = ui.make_persistent_id(("add point", insertion.module, insertion.index));
        let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * REACH)), id, Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, tr!("Add path point {index}", index = insertion.index + 1))
        });
        if ui.rect_contains_pointer(projector.rect) {
            let color = if response.hovered() { theme::TEXT_STRONG } else { theme::BOUND };
            ui.painter().circle(at, 6.0, theme::OVERLAY, (1.0, color));
            for arm in [vec2(3.0, 0.0), vec2(0.0, 3.0)] {
                ui.painter().line_segment([at - arm, at + arm], (1.0, color));
            }
        }
        if response.on_hover_text(tr("Add a point here. Right-click a point to remove it.")).clicked() {
            let Insertion { module, index, position, .. } = *insertion;
            match paths::add_point(editing.effect, editing.selection.primary()?, module, index, position.into()) {
                Ok(()) => {
                    editing.selection.select_point(module, index);
                    edit = Some("Add path point");
                }
                Err(why) => editing.requests.hint(why),
            }
        }
    }
    edit
}

/// Removes the selected point. Returns the name of the edit, if it could.
pub fn remove_selected(editing: &mut Editing) -> Option<&'static str> {
    let selection = &mut *editing.selection;
    let removed = paths::remove_point(editing.effect, selection.primary()?, selection.module()?, selection.point()?);
    removed.map_err(|why| editing.requests.hint(why)).ok()?;
    // Not its module, or a second Delete would take the whole path.
    let (module, index) = (selection.module()?, selection.point()?);
    selection.select_point(module, index.saturating_sub(1));
    Some("Remove path point")
}
