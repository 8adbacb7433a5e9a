//! The gradient editor: colour stops along a bar.

use egui::{
    Color32, Mesh, Painter, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, lerp, pos2,
    vec2,
};
use motefx_effect::param::Info;
use motefx_effect::{Color, Components, Profile, Track};

use super::curve::editable::{EditableCurve, any_selected};
use super::curve::fields;
use super::curve::key_editor::{KeyEditor, Marker};
use super::curve::key_layout::{Heights, KeyLayout};
use super::curve::popup::{self, ProfileEditor, WIDTH};
use super::{paint_chequers, to_color32};
use crate::language::tr;
use crate::requests::Requests;
use crate::theme;

/// Each ready-made gradient's stops, with colours as `0xRRGGBBAA`.
const GRADIENTS: [(&str, &[(f32, u32)]); 12] = [
    ("Fade out", &[(0.0, 0xffffffff), (1.0, 0xffffff00)]),
    ("Fade in and out", &[(0.0, 0xffffff00), (0.15, 0xffffffff), (0.6, 0xffffffff), (1.0, 0xffffff00)]),
    ("Fire", &[(0.0, 0xfff2c000), (0.1, 0xffd970ff), (0.4, 0xff8a24e6), (0.75, 0xc9340f80), (1.0, 0x4a0d0500)]),
    ("Embers", &[(0.0, 0xfff4d0ff), (0.3, 0xffa030ff), (0.8, 0xd9300cff), (1.0, 0x70100400)]),
    ("Smoke", &[(0.0, 0x3a383600), (0.15, 0x55535199), (1.0, 0x9a9a9c00)]),
    ("Dust", &[(0.0, 0xb89b7200), (0.1, 0xb89b72b3), (1.0, 0xd6c6ab00)]),
    ("Water", &[(0.0, 0xffffffe6), (0.35, 0xa5dcffcc), (1.0, 0x3c86d900)]),
    ("Ice", &[(0.0, 0xffffffff), (0.4, 0x9ff0ffff), (1.0, 0x4f6bff00)]),
    ("Magic", &[(0.0, 0xffffff00), (0.1, 0xffc4fbff), (0.5, 0xb04dffff), (1.0, 0x3524d900)]),
    ("Poison", &[(0.0, 0xe8ff8a00), (0.15, 0xb4f542ff), (0.6, 0x3fa82bb3), (1.0, 0x16452000)]),
    ("Gold", &[(0.0, 0xffffffff), (0.25, 0xffe27aff), (0.7, 0xf0a81eff), (1.0, 0xa8600a00)]),
    (
        "Rainbow",
        &[
            (0.0, 0xff4040ff),
            (0.2, 0xffd23cff),
            (0.4, 0x4de05aff),
            (0.6, 0x38d0ffff),
            (0.8, 0x5c5cffff),
            (1.0, 0xf04dffff),
        ],
    ),
];

const BAR_HEIGHT: f32 = 24.0;
const STOPS_HEIGHT: f32 = 22.0;

/// A gradient one row high, which opens its editor when it is clicked. `label` is its accessible name.
pub fn gradient_field(
    ui: &mut Ui,
    label: &str,
    info: &Info,
    profile: &mut Profile,
    requests: &mut Requests,
) -> Response {
    popup::profile_field::<Stops>(ui, label, info, profile, requests)
}

#[derive(Clone, Default)]
struct Stops(KeyEditor);

/// Paints the track over a chequerboard, with sharp edges at its steps.
pub fn paint_gradient(painter: &Painter, rect: Rect, track: &Track) {
    const COLUMNS: usize = 48;
    paint_chequers(painter, rect, 6.0);
    let even = (0..=COLUMNS).map(|column| column as f32 / COLUMNS as f32);
    let mut times: Vec<f32> = even.chain(track.keys.iter().flat_map(|key| [(key.t - 1e-5).max(0.0), key.t])).collect();
    times.sort_by(f32::total_cmp);
    let mut mesh = Mesh::default();
    for &t in &times {
        let color = to_color32(track.sample(t).map(|channel| channel.clamp(0.0, 1.0)));
        mesh.colored_vertex(pos2(lerp(rect.x_range(), t), rect.top()), color);
        mesh.colored_vertex(pos2(lerp(rect.x_range(), t), rect.bottom()), color);
    }
    (0..2 * (times.len() as u32 - 1)).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
}

