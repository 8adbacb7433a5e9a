//! The window's title and size.

use egui::{Context, ViewportCommand};

use crate::document::Document;
use crate::settings::Settings;

/// The room that a title bar and a task bar take from the screen.
const DESKTOP_BARS: f32 = 80.0;

pub struct WindowState {
    title: String,
    /// Whether the size is the default, and has yet to be compared with the screen's.
    size_is_default: bool,
}

impl WindowState {
    pub fn new(settings: &Settings) -> Self {
        Self { title: String::new(), size_is_default: settings.window == Settings::default().window }
    }

    /// Names the window after `document`, and records its size in `settings`.
    pub fn update(&mut self, ctx: &Context, document: &Document, settings: &mut Settings) {
        let title = format!("{}{} - MoteFX", document.title(), if document.was_modified() { "*" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.replace(char::is_control, " ")));
            self.title = title;
        }
        if self.size_is_default
            && let Some(screen) = ctx.input(|input| input.viewport().monitor_size)
        {
            self.size_is_default = false;
            if (screen - ctx.viewport_rect().size()).min_elem() < DESKTOP_BARS {
                ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
        }
        settings.maximised = ctx.input(|input| input.viewport().maximized.unwrap_or(false));
        if !settings.maximised {
            settings.window = (ctx.viewport_rect().size() * ctx.zoom_factor()).into();
        }
    }
}
