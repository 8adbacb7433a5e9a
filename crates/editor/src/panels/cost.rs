//! What each emitter costs, and what is wrong with it.

use egui::{Align2, Color32, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_bake::budget::{Budget, Cost, Measure};
use motefx_effect::model::Item;
use motefx_effect::{Problem, Severity};

use super::budget::{bar, compact, share_color};
use crate::document::Document;
use crate::language::tr;
use crate::outline::{Outline, Row};
use crate::preview::{Counted, EmitterCost, Preview, Stats};
use crate::{icons, theme, widgets};

const LINE_HEIGHT: f32 = 20.0;
/// Each column's heading, width and meaning.
const COLUMNS: [(&str, f32, &str); 4] = [
    ("Live", 38.0, "Particles alive now. The bar is the share of its pool that is in use."),
    (
        "Pixels",
        42.0,
        "Pixels shaded on the budget's screen, through the saved camera. The bar is their share of the budget.",
    ),
    ("Est. ms", 44.0, "Milliseconds of a frame on the budget's device, estimated from its counts"),
    ("Sim", 32.0, "Milliseconds of simulation in a frame, measured on this computer"),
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
    const INDENT: f32 = theme::PADDING + 20.0;
    for (index, warning) in warnings.iter().enumerate() {
        let width = ui.available_width() - INDENT - theme::PADDING;
        let text = ui.painter().layout(warning.text.clone(), theme::body(), Color32::PLACEHOLDER, width);
        let rect = widgets::full_row(ui, text.size().y + 6.0);
        if !ui.is_rect_visible(rect) {
            continue;
        }
        let row = ui.interact(rect, ui.scope_id().with(("warning", index)), Sense::CLICK);
        row.widget_info(|| WidgetInfo::labeled(Role::Label, true, &warning.text));
        let place = |x: f32| rect.left_top() + vec2(x, 2.0);
        ui.painter().text(place(theme::PADDING), Align2::LEFT_TOP, warning.icon(), theme::body(), warning.color());
        ui.painter().galley(place(INDENT), text, if row.hovered() { theme::TEXT_STRONG } else { theme::TEXT });
        if row.clicked() {
            document.selection.select(warning.item);
        }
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

/// For each row, the sum of all that is in it: as the preview plays it, and as the budget counts it.
fn totals(outline: &Outline, preview: &Preview, counted: Option<&Counted>) -> Vec<(EmitterCost, Cost)> {
    let mut totals = vec![(EmitterCost::default(), Cost::default()); outline.rows.len()];
    for cost in &preview.stats.emitters {
        cost.lineage.iter().filter_map(|&id| outline.index(id)).for_each(|index| totals[index].0.add(cost));
    }
    if let Some(Counted { costs, lineages }) = counted {
        for (lineage, &cost) in lineages.iter().zip(&costs.at(preview.playback.time()).emitters) {
            lineage.iter().filter_map(|&id| outline.index(id)).for_each(|index| totals[index].1 += cost);
        }
    }
    totals
}

/// The height of a [`table`] of so many rows, when it need not scroll.
pub fn table_height(rows: usize) -> f32 {
    LINE_HEIGHT * (1 + rows) as f32
}

/// A line for each of these rows. The lines scroll under their headings, and a click on one selects its item.
pub fn table(ui: &mut Ui, document: &mut Document, outline: &Outline, rows: &[usize], preview: &Preview) {
    for (cell, (heading, _, meaning)) in cells(ui).1.into_iter().zip(COLUMNS) {
        ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, tr(heading), theme::small(), theme::TEXT_WEAK);
        ui.interact(cell, ui.scope_id().with(heading), Sense::hover()).on_hover_text(tr(meaning));
    }
    let counted = preview.budget.counted.as_ref().and_then(|counted| counted.as_ref().ok());
    let totals = totals(outline, preview, counted);
    let area = ScrollArea::vertical().id_salt("cost").auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(ui, LINE_HEIGHT, rows.len(), |ui, shown| {
        for &index in &rows[shown] {
            let budget = counted.map(|counted| &counted.costs.budget);
            if line(ui, &outline.rows[index], &totals[index], budget, preview.stats.on_gpu).clicked() {
                document.selection.select(Some(outline.rows[index].id));
            }
        }
    });
}

fn line(
    ui: &mut Ui,
    row: &Row,
    (cost, counted): &(EmitterCost, Cost),
    budget: Option<&Budget>,
    on_gpu: bool,
) -> Response {
    let (name, [live, pixels, estimate, time]) = cells(ui);
    let response = ui.interact(name.union(time), ui.scope_id().with(("cost", row.id)), Sense::CLICK);
    let color = if response.hovered() { theme::TEXT_STRONG } else { theme::TEXT };
    widgets::paint_line(ui, name.with_min_x(name.left() + 8.0 * row.depth as f32), &row.name, theme::small(), color);
    let write = |cell: Rect, figure: String| {
        ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, figure, theme::small(), color);
    };
    let under = |cell: Rect| Rect::from_min_max(pos2(cell.right() - 30.0, cell.bottom() - 2.0), cell.right_bottom());

    write(live, compact(cost.live as u64));
    let pool_color = if cost.dropped > 0 { theme::ERROR } else { theme::emitter_color(row.id) };
    bar(ui, under(live), cost.live as f64 / cost.capacity.max(1) as f64, pool_color);
    write(time, if on_gpu { "GPU".to_owned() } else { format!("{:.2}", cost.milliseconds) });
    if let Some(budget) = budget {
        let share = budget.share(*counted, Measure::Pixels);
        write(pixels, compact(counted[Measure::Pixels]));
        bar(ui, under(pixels), share, share_color(share));
        write(estimate, format!("{:.2}", budget.device.milliseconds(*counted)));
    }
    let text = || in_words(&row.name, cost, budget.and(Some(counted)));
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text()));
    if response.hovered() { response.on_hover_text(text()) } else { response }
}

fn in_words(name: &str, cost: &EmitterCost, counted: Option<&Cost>) -> String {
    let [live, pool, draws] = [cost.live, cost.capacity, cost.draw_calls].map(widgets::grouped);
    let text = tr!("{name}: {live} alive in a pool of {pool}. Draw calls: {draws}.", name, live, pool, draws);
    let Some(counted) = counted else { return text };
    let [pixels, triangles] = [Measure::Pixels, Measure::Triangles].map(|own| widgets::grouped(counted[own] as usize));
    format!("{text}\n{}", tr!("{pixels} shaded pixels and {triangles} triangles.", pixels, triangles))
}