fn opaque([red, green, blue, _]: Components) -> Color32 {
    to_color32([red, green, blue, 1.0])
}

fn paint_stop(painter: &Painter, marker: &Marker, color: Components) {
    let outline = match marker {
        Marker { selected: true, .. } => theme::ACCENT,
        Marker { hovered: true, .. } => theme::TEXT_STRONG,
        _ => theme::TEXT_WEAK,
    };
    let tip = [vec2(0.0, -12.0), vec2(5.0, -6.0), vec2(-5.0, -6.0)].map(|offset| marker.at + offset);
    painter.add(Shape::convex_polygon(tip.to_vec(), outline, Stroke::NONE));
    let swatch = Rect::from_center_size(marker.at, Vec2::splat(14.0));
    painter.rect(swatch, 3, opaque(color), (2.0, outline), StrokeKind::Inside);
}

impl ProfileEditor for Stops {
    const NOUN: &'static str = "gradient";

    fn thumbnail(painter: &Painter, rect: Rect, tracks: &[&Track]) {
        let size = vec2(rect.width(), rect.height() / tracks.len() as f32);
        for (index, track) in tracks.iter().enumerate() {
            paint_gradient(painter, Rect::from_min_size(rect.min + vec2(0.0, size.y * index as f32), size), track);
        }
    }

    fn shapes(_: &Info) -> Vec<(&'static str, Track)> {
        let track = |stops: &[(f32, u32)]| Track::linear(stops.iter().map(|&(t, rgba)| (t, Color(rgba.to_be_bytes()))));
        GRADIENTS.iter().map(|&(name, stops)| (name, track(stops))).collect()
    }

    fn ui(&mut self, ui: &mut Ui, curves: &mut [EditableCurve]) {
        let pitch = BAR_HEIGHT + STOPS_HEIGHT;
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, pitch * curves.len() as f32), Sense::hover());
        let background = ui.interact(rect, ui.make_persistent_id("stops"), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Gradient stops")));
        let snap = popup::unit_snap(ui, rect.x_range().shrink(7.0));
        let tops = (0..curves.len()).map(|index| rect.top() + pitch * index as f32);
        let rows: Vec<f32> = tops.clone().map(|top| top + BAR_HEIGHT + 13.0).collect();

        let outcome = self.0.ui(ui, &background, &KeyLayout { snap: &snap, heights: Heights::Bars(&rows) }, curves);
        for (top, curve) in tops.zip(&*curves) {
            paint_gradient(ui.painter(), Rect::from_x_y_ranges(snap.axis.screen, top..=top + BAR_HEIGHT), &curve.track);
        }
        for marker in &outcome.markers {
            paint_stop(ui.painter(), marker, curves[marker.index.curve].track.keys[marker.index.key].value);
        }
        if outcome.secondary_click {
            popup::remove_selected(curves);
        }
        // The picker always has a stop to show, so that the pop-up keeps its size.
        if !any_selected(curves) {
            curves[0].selected.insert(0);
        }
        background.on_hover_text(tr("Double-click to add a stop. Right-click a stop to delete it."));
        ui.horizontal(|ui| {
            ui.label(tr("At"));
            fields::time_field(ui, "", curves);
            fields::interpolation_buttons(ui, curves);
        });
        ui.horizontal_top(|ui| {
            fields::value_fields(ui, curves);
            ui.add_space(theme::GAP);
            ui.vertical(|ui| popup::shapes::<Self>(ui, 2, 33.0, curves));
        });
    }
}
