//! Keeps long forms short. A rarely used row stays out of sight until it is set, searched for or asked for.
//!
//! These tables only arrange. A field that none of them names always shows.

use std::sync::LazyLock;

use egui::{Align2, Id, IdMap, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use motefx_effect::param::{Info, Needs, Param, Record};

use super::form::Form;
use crate::language::tr;
use crate::{theme, widgets};

/// The fields that are rarely used wherever they are.
const ANYWHERE: &str = "per_metre cap when_full budget repeats interval random_count random_interval probability \
    inherit_velocity size_axes tilt tumble fill arc inner_radius thickness min_angle max_angle normal_offset space axis \
    frame octaves axes range hollow margin collisions tick_rate own_axes redraw by_size by_speed falloff tangential \
    turns_velocity resolution outside tiling scroll";

/// Those that are rarely used under one heading.
const UNDER: &[(&str, &str)] = &[
    ("Shape", "length"),
    ("Size over life", "start end duration growth acceleration"),
    ("Rotation over life", "start duration acceleration"),
    ("Path", "even_speed start spread duration radius_curve angle"),
    ("Sub-emitter", "inherit_position inherit_rotation inherit_scale"),
    (
        "Flipbook",
        "frames first_frame cycles frame_rate random_start blend_frames playback curve speeds row_mode row sequence",
    ),
    ("Layers", "offset rotation wrap random_offset warped center radius affects tinted"),
    ("Dissolve", "channel mapping offset rotation wrap random_offset warped center radius edge_softness"),
];

/// The groups of fields that fold under their own names.
pub const FOLDED_GROUPS: [&str; 2] = ["launch", "orientation"];

/// The headings that the settings of a material, and of what it is drawn on, fold under.
const TOPICS: &[(&str, &str)] = &[
    (
        "Geometry",
        "axis aspect stretch pivot corners min_screen_size max_screen_size tile_length smoothing twist segments middle \
         middle_radius middle_height start_fade end_fade displacement",
    ),
    ("Texture mapping", "flipbook filter tiling scroll offset wrap region warp flow motion_vectors"),
    ("Colour", "base_color color_mode additive gradient_map corner_colors across fresnel"),
    ("Layers and dissolve", "layers mask erosion dissolve cutoff drivers"),
    ("Lighting", "lighting light_wrap normal_map six_way"),
    (
        "Depth and scene",
        "sort order soft_distance near_fade distortion decal write_depth depth_test faces half_resolution",
    ),
    ("Shared material", "file"),
];

/// What the tables above say of one name.
#[derive(Default)]
struct Listed {
    anywhere: bool,
    under: Vec<&'static str>,
    topic: Option<&'static str>,
}

/// Each frame asks about every field several times.
static LISTED: LazyLock<IdMap<Listed>> = LazyLock::new(|| {
    let mut all = IdMap::<Listed>::default();
    ANYWHERE.split_ascii_whitespace().for_each(|name| all.entry(Id::unique(name)).or_default().anywhere = true);
    for (heading, names) in UNDER {
        names.split_ascii_whitespace().for_each(|name| all.entry(Id::unique(name)).or_default().under.push(heading));
    }
    for (title, names) in TOPICS {
        names.split_ascii_whitespace().for_each(|name| all.entry(Id::unique(name)).or_default().topic = Some(title));
    }
    all
});

fn listed(info: &Info) -> Option<&'static Listed> {
    LISTED.get(&Id::unique(info.name)).filter(|_| !info.always_saved)
}

/// The topic that a field of a material, or one beside it, belongs to.
pub fn topic_of(info: &Info) -> Option<&'static str> {
    listed(info)?.topic
}

/// Which of a record's fields the walk is showing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pass {
    #[default]
    All,
    /// Those of this topic, or those of none.
    Only(Option<&'static str>),
}

fn topics_in(record: &mut dyn Record, found: &mut Vec<&'static str>) {
    record.visit(&mut |info, param| match param {
        Param::Group(group) if info.flattened => topics_in(group, found),
        _ => found.extend(topic_of(info)),
    });
}

