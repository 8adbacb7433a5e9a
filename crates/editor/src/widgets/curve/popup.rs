//! The row and the pop-up that curves and gradients share.

use std::collections::BTreeSet;

use egui::{
    Align, CursorIcon, Event, Frame, Key as KeyCode, Layout, Modifiers, Painter, Popup, PopupCloseBehavior, Rect,
    RectAlign, Response, RichText, Role, Sense, StrokeKind, Ui, ViewportCommand, WidgetInfo, vec2,
};
use motefx_effect::param::{Choice as _, Info, Kind};
use motefx_effect::{Interpolation, Profile, Track};

use super::axis::{Axis, Snap, round_to, tidy_time};
use super::clip::{ClipTrack, KeyClip};
use super::editable::{EditableCurve, any_selected, select_all};
use crate::language::tr;
use crate::requests::Requests;
use crate::{icons, theme, widgets};

/// The width of the editor inside the pop-up's margins.
pub const WIDTH: f32 = 364.0;

/// What differs between the editor of a curve and that of a gradient.
pub trait ProfileEditor: Clone + Default + Send + Sync + 'static {
    /// "curve" or "gradient".
    const NOUN: &'static str;
    /// Paints one track, or the two ends of a range, small.
    fn thumbnail(painter: &Painter, rect: Rect, tracks: &[&Track]);
    /// The ready-made shapes, by name.
    fn shapes(info: &Info) -> Vec<(&'static str, Track)>;
    /// Shows the keys, the fields of the selected one, and the [`shapes`].
    fn ui(&mut self, ui: &mut Ui, curves: &mut [EditableCurve]);
}

/// A thumbnail that fills the row, and opens the editor when it is clicked.
pub fn profile_field<E: ProfileEditor>(
    ui: &mut Ui,
    label: &str,
    info: &Info,
    profile: &mut Profile,
    requests: &mut Requests,
) -> Response {
    let mut response = ui.allocate_response(vec2(ui.available_width(), theme::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label));
    let popup = Popup::from_toggle_button_response(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        // Against the panel's far edge, so that it hides as little of the effect as it can.
        .anchor(response.rect.with_max_x(ui.clip_rect().right() - 4.0))
        .align(RectAlign::BOTTOM_END)
        .align_alternatives(&[RectAlign::TOP_END])
        .gap(4.0)
        .frame(Frame::popup(ui.style()).inner_margin(theme::PADDING))
        .width(WIDTH);
    let id = popup.get_id().with("editor");
    let shown = popup.show(|ui| {
        let (mut editor, mut selected): (E, [BTreeSet<usize>; 2]) =
            ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let edited = contents(ui, label, info, profile, &mut editor, &mut selected, requests);
        ui.data_mut(|data| data.insert_temp(id, (editor, selected)));
        edited
    });
    let open = shown.is_some();
    if let Some(edited) = shown.map(|shown| shown.inner).filter(|edited| edited != profile) {
        *profile = edited;
        response.mark_changed();
    }
    let tracks: Vec<&Track> = std::iter::once(&profile.min).chain(&profile.max).collect();
    paint_plate::<E>(ui, &response, &tracks, open);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

fn paint_plate<E: ProfileEditor>(ui: &Ui, response: &Response, tracks: &[&Track], open: bool) {
    if ui.is_rect_visible(response.rect) {
        ui.painter().rect_filled(response.rect, theme::RADIUS, theme::GROUND);
        E::thumbnail(&ui.painter_at(response.rect), response.rect.shrink(2.0), tracks);
        let outline = match () {
            () if open || response.has_focus() => theme::ACCENT,
            () if response.hovered() => theme::TEXT_WEAK,
            () => theme::LINE,
        };
        ui.painter().rect_stroke(response.rect, theme::RADIUS, (1.0, outline), StrokeKind::Inside);
    }
}

fn contents<E: ProfileEditor>(
    ui: &mut Ui,
    label: &str,
    info: &Info,
    profile: &Profile,
    editor: &mut E,
    selected: &mut [BTreeSet<usize>; 2],
    requests: &mut Requests,
) -> Profile {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing = vec2(4.0, theme::GAP);
    let tracks = std::iter::once(&profile.min).chain(&profile.max).zip(std::mem::take(selected));
    let curve = |((track, mut selected), end): ((&Track, BTreeSet<usize>), &str)| {
        selected.retain(|&index| index < track.keys.len());
        EditableCurve {
            name: format!("{label}{end}"),
            info: *info,
            track: track.clone(),
            selected,
            start: 0.0,
            last_time: 1.0,
            linked: false,
        }
    };
    let mut curves: Vec<EditableCurve> = tracks.zip(["", " max"]).map(curve).collect();
    if !ui.ctx().text_edit_focused() {
        shortcuts::<E>(ui, &mut curves, requests);
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(label).color(theme::TEXT_STRONG));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| tools::<E>(ui, &mut curves));
    });
    editor.ui(ui, &mut curves);

    selected.iter_mut().zip(&curves).for_each(|(selected, curve)| selected.clone_from(&curve.selected));
    let mut tracks = curves.into_iter().map(|curve| curve.track);
    let mut edited = Profile::from(tracks.next().unwrap_or_default());
    edited.max = tracks.next();
    edited
}

/// Takes the editing keys, so that they act on the curve and not on the emitter behind it.
fn shortcuts<E: ProfileEditor>(ui: &Ui, curves: &mut Vec<EditableCurve>, requests: &mut Requests) {
    let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
    if pressed(Modifiers::NONE, KeyCode::Delete) | pressed(Modifiers::NONE, KeyCode::Backspace) {
        remove_selected(curves);
    }
    if pressed(Modifiers::COMMAND, KeyCode::A) {
        select_all(curves);
    }
    let clipboard = |event: &mut Event| matches!(event, Event::Copy | Event::Cut | Event::Paste(_));
    for event in ui.input_mut(|input| input.events.extract_if(.., clipboard).collect::<Vec<_>>()) {
        match event {
            Event::Paste(text) => paste::<E>(KeyClip::parse(&text), curves, requests),
            _ => copy::<E>(ui, curves),
        }
    }
}

