//! What an import could not keep exactly.

use std::collections::HashSet;
use std::fmt;

/// One thing that differs from the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// How it differs.
    pub kind: NoteKind,
    /// Whether it changes the picture.
    pub impact: Impact,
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

/// Whether a difference from the source changes the picture. Later ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Impact {
    /// The effect looks the same, or so nearly that it takes a close comparison to tell.
    Harmless,
    /// It is the source's own shader code, which is never run, so what it changes is not known.
    ShaderCode,
    /// The effect looks different.
    Visible,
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
        }?;
        if self.impact == Impact::Harmless { out.write_str(" (harmless)") } else { Ok(()) }
    }
}

#[derive(Default)]
pub(crate) struct Report {
    notes: Vec<Note>,
    /// The emitter that new notes are about.
    pub emitter: Option<String>,
}

impl Report {
    pub fn add(&mut self, kind: NoteKind, impact: Impact, message: impl Into<String>) {
        self.notes.push(Note { kind, impact, emitter: self.emitter.clone(), message: message.into() });
    }

    /// An approximation that is too slight to see.
    pub fn nearly(&mut self, message: impl Into<String>) {
        self.add(NoteKind::Approximated, Impact::Harmless, message);
    }

    /// Something left out that is no part of the picture.
    pub fn not_needed(&mut self, message: impl Into<String>) {
        self.add(NoteKind::LeftOut, Impact::Harmless, message);
    }

    pub fn shader_code(&mut self, message: impl Into<String>) {
        self.add(NoteKind::LeftOut, Impact::ShaderCode, message);
    }

    pub fn approximated(&mut self, message: impl Into<String>) {
        self.add(NoteKind::Approximated, Impact::Visible, message);
    }

    pub fn left_out(&mut self, message: impl Into<String>) {
        self.add(NoteKind::LeftOut, Impact::Visible, message);
    }

    pub fn stand_in(&mut self, message: impl Into<String>) {
        self.add(NoteKind::StandIn, Impact::Visible, message);
    }

    pub fn assumed(&mut self, message: impl Into<String>) {
        self.add(NoteKind::Assumed, Impact::Harmless, message);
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
