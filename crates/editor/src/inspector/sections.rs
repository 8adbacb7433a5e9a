//! How fields are grouped.
//!
//! These tables only arrange. A field that none of them names still shows, in the first section marked `REST`.

use egui::{Color32, Id, Role, Sense, Ui, WidgetInfo, vec2};
use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Item};
use motefx_effect::param::{Info, Record};

use super::form::{Form, infos};
use super::rare::FOLDED_GROUPS;
use crate::document::Selection;
use crate::edits::fields::{ROOT, record_of};
use crate::language::tr;
use crate::theme;
use crate::widgets::{self, sentence_case};

/// Stands for every field that no section names.
const REST: &str = "*";
const MODULES: &str = "modules";

struct Section {
    title: &'static str,
    fields: &'static [&'static str],
    open: bool,
}

const fn open(title: &'static str, fields: &'static [&'static str]) -> Section {
    Section { title, fields, open: true }
}

const fn closed(title: &'static str, fields: &'static [&'static str]) -> Section {
    Section { title, fields, open: false }
}

const EMITTER: &[Section] = &[
    open("Emission", &["emission"]),
    open("Particle", &["lifetime", "speed", "size", "color", "opacity", "rotation", "spin", REST]),
    open("Look", &["renderer"]),
    open("Shape", &["shape", "launch"]),
    open("Transform", &["transform", "space"]),
    open("Modules", &[MODULES]),
    closed("Timing", &["timing"]),
    closed("Level of detail", &["lod"]),
    closed("Emitter", &["name", "enabled", "seed"]),
];

const GROUP: &[Section] = &[
    open("Group", &["name", "enabled", REST]),
    open("Transform", &["transform"]),
    open("Start and length", &["timing"]),
    closed("Level of detail", &["lod"]),
];

const PART: &[Section] = &[
    open("Part", &["file", "name", "enabled", "seed", REST]),
    open("Parameters", &["set"]),
    open("Transform", &["transform"]),
    open("Start and length", &["timing"]),
    closed("Level of detail", &["lod"]),
];

const EFFECT: &[Section] = &[
    open("Effect", &["name", "description", "category"]),
    open("Playback", &["duration", "looping", "prewarm", "seamless", "seed", REST]),
    open("Display", &["display"]),
    open("Pixel art", &["pixel_art"]),
    open("Backdrop", &["backdrop"]),
    open("Named parameters", &["parameters"]),
    closed("Cues", &["cues"]),
    closed("Saved camera", &["camera"]),
];

/// The fields of `record` that belong in `section`. Emitters have a panel of their own, and bakes a dialog.
fn members(section: &Section, all: &[Section], declared: &[&'static Info]) -> Vec<&'static Info> {
    let is_named = |info: &Info| {
        ["emitters", "bakes"].contains(&info.name) || all.iter().any(|other| other.fields.contains(&info.name))
    };
    let matching =
        |&name| declared.iter().filter(move |info| if name == REST { !is_named(info) } else { info.name == name });
    section.fields.iter().flat_map(matching).copied().collect()
}

fn rows(form: &mut Form, ui: &mut Ui, record: &mut dyn Record, section: &Section, all: &[Section]) {
    let members = members(section, all, &infos(record));
    let (folded, plain): (Vec<&Info>, Vec<&Info>) =
        members.into_iter().partition(|info| FOLDED_GROUPS.contains(&info.name));
    form.block(ui, Id::unique(section.title), section.title, |form, ui| {
        plain.iter().for_each(|info| form.field(ui, record, info, ROOT));
    });
    // After the section's own "more", since each has a heading that does the same.
    folded.iter().for_each(|info| form.field(ui, record, info, ROOT));
    ui.add_space(if folded.is_empty() || !form.query.is_empty() { 0.0 } else { 5.0 });
}

/// A line of the emitter's main sections, since few of them are in view at once. Returns the one that was clicked.
pub fn shortcuts(ui: &mut Ui) -> Option<&'static str> {
    let rect = widgets::full_row(ui, theme::CONTROL + 2.0).translate(vec2(0.0, -3.0)).shrink2(vec2(6.0, 1.0));
    let titles = EMITTER.iter().filter(|section| section.open).map(|section| section.title);
    let texts: Vec<_> = titles
        .map(|title| (title, ui.painter().layout_no_wrap(tr(title).into(), theme::small(), Color32::PLACEHOLDER)))
        .collect();
    let spare = (rect.width() - texts.iter().map(|(_, text)| text.size().x).sum::<f32>()) / texts.len() as f32;
    let (mut left, mut clicked) = (rect.left(), None);
    for (title, text) in texts {
        let place = rect.with_min_x(left).with_max_x(left + text.size().x + spare.min(theme::ROW));
        left = place.right();
        let button = ui.interact(place, Id::unique(("go to", title)), Sense::CLICK);
        button.widget_info(|| WidgetInfo::labeled(Role::Link, true, tr!("Go to {title}", title = tr(title))));
        widgets::paint_state(ui, &button, Color32::TRANSPARENT);
        let color = if button.hovered() { theme::TEXT_STRONG } else { theme::TEXT_WEAK };
        ui.painter().galley(place.center() - text.size() / 2.0, text, color);
        clicked = button.clicked().then_some(title).or(clicked);
    }
    clicked
}

pub fn effect(form: &mut Form, ui: &mut Ui, effect: &mut Effect) {
    for section in EFFECT {
        if form.section(ui, section.title, "", section.open) {
            rows(form, ui, effect, section, EFFECT);
        }
    }
}

pub fn item(form: &mut Form, ui: &mut Ui, item: &mut Item, selection: &mut Selection, scroll: bool) {
    let all = match item {
        Item::Emitter(own) => return emitter(form, ui, own, selection, scroll),
        Item::Group(_) => GROUP,
        Item::Part(_) => PART,
    };
    for section in all {
        if form.section(ui, section.title, "", section.open) {
            rows(form, ui, record_of(item), section, all);
            if section.fields[0] == "file" && form.query.is_empty() {
                form.part_buttons(ui);
            }
        }
    }
}

fn emitter(form: &mut Form, ui: &mut Ui, emitter: &mut Emitter, selection: &mut Selection, scroll: bool) {
    if scroll {
        form.folds.remove("Modules");
    }
    for section in EMITTER {
        let detail = match section.fields[0] {
            "shape" => sentence_case(emitter.shape.tag()),
            "renderer" => sentence_case(emitter.renderer.tag()),
            MODULES if !emitter.modules.is_empty() => emitter.modules.len().to_string(),
            _ => String::new(),
        };
        match (form.section(ui, section.title, &detail, section.open), section.fields[0]) {
            (false, _) => {}
            (true, MODULES) => form.modules(ui, &mut emitter.modules, selection, scroll),
            (true, _) => rows(form, ui, emitter, section, EMITTER),
        }
    }
}