pub fn remove_selected(curves: &mut [EditableCurve]) {
    for curve in curves {
        curve.remove_selected();
    }
}

/// The time axis of a profile. Keys follow the pointer, or with Ctrl held rest on ticks.
pub fn unit_snap(ui: &Ui, screen: egui::Rangef) -> Snap {
    Snap { axis: Axis::new(0.0..=1.0, screen), on: ui.input(|input| input.modifiers.command), targets: Vec::new() }
}

fn copy<E: ProfileEditor>(ui: &Ui, curves: &[EditableCurve]) {
    let track =
        |curve: &EditableCurve| ClipTrack::new(E::NOUN.into(), curve.info.kind, curve.track.keys.iter().copied());
    KeyClip { tracks: curves.iter().map(track).collect() }.copy(ui.ctx());
}

fn paste<E: ProfileEditor>(clip: Option<KeyClip>, curves: &mut Vec<EditableCurve>, requests: &mut Requests) {
    let pattern = curves[0].clone();
    let fits =
        |clip: &KeyClip| clip.tracks.iter().all(|track| track.source == E::NOUN && track.fits(pattern.info.kind));
    let Some(clip) = clip.filter(fits) else {
        return requests.hint(tr!("The clipboard holds no {noun}. Copy one first.", noun = tr(E::NOUN)));
    };
    curves.clear();
    for track in clip.tracks.iter().take(if pattern.info.random { 2 } else { 1 }) {
        replace(curves.push_mut(pattern.clone()), Track::new(track.keys()));
    }
}

fn replace(curve: &mut EditableCurve, track: Track) {
    curve.track = track;
    curve.selected.clear();
    curve.settle();
}

fn tools<E: ProfileEditor>(ui: &mut Ui, curves: &mut Vec<EditableCurve>) {
    if ui
        .add_enabled_ui(any_selected(curves), |ui| widgets::icon_button(ui, icons::DELETE, "Delete key"))
        .inner
        .clicked()
    {
        remove_selected(curves);
    }
    widgets::divider(ui);
    if widgets::icon_button(ui, icons::PASTE, &tr!("Paste {noun}", noun = tr(E::NOUN))).clicked() {
        // The clipboard's text arrives as an event, just as after the shortcut.
        ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
    }
    if widgets::icon_button(ui, icons::DUPLICATE, &tr!("Copy {noun}", noun = tr(E::NOUN))).clicked() {
        copy::<E>(ui, curves);
    }
    if widgets::icon_button(ui, icons::REVERSE, &tr!("Reverse {noun}", noun = tr(E::NOUN))).clicked() {
        curves.iter_mut().for_each(|curve| replace(curve, reversed(&curve.track)));
    }
    let ranged = curves.len() > 1;
    if curves[0].info.random && widgets::icon_toggle(ui, icons::RANDOM, "Random between two", ranged).clicked() {
        if ranged {
            return curves.truncate(1);
        }
        let mut track = curves[0].track.clone();
        if curves[0].info.kind == Kind::Number {
            // Set apart from the first, so that either can be taken hold of.
            track.keys.iter_mut().for_each(|key| key.value[0] = round_to(key.value[0] * 1.25, 1e-5));
        }
        replace(curves.push_mut(curves[0].clone()), track);
    }
}

/// An ease in is an ease out from the other end.
fn played_backwards(mut interpolation: Interpolation) -> Interpolation {
    match interpolation.selected().split_once('_') {
        Some((family, "in")) => interpolation.select(&format!("{family}_out")),
        Some((family, "out")) => interpolation.select(&format!("{family}_in")),
        _ => false,
    };
    interpolation
}

/// The track played backwards.
fn reversed(track: &Track) -> Track {
    let mut keys = Vec::new();
    for (index, key) in track.keys.iter().enumerate().rev() {
        let mut mirrored = *key;
        let negated = |slope: [f32; 4]| slope.map(|slope| -slope);
        (mirrored.slope_in, mirrored.slope_out) = (key.slope_out.map(negated), key.slope_in.map(negated));
        mirrored.t = tidy_time(1.0 - key.t);
        let before = track.keys[index.saturating_sub(1)];
        mirrored.interpolation = played_backwards(before.interpolation);
        keys.push(mirrored);
        // A held value now starts at this key, which takes a second key at the same time.
        if before.interpolation == Interpolation::Step && before.value != key.value {
            mirrored.value = before.value;
            keys.push(mirrored);
        }
    }
    Track::new(keys)
}

/// The ready-made shapes. One replaces the track that has a key selected, or else the first.
pub fn shapes<E: ProfileEditor>(ui: &mut Ui, columns: usize, height: f32, curves: &mut [EditableCurve]) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let size = vec2(((ui.available_width() + 4.0) / columns as f32 - 4.0).floor(), height);
    for row in E::shapes(&curves[0].info).chunks(columns) {
        ui.horizontal(|ui| {
            for (name, track) in row {
                let response = ui.allocate_response(size, Sense::click()).on_hover_text(tr(name));
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, tr(name)));
                paint_plate::<E>(ui, &response, &[track], false);
                if response.clicked() {
                    let target = curves.iter().position(|curve| !curve.selected.is_empty()).unwrap_or(0);
                    replace(&mut curves[target], track.clone());
                }
            }
        });
    }
}
