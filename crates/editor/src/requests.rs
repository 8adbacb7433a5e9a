//! What panels and dialogs ask of the editor. It is carried out once they are all drawn.

use egui::{Pos2, Response, vec2};

use crate::commands::Command;

/// How a notice looks, and whether it goes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// With the corner at which any list that it opens is to appear.
    Command(Command, Option<Pos2>),
    Notice(Level, String),
    /// Removes the notice with this text.
    Withdraw(String),
}

/// The requests of one frame, in the order that they were made.
#[derive(Debug, Default)]
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn command(&mut self, command: Command) {
        self.0.push(Request::Command(command, None));
    }

    /// Asks for a command that opens a list, and has the list open under `button`.
    pub fn command_from(&mut self, button: &Response, command: Command) {
        self.command_at(command, button.rect.left_bottom() + vec2(0.0, 4.0));
    }

    /// Asks for a command that opens a list, and has the list open at `corner`.
    pub fn command_at(&mut self, command: Command, corner: Pos2) {
        self.0.push(Request::Command(command, Some(corner)));
    }

    pub fn asks_for(&self, command: Command) -> bool {
        self.0.iter().any(|request| matches!(request, Request::Command(own, _) if *own == command))
    }

    /// Confirms something, and goes by itself.
    pub fn info(&mut self, text: impl Into<String>) {
        self.0.push(Request::Notice(Level::Info, text.into()));
    }

    /// Says why nothing was done, and goes by itself.
    pub fn hint(&mut self, text: impl Into<String>) {
        self.0.push(Request::Notice(Level::Hint, text.into()));
    }

    /// Stays until it is dismissed.
    pub fn warning(&mut self, text: impl Into<String>) {
        self.0.push(Request::Notice(Level::Warning, text.into()));
    }

    /// Stays until it is dismissed.
    pub fn error(&mut self, text: impl Into<String>) {
        self.0.push(Request::Notice(Level::Error, text.into()));
    }

    /// Removes a notice that is no longer true.
    pub fn withdraw(&mut self, text: impl Into<String>) {
        self.0.push(Request::Withdraw(text.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.0)
    }
}
