//! The line along the bottom of the window.

use egui::{Id, Label, RichText, Ui, vec2};

use crate::{Editor, theme, widgets};

pub fn bar(ui: &mut Ui, editor: &Editor) {
    let rect = ui.max_rect().shrink2(vec2(theme::PADDING, 0.0));
    let text = |text: String| Label::new(RichText::new(text).font(theme::small()).color(theme::TEXT_WEAK)).truncate();
    let tab = editor.tab();

    let mut right =
        widgets::line_in(ui, Id::unique("status right"), rect.with_min_x(rect.left() + rect.width() / 3.0), true);
    right.spacing_mut().item_spacing.x = theme::ROW;
    right.add(text(editor.adapter.clone()));
    let live = tab.preview.live();
    right.add(text(format!("{} particle{}", widgets::grouped(live), if live == 1 { "" } else { "s" })));

    let state = match (tab.document.path(), tab.document.undo_labels().next()) {
        _ if editor.choosing.is_some() => "Waiting for the file dialog".to_owned(),
        _ if !editor.jobs.is_empty() => "Exporting…".to_owned(),
        _ if tab.document.is_modified() && editor.autosave.is_failing() => "Unsaved, and not autosaved".to_owned(),
        (_, Some(label)) if tab.document.is_modified() => format!("Unsaved  ·  {label}"),
        (Some(path), _) => path.display().to_string(),
        (None, _) => "Not saved to a file yet".to_owned(),
    };
    widgets::line_in(ui, Id::unique("status left"), rect.with_max_x(right.min_rect().left() - theme::ROW), false)
        .add(text(state));
    ui.take_available_space();
}
