//! Picks a colour from anywhere in the window.

use std::sync::{Arc, OnceLock};

use egui::{
    Align2, Area, ColorImage, Context, CursorIcon, Id, Key, Modifiers, Order, Pos2, Rect, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use motefx_effect::Color;

use crate::language::tr;
use crate::{icons, theme};

/// How many pixels the magnifier shows on each side of the middle one, and how large.
const REACH: i32 = 5;
const ZOOM: f32 = 9.0;

#[derive(Clone, Default)]
struct Picking {
    /// The picker that it is for, and the pass in which that was last drawn.
    owner: Option<(Id, u64)>,
    screenshot: Arc<OnceLock<Arc<ColorImage>>>,
    /// The window as it was when picking began, so that a playing effect holds still.
    picture: Option<(Arc<ColorImage>, egui::TextureHandle)>,
}

fn key() -> Id {
    Id::unique("eyedropper")
}

/// Whether the next click picks a colour, and so is meant for nothing else.
pub fn is_picking_color(ctx: &Context) -> bool {
    let owner = ctx.data(|data| data.get_temp::<Picking>(key())).and_then(|picking| picking.owner);
    owner.is_some_and(|(_, pass)| pass + 2 >= ctx.cumulative_pass_nr())
}

/// The button that starts picking. Returns the colour once one is clicked.
pub(super) fn eyedropper(ui: &mut Ui, id: Id) -> Option<Color> {
    let ctx = ui.ctx().clone();
    let is_own = |picking: &Picking| picking.owner.is_some_and(|(owner, _)| owner == id);
    let mut picking =
        is_picking_color(&ctx).then(|| ctx.data(|data| data.get_temp::<Picking>(key()))).flatten().filter(is_own);
    if super::icon_toggle(ui, icons::EYEDROPPER, "Pick a colour from the window", picking.is_some()).clicked() {
        let slot = picking.insert(Picking::default()).screenshot.clone();
        ctx.request_screenshot(move |image| _ = slot.set(image));
    }
    let mut picking = picking?;
    picking.owner = Some((id, ctx.cumulative_pass_nr()));
    if let Some(image) = picking.screenshot.get().filter(|_| picking.picture.is_none()).cloned() {
        picking.picture = Some((image.clone(), ctx.load_texture("eyedropper", image, egui::TextureOptions::NEAREST)));
    }
    let (mut picked, mut is_over) = (None, ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)));
    let window = ctx.viewport_rect();
    Area::new(key()).order(Order::Tooltip).fixed_pos(window.min).constrain(false).fade_in(false).show(&ctx, |ui| {
        let cover = ui.allocate_response(window.size(), Sense::CLICK).on_hover_cursor(CursorIcon::Crosshair);
        cover.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Click a colour")));
        is_over |= cover.clicked() || cover.secondary_clicked();
        let Some((picture, texture)) = &picking.picture else { return ctx.request_repaint() };
        egui::Image::new(texture).paint_at(ui, window);
        let under = ctx.pointer_interact_pos().map(|pointer| magnifier(ui, picture, pointer, window));
        picked = under.filter(|_| cover.clicked());
    });
    ctx.data_mut(|data| if is_over { data.remove::<Picking>(key()) } else { _ = data.insert_temp(key(), picking) });
    picked
}

/// Shows the pixels round the pointer, and returns the one under it.
fn magnifier(ui: &Ui, picture: &ColorImage, pointer: Pos2, window: Rect) -> Color {
    let [width, height] = picture.resolution().map(|side| side as i32);
    let middle = (pointer - window.min) / window.size() * vec2(width as f32, height as f32);
    let pixel = |right: i32, down: i32| {
        let [x, y] = [(middle.x as i32 + right).min(width - 1).max(0), (middle.y as i32 + down).min(height - 1).max(0)];
        picture.pixels().get((y * width + x) as usize).copied().unwrap_or_default().to_opaque()
    };
    let size = Vec2::splat(ZOOM * (2 * REACH + 1) as f32);
    let corner = (pointer + vec2(20.0, 20.0)).min(window.max - size - vec2(8.0, 8.0 + theme::ROW));
    let (glass, painter, mut mesh) = (Rect::from_min_size(corner, size), ui.painter(), egui::Mesh::default());
    let plate = glass.expand(4.0).with_max_y(glass.bottom() + theme::ROW);
    painter.rect(plate, theme::POPUP_RADIUS, theme::RAISED, Stroke::new(1.0, theme::LINE_STRONG), StrokeKind::Inside);
    let cell = |right: i32, down: i32| {
        Rect::from_center_size(glass.center() + ZOOM * vec2(right as f32, down as f32), Vec2::splat(ZOOM))
    };
    for (right, down) in (-REACH..=REACH).flat_map(|down| (-REACH..=REACH).map(move |right| (right, down))) {
        mesh.add_colored_rect(cell(right, down), pixel(right, down));
    }
    painter.add(mesh);
    painter.rect_stroke(cell(0, 0), 0, Stroke::new(1.0, theme::TEXT_STRONG), StrokeKind::Outside);
    let color = Color(pixel(0, 0).to_array());
    painter.text(
        glass.center_bottom() + vec2(0.0, theme::ROW / 2.0),
        Align2::CENTER_CENTER,
        color,
        theme::body(),
        theme::TEXT_STRONG,
    );
    color
}
