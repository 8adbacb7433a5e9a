//! Words on the screen.

use egui::text::{CCursorRange, LayoutJob, TextWrapping};
use egui::{Color32, FontId, Id, Rect, Response, RichText, TextEdit, Ui, pos2};

use crate::language::tr;
use crate::{icons, theme};

/// A key or tag of the file as a label: `color_over_life` is "Colour over life".
pub fn sentence_case(name: &str) -> String {
    let mut words = name.replace('_', " ");
    for (key, word) in [("color", "colour"), ("srgb", "sRGB"), ("2d", "2D"), ("uv", "UV"), ("sub e", "sub-e")] {
        // Looking is far quicker than replacing, and every row's label comes through here in every frame.
        if words.contains(key) {
            words = words.replace(key, word);
        }
    }
    if words == "sRGB" {
        return words;
    }
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The same with ASCII in place of the full-width digits, letters and signs that an input method types.
pub fn half_width(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from_u32(letter as u32 - '！' as u32 + '!' as u32).unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(narrow).collect()
}

/// Whether every word of `query` is in `text`, in any case or width, either kana, and either spelling of "colour".
pub fn matches_search(query: &str, text: &str) -> bool {
    let katakana = |letter: char| match letter {
        'ぁ'..='ゖ' => char::from_u32(letter as u32 - 'ぁ' as u32 + 'ァ' as u32).unwrap_or(letter),
        _ => letter,
    };
    let plain = |text: &str| -> String {
        let text = text.to_lowercase().replace("colour", "color");
        if text.is_ascii() { text } else { half_width(&text).chars().map(katakana).collect() }
    };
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
    let edit = TextEdit::singleline(query).id_salt(hint).prefix(icon).hint_text(tr(hint).to_owned());
    let mut field =
        ui.add(edit.align(egui::Align2::LEFT_CENTER).desired_width(ui.available_width())).accessible_name(tr(hint));
    let mut end = super::line_in(ui, field.id.with("clear"), field.rect.shrink(2.0), true);
    if !query.is_empty() && super::icon_button(&mut end, icons::CLOSE, "Clear the search").clicked() {
        query.clear();
        field.mark_changed();
    }
    field
}

/// Text that changes when Enter is pressed or the field is left, and not at all if Escape is.
pub fn text_field(ui: &mut Ui, text: &mut String, label: &str, width: f32) -> Response {
    let id = ui.next_auto_id().with("text");
    let typed = take_typing(ui, id);
    // Selected before the field reads this frame's keys, so that the first of them replaces the text.
    if typed.is_none() && ui.memory(|memory| memory.has_focus(id)) {
        select_all(ui, id, text);
    }
    let mut shown = typed.unwrap_or_else(|| text.clone());
    let edit = TextEdit::singleline(&mut shown).id(id).text_color(theme::TEXT_STRONG).align(egui::Align2::LEFT_CENTER);
    let edit = edit.char_limit(motefx_effect::limits::TEXT_BYTES / 4).margin(egui::Margin::symmetric(6, 2));
    let mut response = ui.add(edit.desired_width(width)).accessible_name(tr(label));
    response.flags.remove(egui::response::Flags::CHANGED);
    if ui.memory(|memory| memory.has_focus(id)) {
        if response.gained_focus() && shown == *text {
            select_all(ui, id, text);
        }
        keep_typing(ui, id, shown);
    } else if shown != *text && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        *text = shown;
        response.mark_changed();
    }
    response
}

/// What is being typed in a field, and the pass in which the field was last on screen.
#[derive(Clone, Default)]
struct Typing(String, u64);

pub(super) fn keep_typing(ui: &Ui, id: Id, text: String) {
    let typing = Typing(text, ui.ctx().cumulative_pass_nr());
    ui.data_mut(|data| data.insert_temp(id, typing));
}

/// What was being typed in a field, unless the field has been off screen since.
pub(super) fn take_typing(ui: &Ui, id: Id) -> Option<String> {
    let Typing(text, pass) = ui.data_mut(|data| data.remove_temp(id))?;
    (pass + 2 >= ui.ctx().cumulative_pass_nr()).then_some(text)
}

pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ui.ctx(), id);
}
