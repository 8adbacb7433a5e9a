//! What each emitter costs, and what is wrong with it.

use egui::{Align2, Color32, Frame, Label, Margin, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_effect::model::Item;
use motefx_effect::{Problem, Severity};

use crate::document::Document;
use crate::language::tr;
use crate::outline::Outline;
use crate::preview::{EmitterCost, Stats};
use crate::{icons, theme, widgets};

const LINE_HEIGHT: f32 = 20.0;
/// Each column's heading, width and meaning.
const COLUMNS: [(&str, f32, &str); 4] = [
    ("Live", 44.0, "Particles alive now"),
    ("Pool", 38.0, "The share of its pool that is in use"),
    ("ms", 36.0, "Milliseconds of simulation in a frame"),
    ("Draws", 40.0, "Draw calls"),
];

pub struct Warning {
    pub item: Option<u32>,
    pub cause: String,
    /// The cause, after the name of the item or the place.
    pub text: String,
    pub is_error: bool,
}

impl Warning {
    pub fn color(&self) -> Color32 {
        if self.is_error { theme::ERROR } else { theme::WARNING }
    }

    pub fn icon(&self) -> &'static str {
        if self.is_error { icons::ERROR } else { icons::WARNING }
    }
}

pub fn warnings(document: &Document, problems: &[Problem], stats: &Stats) -> Vec<Warning> {
    let effect = &document.effect;
    let found = problems.iter().filter(|_| !effect.emitters.is_empty()).map(|problem| {
        let (item, cause) = (effect.item_at(&problem.path), problem.message.clone());
        let text = item.map_or_else(|| problem.to_string(), |item| format!("{}: {cause}", item.name()));
        Warning { item: item.map(Item::id), cause, text, is_error: problem.severity == Severity::Error }
    });
    let full = stats.emitters.iter().filter(|cost| cost.dropped > 0).filter_map(|cost| {
        let (item, dropped) = (effect.item(cost.item())?, widgets::grouped(cost.dropped as usize));
        let cause =
            tr!("the pool is full, and {dropped} particles were left out; raise Budget under Emission", dropped);
        Some(Warning { item: Some(item.id()), text: format!("{}: {cause}", item.name()), cause, is_error: false })
    });
    found.chain(full).collect()
}

/// A click on a warning selects its item.
pub fn warning_list(ui: &mut Ui, warnings: &[Warning], document: &mut Document) {
    for warning in warnings {
        Frame::NONE.inner_margin(Margin::symmetric(theme::PADDING as i8, 2)).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.colored_label(warning.color(), warning.icon());
                if ui.add(Label::new(&warning.text).wrap().sense(Sense::CLICK)).clicked() {
                    document.selection.select(warning.item);
                }
            });
        });
    }
}

/// Splits a line into the room for a name and a cell for each column.
fn cells(ui: &mut Ui) -> (Rect, [Rect; 4]) {
    let line = widgets::full_row(ui, LINE_HEIGHT).shrink2(vec2(theme::PADDING, 0.0));
    let mut left = line.right() - COLUMNS.iter().map(|column| column.1).sum::<f32>();
    let name = line.with_max_x(left);
    let cells = COLUMNS.map(|(_, width, _)| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left, line.y_range())
    });
    (name, cells)
}

/// For each row, the sum of all that is in it.
fn totals(outline: &Outline, stats: &Stats) -> Vec<EmitterCost> {
    let mut totals = vec![EmitterCost::default(); outline.rows.len()];
    for cost in &stats.emitters {
        cost.lineage.iter().filter_map(|&id| outline.index(id)).for_each(|index| totals[index].add(cost));
    }
    totals
}

/// A line for each row that the tree shows.
pub fn table(ui: &mut Ui, document: &Document, outline: &Outline, stats: &Stats) {
    for (cell, (heading, _, meaning)) in cells(ui).1.into_iter().zip(COLUMNS) {
        ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, tr(heading), theme::small(), theme::TEXT_WEAK);
        ui.interact(cell, ui.scope_id().with(heading), Sense::hover()).on_hover_text(tr(meaning));
    }
    let totals = totals(outline, stats);
    for index in outline.visible(&document.effect, &document.rows) {
        let (row, cost) = (&outline.rows[index], &totals[index]);
        if !row.enabled {
            continue;
        }
        let (name, [live, pool, time, draws]) = cells(ui);
        if !ui.is_rect_visible(name) {
            continue;
        }
        widgets::paint_line(
            ui,
            name.with_min_x(name.left() + 8.0 * row.depth as f32),
            &row.name,
            theme::small(),
            theme::TEXT,
        );
        let figures = [
            (live, compact(cost.live)),
            (time, if stats.on_gpu { "GPU".to_owned() } else { format!("{:.2}", cost.milliseconds) }),
            (draws, cost.draw_calls.to_string()),
        ];
        for (cell, figure) in figures {
            ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, figure, theme::small(), theme::TEXT);
        }
        let track = Rect::from_min_max(
            pos2(pool.left() + 10.0, pool.center().y - 2.0),
            pos2(pool.right(), pool.center().y + 2.0),
        );
        let share = (cost.live as f32 / cost.capacity.max(1) as f32).min(1.0);
        let color = if cost.dropped > 0 { theme::ERROR } else { theme::emitter_color(row.id) };
        ui.painter().rect_filled(track, 2, theme::HOVER);
        ui.painter().rect_filled(track.with_max_x(track.left() + share * track.width()), 2, color);
        let text = tr!(
            "{name}: {live} alive in a pool of {capacity}",
            name = row.name,
            live = widgets::grouped(cost.live),
            capacity = widgets::grouped(cost.capacity)
        );
        let line = ui.interact(name.union(draws), ui.scope_id().with(("cost", row.id)), Sense::hover());
        line.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
        line.on_hover_text(text);
    }
}

fn compact(count: usize) -> String {
    match count {
        0..10_000 => widgets::grouped(count),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}
