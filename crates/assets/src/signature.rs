//! Telling a command's own, unedited output from someone's work.
//!
//! A command ends its output with a line of checksums. They are written in spaces and tabs, which JSON and every shading
//! language ignore, so that a runtime which refuses unknown keys still reads the file.

use std::fmt;
use std::path::{Path, PathBuf};

use motefx_effect::Error;

use crate::read_file;

/// Which existing files a command may replace. It never replaces its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// Only what it wrote itself, and that nobody has changed since.
    OwnOutput,
    /// Any, as `--force` asks.
    Anything,
}

impl Replace {
    /// What a command may replace with or without `--force`.
    pub fn forced(force: bool) -> Self {
        if force { Self::Anything } else { Self::OwnOutput }
    }
}

/// A file that was left alone, because replacing it could lose someone's work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    path: PathBuf,
    command: String,
}

impl Refusal {
    /// The refusal of `command` to replace `path`.
    pub fn new(path: &Path, command: &str) -> Self {
        Self { path: path.to_owned(), command: command.to_owned() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, command) = (self.path.display(), &self.command);
        write!(out, "{path} already exists, and was not written by an earlier {command} or has changed since")
    }
}

impl std::error::Error for Refusal {}

/// Why a command's output was not written.
#[derive(Clone, Debug, PartialEq)]
pub enum WriteError {
    /// A file is in the way. [`Replace::Anything`] would replace it.
    Refused(Refusal),
    /// Something else is wrong.
    Failed(Error),
}

impl From<Refusal> for WriteError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for WriteError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<String> for WriteError {
    fn from(message: String) -> Self {
        Self::Failed(message.into())
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(out),
            Self::Failed(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for WriteError {}

/// Ends `text` with a line that marks it as the output of `command`, written together with `side_files`.
pub fn sign(mut text: String, command: &str, side_files: &[&[u8]]) -> String {
    if !text.ends_with('\n') {
        text.push('\n');
    }
    let mut checksums: Vec<_> = side_files.iter().map(|file| crc32fast::hash(file)).collect();
    checksums.push(text_checksum(text.as_bytes(), command, &checksums));
    let bits = checksums.iter().flat_map(|checksum| (0..u32::BITS).rev().map(move |bit| checksum >> bit & 1));
    text.extend(bits.map(|bit| if bit == 1 { '\t' } else { ' ' }));
    text + "\n"
}

/// Carriage returns do not count, since Git adds them on Windows.
fn text_checksum(text: &[u8], command: &str, side_files: &[u32]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(command.as_bytes());
    text.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
    side_files.iter().for_each(|checksum| hasher.update(&checksum.to_le_bytes()));
    hasher.finalize()
}

/// Proof that a file is as [`sign`] left it.
#[derive(Clone, Debug)]
pub struct Signature {
    side_files: Vec<u32>,
}

impl Signature {
    /// The signature of `file`, if `command` wrote it and it has not changed since.
    pub fn read(file: &[u8], command: &str) -> Option<Self> {
        let file = file.strip_suffix(b"\r\n").or(file.strip_suffix(b"\n"))?;
        let (text, line) = file.split_at(file.iter().rposition(|byte| !b" \t".contains(byte))? + 1);
        let (words, []) = line.as_chunks::<{ u32::BITS as usize }>() else { return None };
        let number = |bits: &[u8]| bits.iter().fold(0, |number, &bit| number << 1 | u32::from(bit == b'\t'));
        let mut side_files: Vec<_> = words.iter().map(|bits| number(bits)).collect();
        let own = side_files.pop()?;
        (own == text_checksum(text, command, &side_files)).then_some(Self { side_files })
    }

    /// Whether these are the contents of one of the side files that were written with it.
    pub fn covers(&self, side_file: &[u8]) -> bool {
        self.side_files.contains(&crc32fast::hash(side_file))
    }
}

/// Fails if writing `new` to `path` could lose someone's work. It could not if the file is absent or empty, is the same
/// but for white space at its end, or is the unedited output of `command`.
pub fn check_replaceable(path: &Path, new: &[u8], command: &str) -> Result<(), Refusal> {
    let expendable = |old: Vec<u8>| {
        old.is_empty() || old.trim_ascii_end() == new.trim_ascii_end() || Signature::read(&old, command).is_some()
    };
    if !path.is_file() || read_file(path).is_ok_and(expendable) { Ok(()) } else { Err(Refusal::new(path, command)) }
}
