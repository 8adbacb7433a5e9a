//! What can go wrong.

use std::fmt;
use std::path::PathBuf;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The caller asked it to stop.
    Cancelled,
    /// This file is in the way, and no bake wrote it. [`Destination::force`](crate::Destination::force) replaces it.
    ForeignFile(PathBuf),
    /// The cause and the remedy.
    Failed(String),
}

impl Error {
    pub(crate) fn failed(cause: impl fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<motefx_render::Error> for Error {
    fn from(error: motefx_render::Error) -> Self {
        Self::failed(error)
    }
}

impl From<motefx_sim::PlayError> for Error {
    fn from(error: motefx_sim::PlayError) -> Self {
        Self::failed(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => out.write_str("the bake was cancelled"),
            Self::ForeignFile(path) => write!(out, "{} exists, and is not the work of an earlier bake", path.display()),
            Self::Failed(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
