//! Questions and messages.

use std::path::PathBuf;

use egui::{Context, Key, ScrollArea, TextEdit};

use super::{Dialog, Place, buttons, window};
use crate::chooser::{Request, Then};
use crate::{Editor, theme};

type Action = Box<dyn FnOnce(&mut Editor, usize)>;

/// Some text and some buttons. Enter presses the first, and Escape the last, which does nothing.
pub struct Prompt {
    title: String,
    text: String,
    choices: Vec<&'static str>,
    cancel: &'static str,
    action: Option<Action>,
    /// The key that opened it must not answer it.
    has_been_shown: bool,
}

impl Prompt {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        let (title, text) = (title.into(), text.into());
        Self { title, text, choices: Vec::new(), cancel: "Close", action: None, has_been_shown: false }
    }

    pub fn button(self, label: &'static str, action: impl FnOnce(&mut Editor) + 'static) -> Self {
        self.choice([label], |editor, _| action(editor))
    }

    /// Several buttons. `action` is given the index of the one that was pressed.
    pub fn choice<const N: usize>(
        self,
        labels: [&'static str; N],
        action: impl FnOnce(&mut Editor, usize) + 'static,
    ) -> Self {
        Self { choices: labels.to_vec(), action: Some(Box::new(action)), ..self }
    }

    pub fn cancel(self, label: &'static str) -> Self {
        Self { cancel: label, ..self }
    }
}

impl Dialog for Prompt {
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        let labels: Vec<&str> = self.choices.iter().copied().chain([self.cancel]).collect();
        let mut pressed = None;
        let dismissed = window(ctx, &self.title, 420.0, Place::Middle, |ui| {
            let text = egui::Label::new(&self.text).wrap().selectable(true);
            ScrollArea::vertical().max_height(ctx.content_rect().height() * 0.5).show(ui, |ui| ui.add(text));
            pressed = buttons(ui, &labels);
        });
        if std::mem::replace(&mut self.has_been_shown, true) && ctx.input(|input| input.key_pressed(Key::Enter)) {
            pressed = pressed.or(Some(0));
        }
        if let Some(choice) = pressed.filter(|&choice| choice < self.choices.len())
            && let Some(action) = self.action.take()
        {
            action(editor, choice);
        }
        pressed.is_none() && !dismissed
    }

    fn is_question(&self) -> bool {
        !self.choices.is_empty()
    }
}

/// Stands in for the file dialog where the system has none, so that work can still be saved.
pub struct PathPrompt {
    request: Request,
    path: String,
    then: Option<Then>,
}

impl PathPrompt {
    pub fn new(request: Request, then: Then) -> Self {
        let folder = request.folder.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let path = folder.join(request.save_as.as_deref().unwrap_or("")).to_string_lossy().into_owned();
        Self { request, path, then: Some(then) }
    }
}

impl Dialog for PathPrompt {
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        let mut pressed = None;
        window(ctx, self.request.title, 460.0, Place::Middle, |ui| {
            ui.label("No file dialog could be shown. On Linux, install zenity or xdg-desktop-portal. Until then, type the path.");
            ui.add_space(theme::GAP);
            let field =
                ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).accessible_name("Path");
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            pressed = buttons(ui, &["OK", "Cancel"]).or(entered.then_some(0));
            if pressed.is_none() && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        });
        if let Some(then) = self.then.take_if(|_| pressed == Some(0)) {
            editor.accept_file(&self.request, PathBuf::from(self.path.trim()), false, then);
        }
        pressed.is_none() && !ctx.input(|input| input.key_pressed(Key::Escape))
    }
}
