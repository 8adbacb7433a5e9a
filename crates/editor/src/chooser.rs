//! Asks the user for a file, through the system's dialog.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Editor;
use super::dialogs::{PathPrompt, Prompt};
use super::files::has_extension;
use super::job::Job;

/// Nobody dismisses a dialog this fast.
const TOO_QUICK: Duration = Duration::from_millis(120);

#[derive(Clone)]
pub struct Request {
    pub title: &'static str,
    /// What the files are called, and their extensions.
    pub filter: (&'static str, Vec<&'static str>),
    pub folder: Option<PathBuf>,
    /// The name to suggest, when the file is to be written.
    pub save_as: Option<String>,
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no dialog to show.
    Unavailable,
}

/// Called on a thread of its own, so it may block.
pub type Chooser = Arc<dyn Fn(&Request) -> Answer + Send + Sync>;

pub(super) type Then = Box<dyn FnOnce(&mut Editor, PathBuf)>;

/// A dialog that is open.
pub(super) struct Choosing {
    request: Request,
    answer: Job<Answer>,
    then: Then,
}

impl Request {
    pub(super) fn open(title: &'static str, kind: &'static str, extensions: &[&'static str]) -> Self {
        Self { title, filter: (kind, extensions.to_vec()), folder: None, save_as: None }
    }

    pub(super) fn save(title: &'static str, kind: &'static str, stem: &str, extension: &'static str) -> Self {
        Self { save_as: Some(format!("{stem}.{extension}")), ..Self::open(title, kind, &[extension]) }
    }
}

pub fn system(request: &Request) -> Answer {
    let mut dialog = rfd::FileDialog::new().set_title(request.title).add_filter(request.filter.0, &request.filter.1);
    if let Some(folder) = request.folder.as_ref().filter(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    let started = Instant::now();
    let chosen = match &request.save_as {
        Some(name) => dialog.set_file_name(name).save_file(),
        None if cfg!(target_os = "macos") => dialog.pick_file(),
        None => dialog.add_filter("All files", &["*"]).pick_file(),
    };
    // rfd answers alike whether the dialog was cancelled or never shown.
    match chosen {
        Some(path) => Answer::Chosen(path),
        None if started.elapsed() < TOO_QUICK => Answer::Unavailable,
        None => Answer::Cancelled,
    }
}

impl Editor {
    /// Opens a file dialog, and calls `then` in a later frame if a file is chosen.
    pub(super) fn choose_file(&mut self, mut request: Request, then: impl FnOnce(&mut Self, PathBuf) + 'static) {
        if self.choosing.is_some() {
            return self.requests.hint("A file dialog is already open. Finish with that one first.");
        }
        let near = self.tab().document.path().or(self.settings.recent.first().map(PathBuf::as_path));
        request.folder = near.and_then(Path::parent).map(Path::to_owned);
        let (chooser, asked) = (self.host.chooser.clone(), request.clone());
        let answer = Job::start(&self.ctx, move || chooser(&asked));
        self.choosing = Some(Choosing { request, answer, then: Box::new(then) });
    }

    pub(super) fn poll_chooser(&mut self) {
        let Some(answer) = self.choosing.as_mut().and_then(|choosing| choosing.answer.take()) else { return };
        let Some(Choosing { request, then, .. }) = self.choosing.take() else { return };
        match answer.unwrap_or(Answer::Unavailable) {
            Answer::Chosen(path) => self.accept_file(&request, path, true, then),
            Answer::Cancelled => {}
            Answer::Unavailable => self.show(PathPrompt::new(request, then)),
        }
    }

    /// Completes a name with its extension, and asks before replacing a file that the dialog did not ask about.
    pub(super) fn accept_file(&mut self, request: &Request, path: PathBuf, mut confirmed: bool, then: Then) {
        let mut path = std::path::absolute(&path).unwrap_or(path);
        if request.save_as.is_none() {
            return then(self, path);
        }
        if !has_extension(&path, &request.filter.1) {
            path.add_extension(request.filter.1[0]);
            confirmed = false;
        }
        if confirmed { then(self, path) } else { self.confirm_replace(path, then) }
    }

    pub(super) fn confirm_replace(&mut self, path: PathBuf, then: Then) {
        if !path.exists() {
            return then(self, path);
        }
        let prompt = Prompt::new("Replace the file?", format!("{} already exists.", path.display()));
        self.show(prompt.button("Replace", |editor| then(editor, path)).cancel("Cancel"));
    }
}
