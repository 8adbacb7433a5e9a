//! Why a file could not be imported.

use std::fmt;

use motefx_effect::{Path, Problem};

/// Why a file could not be imported. It shows as the place, the cause and the remedy, without the file's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Problem);

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// An image or a resource, or why it cannot be had. That is reported, and does not stop the import.
pub(crate) type Found<T> = std::result::Result<T, String>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::at(&Path::default(), None, message)
    }

    pub(crate) fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self::at(&Path::default(), Some(line), message)
    }

    pub(crate) fn at(path: &Path, line: Option<usize>, message: impl Into<String>) -> Self {
        let mut problem = Problem::error(path, message);
        problem.line = line;
        Self(problem)
    }

    pub(crate) fn over_limit(limit: usize, things: &str) -> Self {
        Self::new(format!("the file is over the limit of {limit} {things}; save the effect in a file of its own"))
    }

    pub(crate) fn first_of(error: motefx_effect::Error) -> Self {
        error.problems.into_iter().next().map_or_else(|| Self::new("the file cannot be read"), Self)
    }

    /// Finds the line of a place in a JSON file.
    pub(crate) fn located_in(mut self, text: &str) -> Self {
        if self.0.path != Path::default() {
            Problem::locate(std::slice::from_mut(&mut self.0), text.as_bytes());
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}
