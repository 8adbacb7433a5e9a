//! The editor's colours, metrics and fonts. No other file names a colour.

use std::sync::Arc;

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style,
    SurrenderFocusOn, TextStyle, Theme, vec2,
};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The viewport, wells and plots.
pub const GROUND: Color32 = rgb(0x0d0e11);
pub const PANEL: Color32 = rgb(0x16181c);
/// Headers and popups.
pub const RAISED: Color32 = rgb(0x1e2026);
/// Inputs.
pub const FIELD: Color32 = rgb(0x272a31);
pub const HOVER: Color32 = rgb(0x31353e);
pub const PRESSED: Color32 = rgb(0x3d424d);
pub const LINE: Color32 = rgb(0x282b32);
pub const LINE_STRONG: Color32 = rgb(0x434854);

pub const TEXT_STRONG: Color32 = rgb(0xf4f5f7);
pub const TEXT: Color32 = rgb(0xc5c9d1);
pub const TEXT_WEAK: Color32 = rgb(0x878d9a);

/// Focus, the playhead, and whatever is switched on.
pub const ACCENT: Color32 = rgb(0x5c9dff);
/// The fill of a button that confirms.
pub const PRIMARY: Color32 = rgb(0x2c6bdb);
pub const ON_ACCENT: Color32 = Color32::WHITE;
/// The fill of a selected row.
pub const SELECTION: Color32 = rgb(0x203a66);
/// Keyframes.
pub const KEY: Color32 = rgb(0xf5b942);
/// Fields that a named parameter drives.
pub const BOUND: Color32 = rgb(0xb794f6);
/// What a variant changes in its base.
pub const OVERRIDE: Color32 = rgb(0x6fd0ff);
/// Cues on the timeline.
pub const CUE: Color32 = rgb(0x4fd1c5);
pub const WARNING: Color32 = rgb(0xf2b04d);
pub const ERROR: Color32 = rgb(0xff7070);
pub const GOOD: Color32 = rgb(0x62d196);
/// A plate behind controls that lie over the viewport.
pub const OVERLAY: Color32 = Color32::from_rgba_premultiplied(20, 22, 26, 225);
/// What dims the window behind a dialog.
pub const BACKDROP: Color32 = Color32::from_black_alpha(150);
pub const AXES: [Color32; 3] = [rgb(0xf0676b), rgb(0x7fcf63), rgb(0x5c9dff)];
/// What the renderer's overdraw view shows for 1, 2, 4 and more layers.
pub const HEAT: [Color32; 7] =
    [rgb(0x1a2480), rgb(0x1a73d9), rgb(0x1abf8c), rgb(0xe6d926), rgb(0xff801a), rgb(0xe61a1a), rgb(0xffffff)];
/// The two squares that show through transparency.
pub const CHEQUERS: [Color32; 2] = [rgb(0x2a2c31), rgb(0x484b53)];

pub const ROW: f32 = 24.0;
/// The height of a field or a small button.
pub const CONTROL: f32 = 20.0;
/// The height of a title bar or a toolbar.
pub const HEADER: f32 = 28.0;
pub const GAP: f32 = 8.0;
pub const PADDING: f32 = 12.0;
pub const ICON: f32 = 14.0;
pub const RADIUS: u8 = 4;
pub const POPUP_RADIUS: u8 = 6;

const STRONG: &str = "Inter SemiBold";
const FILLED: &str = "Phosphor Fill";

/// The colour that stands for an emitter in every panel.
pub fn emitter_color(id: u32) -> Color32 {
    const PALETTE: [u32; 8] = [0xf08c5a, 0x5cb8e6, 0x8fcf6b, 0xd98ae0, 0xe6c65c, 0x5cd1bd, 0xf07d9b, 0x9a9cf5];
    rgb(PALETTE[id.wrapping_sub(1) as usize % PALETTE.len()])
}

pub fn body() -> FontId {
    FontId::proportional(12.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong() -> FontId {
    FontId::new(12.0, FontFamily::Name(STRONG.into()))
}

pub fn heading() -> FontId {
    FontId { size: 16.0, ..strong() }
}

pub fn icon_font() -> FontId {
    FontId::proportional(ICON)
}

/// Draws the same icons solid.
pub fn filled_icon_font() -> FontId {
    FontId::new(ICON, FontFamily::Name(FILLED.into()))
}

/// Sets the fonts and the style. The fonts are ready from the next frame.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, apply);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A field must take its typed text before the click that leaves it changes the selection.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let files: [(&str, &[u8]); 4] = [
        ("Inter", include_bytes!("../assets/fonts/Inter-Medium.otf")),
        (STRONG, include_bytes!("../assets/fonts/Inter-SemiBold.otf")),
        ("Phosphor", include_bytes!("../assets/fonts/Phosphor.ttf")),
        (FILLED, include_bytes!("../assets/fonts/Phosphor-Fill.ttf")),
    ];
    for (name, bytes) in files {
        let mut font = FontData::from_static(bytes);
        // Brings the icons' middles down to that of the text.
        font.tweak.y_offset_factor = if name.starts_with("Phosphor") { 0.07 } else { 0.0 };
        fonts.font_data.insert(name.to_owned(), Arc::new(font));
    }
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, first) in [
        (FontFamily::Proportional, ["Inter", "Phosphor"]),
        (strong().family, [STRONG, "Phosphor"]),
        (filled_icon_font().family, ["Inter", FILLED]),
    ] {
        fonts.families.insert(family, first.map(String::from).into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn apply(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, heading()),
        (TextStyle::Monospace, FontId::monospace(11.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    style.animation_time = 0.08;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, 4.0);
    spacing.button_padding = vec2(GAP, 2.0);
    spacing.interact_size = vec2(CONTROL, CONTROL);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(6);
    spacing.icon_spacing = 6.0;
    spacing.tooltip_width = 300.0;
    spacing.combo_height = 400.0;
    spacing.scroll = ScrollStyle {
        bar_width: 6.0,
        floating_width: 4.0,
        dormant_handle_opacity: 0.2,
        active_handle_opacity: 0.3,
        active_background_opacity: 0.0,
        ..ScrollStyle::floating()
    };

    let visuals = &mut style.visuals;
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: CornerRadius::same(RADIUS),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = WidgetVisuals { bg_stroke: Stroke::new(1.0, LINE), ..widget(PANEL, TEXT) };
    visuals.widgets.inactive = widget(FIELD, TEXT);
    visuals.widgets.hovered = widget(HOVER, TEXT_STRONG);
    visuals.widgets.active = widget(PRESSED, TEXT_STRONG);
    visuals.widgets.open = widget(HOVER, TEXT_STRONG);
    visuals.selection.bg_fill = SELECTION;
    visuals.selection.stroke = Stroke::new(1.0, rgb(0xa9caff));
    visuals.text_cursor.stroke = Stroke::new(1.5, ACCENT);
    // A blinking cursor would repaint an editor that nobody is touching.
    visuals.text_cursor.blink = false;
    visuals.weak_text_color = Some(TEXT_WEAK);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.panel_fill = PANEL;
    visuals.faint_bg_color = RAISED;
    visuals.extreme_bg_color = GROUND;
    visuals.text_edit_bg_color = Some(FIELD);
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.window_corner_radius = CornerRadius::same(POPUP_RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(POPUP_RADIUS);
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(120) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
}
