//! Moving the camera: orbit, pan, zoom, and the widget that shows which way it looks.

use egui::{Align2, CursorIcon, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::Vec3;
use motefx_effect::model::{Camera, Projection};

use super::projector::Projector;
use crate::language::tr;
use crate::preview::ParticleSample;
use crate::theme;
use crate::widgets::curve::axis::round_to;

const DEGREES_PER_POINT: f32 = 0.4;
/// The nearest and furthest that the camera goes, within what a file may hold.
const DISTANCES: [f32; 2] = [0.02, 1e5];
/// The share of the view that a framed effect fills, which keeps it clear of the toolbar.
const FRAMED_SHARE: f32 = 0.8;
const ONE_STRAY_IN: usize = 500;
pub const COMPASS_RADIUS: f32 = 38.0;

/// The views along each axis, as the side that the camera is on, with its yaw and pitch.
const SIDES: [(&str, Vec3, [f32; 2]); 6] = [
    ("View from the right", Vec3::X, [90.0, 0.0]),
    ("View from the top", Vec3::Y, [0.0, 90.0]),
    ("View from the front", Vec3::Z, [0.0, 0.0]),
    ("View from the left", Vec3::NEG_X, [-90.0, 0.0]),
    ("View from below", Vec3::NEG_Y, [0.0, -90.0]),
    ("View from behind", Vec3::NEG_Z, [180.0, 0.0]),
];

/// Looks along an axis, from its positive end.
pub fn look_from(camera: &mut Camera, axis: usize) {
    [camera.yaw, camera.pitch] = SIDES[axis].2;
    if camera.projection == Projection::Flat && SIDES[axis].1 != Vec3::Z {
        camera.projection = Projection::Orthographic;
    }
}

/// The camera with short numbers, to be saved.
pub fn camera_to_save(camera: &Camera) -> Camera {
    let mut saved = camera.clone();
    saved.target = camera.target.map(|metres| round_to(metres, 1e-3));
    (saved.yaw, saved.pitch) = (round_to(camera.yaw, 0.1), round_to(camera.pitch, 0.1));
    if camera.projection == Projection::Flat {
        (saved.yaw, saved.pitch) = (0.0, 0.0);
    }
    saved.distance = round_to(camera.distance, 1e-3).clamp(DISTANCES[0], DISTANCES[1]);
    saved
}

/// The camera moved, without turning, until the samples fill most of its view. A few strays are left out.
pub fn framing(camera: &Camera, projector: &Projector, samples: &[ParticleSample]) -> Camera {
    let axes = [projector.right(), projector.up(), -projector.forward()];
    let most = |measure: &dyn Fn(&ParticleSample) -> f32| {
        let mut values: Vec<f32> = samples.iter().map(measure).filter(|value| value.is_finite()).collect();
        values.sort_by(|a, b| b.total_cmp(a));
        values.get(values.len() / ONE_STRAY_IN).copied().unwrap_or(0.0)
    };
    let reach = |axis: Vec3| most(&|sample| sample.position.dot(axis) + sample.radius);
    let target: Vec3 = axes.map(|axis| axis * (reach(axis) - reach(-axis)) / 2.0).into_iter().sum();
    let slope = (camera.field_of_view.to_radians() / 2.0).tan() * FRAMED_SHARE;
    let distance = most(&|sample| {
        let [right, up, nearer] = axes.map(|axis| (sample.position - target).dot(axis));
        let aside = ((right.abs() + sample.radius) / projector.rect.aspect_ratio()).max(up.abs() + sample.radius);
        aside / slope + if camera.projection == Projection::Perspective { nearer } else { 0.0 }
    });
    let mut framed = camera.clone();
    framed.target = target.clamp(Vec3::splat(-DISTANCES[1]), Vec3::splat(DISTANCES[1])).to_array();
    framed.distance = if distance > 0.0 { distance } else { camera.distance };
    camera_to_save(&framed)
}

fn orbit(camera: &mut Camera, by: Vec2) {
    camera.yaw = (camera.yaw - by.x * DEGREES_PER_POINT + 180.0).rem_euclid(360.0) - 180.0;
    camera.pitch = (camera.pitch + by.y * DEGREES_PER_POINT).clamp(-90.0, 90.0);
}

fn pan(camera: &mut Camera, projector: &Projector, by: Vec2) {
    let target = Vec3::from(camera.target);
    let moved = target + (projector.up() * by.y - projector.right() * by.x) * projector.metres_per_point(target);
    camera.target = moved.clamp(Vec3::splat(-DISTANCES[1]), Vec3::splat(DISTANCES[1])).to_array();
}

/// The primary button orbits. The others pan, as does any with Shift or in the 2D view. The wheel zooms.
pub fn navigate(ui: &Ui, view: &Response, projector: &Projector, camera: &mut Camera) {
    let shift = ui.input(|input| input.modifiers.shift);
    if view.dragged_by(PointerButton::Primary) && !shift && camera.projection != Projection::Flat {
        orbit(camera, view.drag_delta());
    } else if view.dragged() {
        pan(camera, projector, view.drag_delta());
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    let Some(pointer) = ui.pointer_hover_pos().filter(|_| view.contains_pointer()) else { return };
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
    if zoom != 1.0 {
        let distance = (camera.distance / zoom).clamp(DISTANCES[0], DISTANCES[1]);
        if camera.projection != Projection::Perspective {
            // What is under the pointer stays there. In perspective that would move the centre of the orbit.
            pan(camera, projector, (projector.rect.center() - pointer) * (1.0 - distance / camera.distance));
        }
        camera.distance = distance;
    }
}

/// The world's axes as the camera sees them. A click on one looks along it, and a drag orbits.
pub fn compass(ui: &Ui, centre: Pos2, projector: &Projector, camera: &mut Camera) {
    let id = ui.make_persistent_id("compass");
    let ball = ui.interact(Rect::from_center_size(centre, Vec2::splat(2.0 * COMPASS_RADIUS)), id, Sense::DRAG);
    ball.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Orientation")));
    if ball.contains_pointer() || ball.dragged() {
        ui.painter().circle_filled(centre, COMPASS_RADIUS, theme::OVERLAY);
    }
    let mut dragged = ball.drag_delta();
    let mut sides = [0, 1, 2, 3, 4, 5];
    sides.sort_by(|&a, &b| SIDES[b].1.dot(projector.forward()).total_cmp(&SIDES[a].1.dot(projector.forward())));
    for side in sides {
        let (name, axis, _) = SIDES[side];
        let at = centre + vec2(axis.dot(projector.right()), -axis.dot(projector.up())) * (COMPASS_RADIUS - 11.0);
        let end = ui.interact(Rect::from_center_size(at, Vec2::splat(16.0)), id.with(side), Sense::CLICK | Sense::DRAG);
        end.widget_info(|| WidgetInfo::labeled(Role::Button, true, tr(name)));
        dragged += end.drag_delta();
        let color = theme::GROUND.lerp_to_gamma(theme::AXES[side % 3], 0.8 - 0.2 * axis.dot(projector.forward()));
        if side < 3 {
            ui.painter().line_segment([centre, at], (1.5, color));
            ui.painter().circle_filled(at, 8.0, color);
            ui.painter().text(at, Align2::CENTER_CENTER, ["X", "Y", "Z"][side], theme::small(), theme::GROUND);
        } else {
            ui.painter().circle(at, 5.0, theme::GROUND.lerp_to_gamma(color, 0.25), (1.0, color));
        }
        if end.hovered() {
            ui.painter().circle_stroke(at, 8.0, (1.5, theme::TEXT_STRONG));
        }
        if end.on_hover_text(tr(name)).clicked() {
            // The axis that points at the camera hides its opposite, so a second click turns round.
            look_from(camera, if axis.dot(projector.forward()) < -0.9999 { (side + 3) % 6 } else { side });
        }
    }
    if dragged != Vec2::ZERO && camera.projection != Projection::Flat {
        orbit(camera, dragged);
    }
}
