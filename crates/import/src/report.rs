//! What an import could not keep exactly.

use std::collections::HashSet;
use std::fmt;

/// One thing that differs from the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// How it differs.
    pub kind: NoteKind,
    /// The name of the emitter that it is about, if it is about one.
    pub emitter: Option<String>,
    /// What differs.
    pub message: String,
}

/// How something differs from the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// Something close takes its place.
    Approximated,
    /// It is not in the result.
    LeftOut,
    /// An image, mesh or material could not be had, and a plain one takes its place.
    StandIn,
    /// The file does not say, so a likely reading was chosen.
    Assumed,
}

impl fmt::Display for NoteKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Approximated => "approximated",
            Self::LeftOut => "left out",
            Self::StandIn => "stand-in",
            Self::Assumed => "assumed",
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.emitter {
            Some(emitter) => write!(out, "{}: {emitter}: {}", self.kind, self.message),
            None => write!(out, "{}: {}", self.kind, self.message),
        }
    }
}

#[derive(Default)]
pub(crate) struct Report {
    notes: Vec<Note>,
    /// The emitter that new notes are about.
    pub emitter: Option<String>,
}

impl Report {
    fn add(&mut self, kind: NoteKind, message: impl Into<String>) {
        self.notes.push(Note { kind, emitter: self.emitter.clone(), message: message.into() });
    }

    pub fn approximated(&mut self, message: impl Into<String>) {
        self.add(NoteKind::Approximated, message);
    }

    pub fn left_out(&mut self, message: impl Into<String>) {
        self.add(NoteKind::LeftOut, message);
    }

    pub fn stand_in(&mut self, message: impl Into<String>) {
        self.add(NoteKind::StandIn, message);
    }

    pub fn assumed(&mut self, message: impl Into<String>) {
        self.add(NoteKind::Assumed, message);
    }

    /// Lists the settings that nothing read, so that even those of a future version are not dropped in silence.
    pub fn unread(&mut self, names: &[String]) {
        const MOST_NAMED: usize = 20;
        if !names.is_empty() {
            let listed = names[..names.len().min(MOST_NAMED)].join(", ");
            let more = names.get(MOST_NAMED..).filter(|rest| !rest.is_empty());
            let more = more.map(|rest| format!(" and {} more", rest.len())).unwrap_or_default();
            self.left_out(format!("settings with no counterpart here: {listed}{more}"));
        }
    }

    pub fn into_notes(mut self) -> Vec<Note> {
        let mut seen = HashSet::new();
        self.notes.retain(|note| seen.insert(note.clone()));
        self.notes
    }
}

/// Text from a file, made short and free of control characters so that it is safe as a name or in a message.
pub(crate) fn plain(text: &str) -> String {
    let mut characters = text.trim().chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = characters.by_ref().take(120).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
