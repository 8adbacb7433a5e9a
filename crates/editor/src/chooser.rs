//! Asks the user for a file, through the system's dialog.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::language::tr;

/// What a file dialog is to ask for.
#[derive(Clone)]
pub struct FileRequest {
    /// The dialog's title.
    pub title: &'static str,
    /// What the files are called, and their extensions.
    pub filter: (&'static str, Vec<&'static str>),
    /// The folder to start in.
    pub folder: Option<PathBuf>,
    /// The name to suggest, when the file is to be written.
    pub save_as: Option<String>,
    /// Whether a folder is to be chosen, and not a file.
    pub wants_folder: bool,
}

pub(crate) struct ChosenFile {
    pub path: PathBuf,
    /// Whether writing it would replace a file that the dialog did not ask about.
    pub is_taken: bool,
}

/// Shows a file dialog, and returns the file if one is chosen. It is called on a thread of its own, so it may block.
pub type Chooser = Arc<dyn Fn(&FileRequest) -> Option<PathBuf> + Send + Sync>;

impl FileRequest {
    pub(crate) fn open(title: &'static str, kind: &'static str, extensions: &[&'static str]) -> Self {
        Self { title, filter: (kind, extensions.to_vec()), folder: None, save_as: None, wants_folder: false }
    }

    /// The first of `extensions` is added to a name that has none of them.
    pub(crate) fn save(title: &'static str, kind: &'static str, stem: &str, extensions: &[&'static str]) -> Self {
        Self { save_as: Some(format!("{stem}.{}", extensions[0])), ..Self::open(title, kind, extensions) }
    }

    /// Makes the dialog's answer absolute, and completes a name to be written with its extension.
    pub(crate) fn complete(&self, path: PathBuf) -> ChosenFile {
        let mut path = std::path::absolute(&path).unwrap_or(path);
        let is_short = self.save_as.is_some() && !has_extension(&path, &self.filter.1);
        if is_short {
            path.add_extension(self.filter.1[0]);
        }
        ChosenFile { is_taken: is_short && path.exists(), path }
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// The system's dialogs, modal to `window`.
pub(crate) fn system(window: &(impl HasWindowHandle + HasDisplayHandle)) -> Chooser {
    let parented = rfd::FileDialog::new().set_parent(window);
    Arc::new(move |request| {
        let mut dialog = parented.clone().set_title(tr(request.title));
        if let Some(folder) = request.folder.as_ref().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        if request.wants_folder {
            return dialog.pick_folder();
        }
        let dialog = dialog.add_filter(tr(request.filter.0), &request.filter.1);
        match &request.save_as {
            Some(name) => dialog.set_file_name(name).save_file(),
            None if cfg!(target_os = "macos") => dialog.pick_file(),
            None => dialog.add_filter(tr("All files"), &["*"]).pick_file(),
        }
    })
}
