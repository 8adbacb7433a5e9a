//! Questions and messages.

use egui::{Context, Key, ScrollArea};

use super::frame::{Place, buttons, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::language::tr;
use crate::workspace::Question;

/// Some text and some buttons. Enter presses the first, and Escape the last, which does nothing.
pub struct Prompt {
    title: String,
    text: String,
    labels: Vec<&'static str>,
    /// The key that opened it must not answer it.
    has_been_shown: bool,
}

impl Prompt {
    pub fn new(title: impl Into<String>, text: impl Into<String>, labels: &[&'static str]) -> Self {
        Self { title: title.into(), text: text.into(), labels: labels.to_vec(), has_been_shown: false }
    }

    /// Returns the index of the button that was pressed.
    pub fn show(&mut self, ctx: &Context) -> Option<usize> {
        let mut pressed = None;
        let dismissed = window(ctx, &self.title, 420.0, Place::Middle, |ui| {
            let text = egui::Label::new(tr(&self.text)).wrap().selectable(true);
            ScrollArea::vertical().max_height(ctx.content_rect().height() * 0.5).show(ui, |ui| ui.add(text));
            pressed = buttons(ui, &self.labels);
        });
        let entered = std::mem::replace(&mut self.has_been_shown, true) && ctx.input(|it| it.key_pressed(Key::Enter));
        pressed.or(entered.then_some(0)).or(dismissed.then_some(self.labels.len() - 1))
    }
}

/// Puts one of the workspace's questions to the user.
pub struct QuestionDialog {
    prompt: Prompt,
    question: Question,
}

impl From<Question> for QuestionDialog {
    fn from(question: Question) -> Self {
        let labels: Vec<_> = question.answers.iter().map(|(label, _)| *label).chain([question.cancel]).collect();
        Self { prompt: Prompt::new(&question.title, &question.text, &labels), question }
    }
}

impl Dialog for QuestionDialog {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        let Some(pressed) = self.prompt.show(ctx) else { return Outcome::Open(None) };
        Outcome::Closed(self.question.answers.drain(..).nth(pressed).map(|(_, then)| Action::Answer(then)))
    }

    fn is_question(&self) -> bool {
        !self.question.answers.is_empty()
    }
}

/// Covers the window while the system's file dialog is open, since not every system keeps that on top. Returns whether
/// the user gave up waiting.
pub fn wait_for_file_dialog(ctx: &Context, title: &str) -> bool {
    let mut gave_up = false;
    window(ctx, title, 320.0, Place::Middle, |ui| {
        ui.label(tr("Choose a file in the file dialog. It may be behind this window."));
        gave_up = buttons(ui, &["Stop waiting"]).is_some();
    });
    gave_up
}
