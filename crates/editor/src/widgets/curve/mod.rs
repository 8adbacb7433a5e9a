//! The curve editor, and the key editing that gradients and the timeline share with it.

pub mod axis;
pub mod clip;
pub mod editable;
pub mod fields;
pub mod graph;
pub mod key_editor;
mod key_keyboard;
pub mod key_layout;
pub(super) mod popup;

use egui::{Align2, Mesh, Painter, Rangef, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_effect::Interpolation::{self, Bezier, Linear, Step};
use motefx_effect::param::{Info, Kind};
use motefx_effect::{Key, Profile, Track};

use self::axis::Axis;
use self::editable::{EditableCurve, any_selected};
use self::graph::{Graph, curve_color, trace, value_range};
use self::popup::{ProfileEditor, WIDTH};
use crate::language::tr;
use crate::requests::Requests;
use crate::theme;

type Shape = (&'static str, Interpolation, &'static [(f32, f32)]);

const SHAPES: [Shape; 12] = [
    ("Constant", Linear, &[(0.0, 1.0), (1.0, 1.0)]),
    ("Rise", Linear, &[(0.0, 0.0), (1.0, 1.0)]),
    ("Fall", Linear, &[(0.0, 1.0), (1.0, 0.0)]),
    ("Smooth rise", Bezier, &[(0.0, 0.0), (1.0, 1.0)]),
    ("Smooth fall", Bezier, &[(0.0, 1.0), (1.0, 0.0)]),
    ("Swell", Bezier, &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
    ("Pop and fade", Bezier, &[(0.0, 0.0), (0.12, 1.0), (1.0, 0.0)]),
    ("Fade in and out", Bezier, &[(0.0, 0.0), (0.2, 1.0), (0.7, 1.0), (1.0, 0.0)]),
    ("Billow", Bezier, &[(0.0, 0.3), (0.25, 0.7), (1.0, 1.0)]),
    ("Late fall", Bezier, &[(0.0, 1.0), (0.7, 1.0), (1.0, 0.0)]),
    ("Twinkle", Bezier, &[(0.0, 0.0), (0.15, 1.0), (0.32, 0.3), (0.5, 0.9), (0.66, 0.2), (0.82, 0.6), (1.0, 0.0)]),
    ("Blink", Step, &[(0.0, 1.0), (0.2, 0.0), (0.4, 1.0), (0.6, 0.0), (0.8, 1.0)]),
];

const UNIT: Rangef = Rangef { min: 0.0, max: 1.0 };

/// A curve one row high, which opens its editor when it is clicked. `label` is its accessible name.
pub fn curve_field(ui: &mut Ui, label: &str, info: &Info, profile: &mut Profile, requests: &mut Requests) -> Response {
    popup::profile_field::<Graph>(ui, label, info, profile, requests)
}

/// The value that ready-made shapes rise to: 1 for a factor, and the slider's end for an amount such as an angle.
fn full_value(info: &Info) -> f32 {
    if info.unit.symbol.is_empty() { 1.0 } else { info.slider[1] }
}

/// Shades between two tracks, or under a single one.
fn paint_band(painter: &Painter, tracks: &[&Track], time: Axis, values: Axis) {
    const COLUMNS: u32 = 96;
    let mut mesh = Mesh::default();
    for column in 0..=COLUMNS {
        let t = column as f32 / COLUMNS as f32;
        for end in 0..2 {
            let value = tracks.get(end).map_or(0.0, |track| track.sample(t)[0]);
            mesh.colored_vertex(pos2(time.place(t), values.place(value)), theme::KEY.gamma_multiply(0.1));
        }
    }
    (0..2 * COLUMNS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
}

impl ProfileEditor for Graph {
    const NOUN: &'static str = "curve";

    fn thumbnail(painter: &Painter, rect: Rect, tracks: &[&Track]) {
        let range = value_range(tracks.iter().map(|&track| (track, Kind::Number)), UNIT);
        let time = Axis::new(UNIT, rect.x_range().shrink(1.0));
        let values = Axis::new(range, rect.y_range().shrink(2.0).flipped());
        paint_band(painter, tracks, time, values);
        for (index, track) in tracks.iter().enumerate() {
            painter.line(trace(track, 0, time, values), (1.25, curve_color(Kind::Number, index, 0)));
        }
    }

    fn shapes(info: &Info) -> Vec<(&'static str, Track)> {
        let track = |&(name, interpolation, points): &Shape| {
            let mut track = Track::new(points.iter().map(|&(t, value)| Key::new(t, value * full_value(info))));
            track.keys.iter_mut().for_each(|key| key.interpolation = interpolation);
            (name, track)
        };
        SHAPES.iter().map(track).collect()
    }

    fn ui(&mut self, ui: &mut Ui, curves: &mut [EditableCurve]) {
        let (plate, _) = ui.allocate_exact_size(vec2(WIDTH, 190.0), Sense::hover());
        let rect = plate.with_max_y(plate.bottom() - 14.0);
        let background = ui.interact(rect, ui.make_persistent_id("graph"), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Curve graph")));
        let snap = popup::unit_snap(ui, Rangef::new(rect.left() + 34.0, rect.right() - 14.0));
        ui.painter().rect_filled(plate, theme::RADIUS, theme::GROUND);
        for t in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let x = ui.painter().round_to_pixel_center(snap.axis.place(t));
            ui.painter().vline(x, rect.y_range().shrink(4.0), (1.0, theme::LINE));
            ui.painter().text(
                pos2(x, plate.bottom() - 3.0),
                Align2::CENTER_BOTTOM,
                t,
                theme::small(),
                theme::TEXT_WEAK,
            );
        }
        let always = Rangef::new(0.0, full_value(&curves[0].info));
        if Graph::ui(self, ui, &background, &snap, always, curves).secondary_click {
            popup::remove_selected(curves);
        }
        ui.horizontal(|ui| {
            ui.set_min_height(theme::ROW);
            if !any_selected(curves) {
                ui.label(
                    RichText::new(tr("Double-click to add a key. Right-click a key to delete it."))
                        .color(theme::TEXT_WEAK),
                );
                return;
            }
            ui.label(tr("At"));
            fields::time_field(ui, "", curves);
            ui.label(tr("Value"));
            fields::value_fields(ui, curves);
            fields::interpolation_buttons(ui, curves);
        });
        popup::shapes::<Self>(ui, 6, theme::ROW, curves);
    }
}
