//! What is wrong with an effect, and where.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(Cow<'static, str>),
    Index(usize),
}

/// A place in an effect file, shown as `emitters[0].shape.radius`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Option<Arc<(Path, Step)>>);

impl Path {
    /// The place of the item at `index` in the effect or the group here.
    pub fn item(&self, index: usize) -> Self {
        self.key("emitters").index(index)
    }

    /// The place of `key` in the object here.
    pub fn key(&self, key: impl Into<Cow<'static, str>>) -> Self {
        Self(Some(Arc::new((self.clone(), Step::Key(key.into())))))
    }

    /// The place of item `index` in the list here.
    pub fn index(&self, index: usize) -> Self {
        Self(Some(Arc::new((self.clone(), Step::Index(index)))))
    }

    /// The index of each item that this place is in, from the outermost. It stops at a part.
    pub(crate) fn item_indices(&self) -> Vec<usize> {
        let steps = self.steps();
        let indices = steps.chunks(2).map_while(|pair| match pair {
            [Step::Key(key), Step::Index(index)] if key == "emitters" => Some(*index),
            _ => None,
        });
        indices.collect()
    }

    /// This place in a document that lies at `outer`.
    pub fn within(&self, outer: &Self) -> Self {
        self.steps().into_iter().fold(outer.clone(), |path, step| Self(Some(Arc::new((path, step.clone())))))
    }

    /// The place of the object or the list that holds this one.
    pub fn container(&self) -> Self {
        self.0.as_deref().map(|(container, _)| container.clone()).unwrap_or_default()
    }

    /// Whether this place is `other`, or is inside it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.steps().starts_with(&other.steps())
    }

    pub(crate) fn steps(&self) -> Vec<&Step> {
        let links = std::iter::successors(self.0.as_deref(), |(parent, _)| parent.0.as_deref());
        let mut steps: Vec<_> = links.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps().iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) => write!(out, "{}{}", if depth == 0 { "" } else { "." }, excerpt(key)),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}

/// Text from a file, made short and free of control characters so that it is safe in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut characters = printable(text);
    let start: String = characters.by_ref().take(60).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

/// A name or a path in quotes, free of control characters so that it is safe in a message. Formatting it for
/// debugging would do that too, but would link Unicode's tables.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).collect::<String>())
}

fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| if character.is_control() { '\u{fffd}' } else { character })
}

/// Advice for a word that is not among `known`: the nearest, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let word = excerpt(word).to_ascii_lowercase();
    let (length, most_edits) = (word.chars().count(), 1 + word.chars().count() / 4);
    let remoteness = |name: &str| {
        let name = excerpt(name).to_ascii_lowercase();
        let shared_start = word.chars().zip(name.chars()).take_while(|(typed, meant)| typed == meant).count();
        let could_be_near = name.chars().count().abs_diff(length) <= most_edits;
        (if could_be_near { strsim::osa_distance(&word, &name) } else { usize::MAX }, std::cmp::Reverse(shared_start))
    };
    match known.iter().map(|name| (remoteness(name), name)).min() {
        Some(((edits, _), name)) if edits <= most_edits => format!("did you mean \"{}\"?", excerpt(name)),
        Some(_) => format!("expected one of {}", known.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(", ")),
        None => "there are none to choose from".into(),
    }
}

/// Whether a problem stops an effect from playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The effect plays, but perhaps not as meant.
    Warning,
    /// The effect cannot play.
    Error,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops the effect from playing.
    pub severity: Severity,
    /// Where it is in the document.
    pub path: Path,
    /// The line of the file, from 1, if known.
    pub line: Option<usize>,
    /// The cause and, where there is one, the remedy.
    pub message: String,
}

impl Problem {
    /// A problem that stops the effect from playing.
    pub fn error(path: &Path, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, path: path.clone(), line: None, message: message.into() }
    }

    /// A problem that does not.
    pub fn warning(path: &Path, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(out, "line {line}: ")?;
        }
        if self.path != Path::default() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.message)
    }
}

/// The problems that stop an effect from being read, played or written. It shows as one line for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// At least one.
    pub problems: Vec<Problem>,
}

impl Error {
    /// More than this many would bury the first, which is often the cause of the rest.
    pub(crate) const MOST_REPORTED: usize = 20;

    /// Fails with the errors among `problems` if there are any, and otherwise returns the warnings.
    pub fn check(mut problems: Vec<Problem>) -> Result<Vec<Problem>, Self> {
        if problems.iter().all(|problem| problem.severity == Severity::Warning) {
            return Ok(problems);
        }
        problems.retain(|problem| problem.severity == Severity::Error);
        problems.truncate(Self::MOST_REPORTED);
        Err(Self { problems })
    }

    /// Adds line numbers from the file that the effect was read from.
    pub fn located_in(mut self, file: &[u8]) -> Self {
        Problem::locate(&mut self.problems, file);
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

/// One problem that has no place in the file.
impl From<String> for Error {
    fn from(message: String) -> Self {
        Problem::error(&Path::default(), message).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.problems.iter().map(Problem::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