impl Form<'_> {
    pub fn is_rarely_used(&self, info: &Info) -> bool {
        let is_here = |heading: &str| self.place.headings.iter().any(|above| above == heading);
        let is_listed = listed(info).is_some_and(|it| it.anywhere || it.under.iter().any(|heading| is_here(heading)));
        // A line's length and a ring's hole are their main settings.
        let is_main = info.name == "length" && self.place.variant == "line" || self.place.variant == "ring";
        let needs_more = info.needs != Needs::Nothing && !info.always_saved;
        !is_main && (is_listed || needs_more)
    }

    /// Whether a rarely used row is shown. One that is set always is.
    pub fn reveals(&mut self, key: Id, is_default: bool) -> bool {
        if !is_default || self.differing.contains(&key) || self.overrides.has(key) {
            self.revealed.insert(key);
        }
        let revealed = self.revealed.contains(&key) || !self.query.is_empty();
        self.place.hidden_rows += usize::from(!revealed);
        revealed || self.place.shows_all
    }

    /// Shows `rows` with a count of their own of those that are hidden, and returns that.
    fn counting(&mut self, shows_all: bool, all_are_rare: bool, rows: impl FnOnce(&mut Self)) -> usize {
        let outer = (self.place.shows_all, self.place.in_rare_group, self.place.hidden_rows);
        (self.place.shows_all, self.place.in_rare_group, self.place.hidden_rows) = (shows_all, all_are_rare, 0);
        rows(self);
        let hidden = self.place.hidden_rows;
        (self.place.shows_all, self.place.in_rare_group, self.place.hidden_rows) = outer;
        hidden
    }

    /// Some rows, and then a way to show those of them that are hidden.
    pub fn with_more(&mut self, ui: &mut Ui, id: Id, title: &str, rows: impl FnOnce(&mut Self, &mut Ui)) {
        let id = id.with("more");
        let (expanded, was_hidden): (bool, usize) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        // One row takes no more room than the button that would show it.
        let hidden = self.counting(expanded || was_hidden == 1, false, |form| rows(form, ui));
        let clicked = hidden > 1 && {
            let (button, start) = self.line_button(ui, id, title, expanded);
            let text = if expanded { tr("Show fewer").into() } else { tr!("{hidden} more…", hidden) };
            ui.painter().text(start, Align2::LEFT_CENTER, text, theme::small(), ink(&button, theme::TEXT_WEAK));
            button.clicked()
        };
        ui.data_mut(|data| data.insert_temp(id, (expanded != clicked, hidden)));
        if (hidden == 1) != (was_hidden == 1) {
            ui.ctx().request_repaint();
        }
    }

    /// A small heading that shows all its rows while it is open, and otherwise only those that are set.
    pub fn topic(&mut self, ui: &mut Ui, key: Id, title: &str, rows: impl FnOnce(&mut Self, &mut Ui)) {
        let id = Id::unique((key, title));
        let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        if self.query.is_empty() {
            let (button, start) = self.line_button(ui, ui.scope_id().with(id), title, open);
            open ^= button.clicked();
            ui.data_mut(|data| data.insert_temp(id, open));
            widgets::paint_caret(ui, start + vec2(4.0, 0.0), open);
            let color = ink(&button, if open { theme::TEXT_STRONG } else { theme::TEXT_WEAK });
            let text =
                ui.painter().text(start + vec2(14.0, 0.0), Align2::LEFT_CENTER, tr(title), theme::small(), color);
            let across = text.right() + theme::GAP..=button.rect.right() - theme::PADDING;
            ui.painter().hline(across, ui.painter().round_to_pixel_center(start.y), Stroke::new(1.0, theme::LINE));
            self.place.last_reason = None;
        }
        self.place.headings.push(title.to_owned());
        self.counting(open, true, |form| rows(form, ui));
        self.place.headings.pop();
    }

    /// The fields of something that has a material: the main ones, and then each topic.
    pub fn fields_by_topic(&mut self, ui: &mut Ui, record: &mut dyn Record, key: Id) {
        let mut present = Vec::new();
        topics_in(record, &mut present);
        self.place.pass = Pass::Only(None);
        self.with_more(ui, ui.scope_id().with(key), "drawing", |form, ui| form.each_field(ui, record, key));
        for (title, _) in TOPICS.iter().filter(|(title, _)| present.contains(title)) {
            self.place.pass = Pass::Only(Some(title));
            self.topic(ui, key, title, |form, ui| form.each_field(ui, record, key));
        }
        self.place.pass = Pass::All;
    }

    /// A low row to click. Returns it, and where its text starts.
    fn line_button(&self, ui: &mut Ui, id: Id, title: &str, open: bool) -> (Response, egui::Pos2) {
        let rect = widgets::full_row(ui, 20.0);
        let response = ui.interact(rect, id, Sense::click());
        let name = tr!("More {name} settings", name = tr(title).to_lowercase());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, open, &name));
        (response, rect.left_center() + vec2(theme::PADDING + self.place.indent, 0.0))
    }
}

fn ink(button: &Response, idle: egui::Color32) -> egui::Color32 {
    if button.hovered() || button.has_focus() { theme::ACCENT } else { idle }
}
