//! Words on the screen.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Rect, Response, RichText, TextEdit, Ui, pos2};

use crate::editor::{icons, theme};

/// A key or tag of the file as a label: `color_over_life` is "Colour over life".
pub fn sentence_case(name: &str) -> String {
    let words = name.replace('_', " ").replace("color", "colour").replace("2d", "2D").replace("sub e", "sub-e");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether every word of `query` is in `text`, in any case and either spelling of "colour".
pub fn matches_search(query: &str, text: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace("colour", "color");
    let text = plain(text);
    plain(query).split_whitespace().all(|word| text.contains(word))
}

/// A count with its thousands set apart.
pub fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Paints one line at the left of `rect`, cut short if it does not fit. Returns its width.
pub fn paint_line(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(pos2(rect.left(), rect.center().y - size.y / 2.0), galley, color);
    size.x
}

/// A box to type a search in, as wide as there is room. `hint` also names it.
pub fn search_field(ui: &mut Ui, query: &mut String, hint: &str) -> Response {
    let icon = RichText::new(icons::SEARCH).color(theme::TEXT_WEAK);
    let edit = TextEdit::singleline(query).id_salt(hint).prefix(icon).hint_text(hint.to_owned());
    ui.add(edit.align(egui::Align2::LEFT_CENTER).desired_width(ui.available_width())).accessible_name(hint)
}
