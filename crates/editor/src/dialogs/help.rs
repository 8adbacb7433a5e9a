//! The Help menu's windows.

use std::path::Path;

use egui::{Align2, Context, ScrollArea, Ui};

use super::frame::{Place, buttons, window};
use super::{Dialog, DialogContext, Outcome};
use crate::language::tr;
use crate::menus;
use crate::workspace::Question;
use crate::{theme, widgets};

const POINTER: [(&str, &str); 9] = [
    ("Change a number", "Drag it, or click and type"),
    ("Change it finely", "Shift+drag"),
    ("Cancel a drag", "Escape"),
    ("Select several emitters", "Ctrl+click, Shift+click"),
    ("Reorder emitters or modules", "Drag them"),
    ("Reset a setting", "Right-click its name"),
    ("Next key or handle", "Tab"),
    ("Move a key or a handle", "Arrows, with Shift or Alt"),
    ("Add a key after this one", "Insert, or I"),
];

pub fn about(adapter: &str, settings_folder: &Path) -> Question {
    let text = tr!(
        "Version {version}, under the MIT or Apache 2.0 licence.\n\nGraphics: {adapter}\nSettings, autosaves and your presets: {settings_folder}\n\n\
         Set in Inter (SIL Open Font License), with Phosphor icons (MIT).",
        version = env!("CARGO_PKG_VERSION"),
        adapter,
        settings_folder = settings_folder.display()
    );
    Question::new("MoteFX", text)
}

pub struct Shortcuts;

fn list(ui: &mut Ui, title: &str, lines: impl Iterator<Item = (&'static str, String)>) {
    let heading = widgets::full_row(ui, theme::ROW);
    widgets::paint_line(ui, heading, tr(title), theme::strong(), theme::ACCENT);
    for (label, keys) in lines.filter(|(_, keys)| !keys.is_empty()) {
        let rect = widgets::full_row(ui, 19.0);
        let keys = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, keys, theme::body(), theme::TEXT_WEAK);
        widgets::paint_line(
            ui,
            rect.with_max_x(keys.left() - 4.0),
            crate::language::tr_command(label).trim_end_matches('…'),
            theme::body(),
            theme::TEXT,
        );
    }
    ui.add_space(theme::GAP);
}

impl Dialog for Shortcuts {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        let mut closed = false;
        let dismissed = window(ctx, "Keyboard shortcuts", 980.0, Place::Middle, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(32.0, 0.0);
            let height = (ctx.content_rect().height() - 160.0).max(40.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                ui.columns(3, |columns| {
                    for ((title, menu), column) in menus::BAR.into_iter().zip([0, 0, 1, 1, 1, 1, 2]) {
                        let commands = menu.iter().copied().flatten();
                        list(
                            &mut columns[column],
                            title,
                            commands.map(|command| (command.label(), command.shortcut_text(ctx))),
                        );
                    }
                    list(
                        &mut columns[2],
                        "Pointer and keys",
                        POINTER.into_iter().map(|(label, how)| (label, tr(how).to_owned())),
                    );
                });
            });
            closed = buttons(ui, &["Close"]).is_some();
        });
        Outcome::new(closed || dismissed, None)
    }
}
