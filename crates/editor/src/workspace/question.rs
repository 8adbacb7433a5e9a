//! What the workspace asks the user, and what it does with each answer.

use std::path::Path;

use super::Workspace;
use crate::language::tr;

pub type Continuation = Box<dyn FnOnce(&mut Workspace)>;

/// With no answers, it is only a message.
pub struct Question {
    pub title: String,
    pub text: String,
    /// The likely one is first.
    pub answers: Vec<(&'static str, Continuation)>,
    /// The name of the button that does nothing.
    pub cancel: &'static str,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), answers: Vec::new(), cancel: "Close" }
    }

    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut Workspace) + 'static) -> Self {
        self.answers.push((label, Box::new(then)));
        self
    }

    pub fn cancel(self, label: &'static str) -> Self {
        Self { cancel: label, ..self }
    }

    /// Asks whether to replace a file. `why` says what is in the way.
    pub fn replace(why: impl Into<String>, then: impl FnOnce(&mut Workspace) + 'static) -> Self {
        Self::new("Replace the file?", why).answer("Replace", then).cancel("Cancel")
    }
}

pub fn already_exists(path: &Path) -> String {
    tr!("{path} already exists.", path = path.display())
}
