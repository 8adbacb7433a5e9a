//! Joins the workspace to the window: file dialogs, dropped files, and the events that the workspace reports.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;
use motefx_effect::model::Projection;

use super::Editor;
use crate::chooser::{ChosenFile, FileRequest};
use crate::dialogs::{FolderBrowser, ImportDialog, QuestionDialog};
use crate::job::Job;
use crate::tab::TabId;
use crate::workspace::{Event, Question};

/// rfd answers alike whether its dialog was cancelled or could not be shown, which can happen only on these systems.
const NO_FILE_HINT: Option<&str> = if cfg!(any(windows, target_os = "macos")) {
    None
} else {
    Some("No file was chosen. If no dialog appeared, install xdg-desktop-portal or zenity.")
};

type Then = Box<dyn FnOnce(&mut Editor, ChosenFile)>;

/// A file dialog that is open.
pub(super) struct FileDialog {
    pub request: FileRequest,
    answer: Job<Option<PathBuf>>,
    then: Then,
}

impl Editor {
    /// Opens an effect file or a `preset:NAME`, or offers to import another tool's file.
    pub(super) fn open(&mut self, path: &Path) {
        self.workspace.open(path);
        self.take_events();
    }

    /// Opens a file dialog, and calls `then` in a later frame if a file is chosen.
    pub(super) fn choose_file(&mut self, mut request: FileRequest, then: impl FnOnce(&mut Self, ChosenFile) + 'static) {
        let near = self.tab().document.path().or(self.settings.recent.first().map(PathBuf::as_path));
        request.folder = near.and_then(Path::parent).map(Path::to_owned);
        if let Some(project) = self.workspace.project().filter(|_| self.tab().document.path().is_none()) {
            request.folder =
                request.folder.filter(|it| it.starts_with(&project.folder)).or(Some(project.folder.clone()));
        }
        let (chooser, asked) = (self.host.chooser.clone(), request.clone());
        let answer = Job::start(&self.ctx, move || chooser(&asked));
        self.file_dialog = Some(FileDialog { request, answer, then: Box::new(then) });
    }

    pub(super) fn poll_file_dialog(&mut self) {
        let Some(answer) = self.file_dialog.as_mut().and_then(|dialog| dialog.answer.take()) else { return };
        let Some(FileDialog { request, then, .. }) = self.file_dialog.take() else { return };
        match answer {
            Ok(Some(path)) => then(self, request.complete(path)),
            Ok(None) => NO_FILE_HINT.into_iter().for_each(|hint| self.requests.hint(hint)),
            Err(why) => self.requests.error(why),
        }
    }

    pub(super) fn take_dropped_files(&mut self) {
        let files = self.ctx.input(|input| input.raw.dropped_files.clone());
        if !files.is_empty() && (self.dialogs.hold_step() || self.file_dialog.is_some()) {
            return self.requests.hint("Close the dialog, and drop the file again.");
        }
        for file in files {
            self.workspace.take_dropped_file(file.path());
            self.take_events();
        }
    }

    /// Asks about unsaved work, and then closes the window.
    pub(super) fn quit(&mut self) {
        if self.is_writing() {
            return self.requests.hint("A file is still being written. Quit when it is done.");
        }
        self.is_quitting = false;
        self.note_session();
        self.is_quitting = true;
        self.workspace.quit();
    }

    /// Does what the workspace has asked for.
    pub(super) fn take_events(&mut self) {
        for event in self.workspace.take_events() {
            self.ctx.request_repaint();
            match event {
                Event::Ask(question) => self.ask(question),
                Event::ChooseFile(request, then) => {
                    self.choose_file(request, |editor, file| then(&mut editor.workspace, file));
                }
                Event::Import(path) => self.import(path),
                Event::Opened(tab, path) => self.note_opened(tab, &path),
                Event::Saved { path, in_2d } => {
                    self.settings.remember(&path);
                    self.settings.remember_view(&path, in_2d);
                    self.save_settings();
                }
                Event::OpenedProject => {
                    (self.settings.layout.project.shown, self.panels.project) = (true, Default::default());
                    self.save_settings();
                }
                Event::Moved(from, to) => {
                    self.panels.project.follow_move(&from, &to);
                    for path in &mut self.settings.recent {
                        let moved =
                            path.strip_prefix(&from).map(|rest| to.components().chain(rest.components()).collect());
                        *path = moved.unwrap_or(path.clone());
                    }
                }
                Event::CloseWindow => self.ctx.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.dialogs.open(QuestionDialog::from(question));
    }

    pub(super) fn import(&mut self, path: PathBuf) {
        if motefx_import::Folder::is_at(&path) {
            return self.dialogs.open(FolderBrowser::new(&self.ctx, path));
        }
        let show = |effect, inputs| self.workspace.show_import(None, effect, inputs);
        match ImportDialog::new(path.clone(), show) {
            Ok(dialog) => self.dialogs.open(dialog),
            Err(why) => self.ask(Question::new("Cannot import the file", format!("{}\n\n{why}", path.display()))),
        }
    }

    fn note_opened(&mut self, tab: TabId, path: &Path) {
        // An effect that was made in 2D opens so, even if the camera that it keeps for renders is another.
        if let Some(tab) = self.workspace.tab_by_id(tab).filter(|_| self.settings.was_saved_in_2d(path)) {
            tab.preview.camera = tab.document.effect.camera.clone();
            tab.preview.camera.iter_mut().for_each(|camera| camera.projection = Projection::Flat);
        }
        self.settings.remember(path);
        self.save_settings();
    }
}
