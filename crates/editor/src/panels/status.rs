//! The line along the bottom of the window.

use egui::{Id, Label, RichText, Ui, vec2};

use crate::commands::Command;
use crate::document::Document;
use crate::language::tr;
use crate::live_link::LiveLink;
use crate::requests::Requests;
use crate::{theme, widgets};

/// What the status bar shows.
pub struct StatusBar<'a> {
    pub document: &'a Document,
    pub live: usize,
    pub adapter: &'a str,
    pub is_exporting: bool,
    pub live_link: Option<&'a LiveLink>,
    pub autosave_fails: bool,
}

impl StatusBar<'_> {
    pub fn ui(&self, ui: &mut Ui, requests: &mut Requests) {
        let rect = ui.max_rect().shrink2(vec2(theme::PADDING, 0.0));
        let text =
            |text: &str| Label::new(RichText::new(tr(text)).font(theme::small()).color(theme::TEXT_WEAK)).truncate();
        let mut right =
            widgets::line_in(ui, Id::unique("status right"), rect.with_min_x(rect.left() + rect.width() / 3.0), true);
        right.spacing_mut().item_spacing.x = theme::ROW;
        right.add(text(self.adapter));
        right.add(text(&if self.live == 1 {
            tr("1 particle").to_owned()
        } else {
            tr!("{count} particles", count = widgets::grouped(self.live))
        }));
        self.live_link.into_iter().for_each(|link| live_link(&mut right, link, requests));
        widgets::line_in(ui, Id::unique("status left"), rect.with_max_x(right.min_rect().left() - theme::ROW), false)
            .add(text(&self.state()));
        ui.take_available_space();
    }

    fn state(&self) -> String {
        let modified = self.document.was_modified();
        match (self.document.path(), self.document.undo_labels().next()) {
            _ if self.is_exporting => "Exporting…".to_owned(),
            _ if modified && self.autosave_fails => "Unsaved, and not autosaved".to_owned(),
            (_, Some(label)) if modified => tr!("Unsaved  ·  {label}", label = tr(label)),
            (Some(path), _) => path.display().to_string(),
            (None, _) => "Not saved to a file yet".to_owned(),
        }
    }
}

/// Its state and its switch, laid out from the right.
fn live_link(ui: &mut Ui, link: &LiveLink, requests: &mut Requests) {
    let (name, path) = (link.path().file_name().unwrap_or_default().display(), link.path().display());
    let (text, color, tooltip) = match (link.is_on(), link.failure()) {
        (false, _) => ("Live link off".to_owned(), theme::TEXT_WEAK, tr!("Edits do not change {path}.", path)),
        (true, None) => (tr!("Live link to {name}", name), theme::GOOD, tr!("Each edit is exported to {path}.", path)),
        (true, Some(why)) => (tr!("{name} is out of date", name), theme::WARNING, tr!("Cannot export it: {why}", why)),
    };
    ui.spacing_mut().item_spacing.x = theme::GAP;
    ui.add(Label::new(RichText::new(tr(&text)).font(theme::small()).color(color)).truncate()).on_hover_text(tooltip);
    if widgets::checkbox(ui, &mut link.is_on(), "Live link").changed() {
        requests.command(Command::ToggleLiveLink);
    }
}
