//! The open effects, and their way in and out of files. Whatever fails leaves them as they were.
//!
//! The workspace draws nothing. What it needs from the user or the window, it asks for with an [`Event`].

mod assets;
mod autosave;
mod backdrop;
mod close;
mod export;
mod history;
mod open;
mod parts;
mod project;
mod question;
mod recover;
mod reload;
mod save;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use motefx_assets::Loader;

use self::autosave::{Autosave, AutosaveCopy, Origin};
pub use self::backdrop::PreviewFile;
use self::export::FinishedExport;
use self::project::OpenProject;
pub use self::question::{Continuation, Question, already_exists};
use crate::chooser::{ChosenFile, FileRequest};
use crate::document::{Document, Version};
use crate::job::Job;
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::watch::Watcher;

pub type WithFile = Box<dyn FnOnce(&mut Workspace, ChosenFile)>;

/// What the workspace asks of the editor, or tells it.
pub enum Event {
    Ask(Question),
    ChooseFile(FileRequest, WithFile),
    /// A file that was to be opened is another tool's.
    Import(PathBuf),
    Opened(TabId, PathBuf),
    /// `in_2d` says whether the viewport showed it in 2D.
    Saved {
        path: PathBuf,
        in_2d: bool,
    },
    OpenedProject,
    /// A file or a folder of the project has gone from the first path to the second.
    Moved(PathBuf, PathBuf),
    CloseWindow,
}

pub struct Workspace {
    /// Wakes the window when work on another thread is done.
    ctx: Context,
    /// Never empty.
    tabs: Vec<Tab>,
    active: usize,
    autosave: Autosave,
    watcher: Watcher,
    exports: Vec<Job<FinishedExport>>,
    project: Option<OpenProject>,
    events: Vec<Event>,
    /// Its notices.
    pub requests: Requests,
}

impl Workspace {
    /// One empty tab. Autosaves go to `recovery_folder`.
    pub fn new(ctx: &Context, recovery_folder: PathBuf) -> Self {
        Self {
            ctx: ctx.clone(),
            tabs: vec![Tab::stand_in()],
            active: 0,
            autosave: Autosave::start(ctx, recovery_folder),
            watcher: Watcher::start(ctx),
            exports: Vec::new(),
            project: None,
            events: Vec::new(),
            requests: Requests::default(),
        }
    }

    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tabs[self.active]
    }

    pub fn tab_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    pub fn tab_by_id(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// Shows a tab. Returns whether it is still open.
    pub fn activate(&mut self, id: TabId) -> bool {
        let index = self.tabs.iter().position(|tab| tab.id == id);
        if let Some(index) = index.filter(|&index| index != self.active) {
            self.tab_mut().document.end_frame(false);
            self.active = index;
            self.ctx.request_repaint();
        }
        index.is_some()
    }

    /// Shows the tab this many places to the right, going round at either end.
    pub fn step_tab(&mut self, places: isize) {
        let index = (self.active as isize + places).rem_euclid(self.tabs.len() as isize);
        self.activate(self.tabs[index as usize].id);
    }

    /// Shows a document in a new tab, which takes the place of a stand-in that was only looked at.
    pub fn add_tab(&mut self, document: Document) -> &mut Tab {
        self.tab_mut().document.end_frame(false);
        let replaced = (self.tab().is_stand_in && self.tab().document.is_untouched()).then_some(self.tab().id);
        self.active += 1;
        self.tabs.insert(self.active, Tab::new(document));
        replaced.into_iter().for_each(|id| self.remove_tab(id));
        self.ctx.request_repaint();
        self.tab_mut()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.tabs.iter().any(|tab| tab.document.is_modified())
    }

    pub fn is_exporting(&self) -> bool {
        !self.exports.is_empty()
    }

    pub fn autosave_fails(&self) -> bool {
        self.autosave.is_failing()
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Drops the events that need no answer from the user.
    pub fn keep_only_questions(&mut self) {
        self.events.retain(|event| matches!(event, Event::Ask(_)));
    }

    /// Takes in what other threads have finished. Files that changed on disk are looked at only if `may_reload`.
    pub fn poll(&mut self, may_reload: bool) {
        self.poll_exports();
        self.poll_project();
        // One at a time, since each may ask a question.
        while may_reload
            && self.events.is_empty()
            && let Some(tab) = self.watcher.next_change()
        {
            self.check_disk(tab);
        }
        self.autosave.poll(&mut self.requests);
    }

    /// Tells autosave, the watcher and the live links of the effects that changed.
    pub fn report_changes(&mut self) {
        self.tabs.iter_mut().for_each(|tab| _ = tab.document.snapshot());
        self.share_unsaved_parts();
        self.follow_bases();
        self.update_live_links();
        for tab in &mut self.tabs {
            let version = tab.document.last_version();
            let address = |it: &Version| (Arc::as_ptr(&it.effect), it.variant.as_ref().map(Arc::as_ptr));
            if tab.reported.replace(version.clone()).is_some_and(|reported| address(&reported) == address(&version)) {
                continue;
            }
            tab.files_are_stale = true;
            if tab.document.is_modified() {
                let (path, folder) = (tab.document.path().map(Path::to_owned), tab.preview.loader.folder().into());
                let origin = Origin { path, folder: Some(folder), base: tab.file.base };
                self.autosave.keep(tab.id, AutosaveCopy { version, comments: tab.file.comments.clone(), origin });
            } else {
                self.autosave.forget(tab.id);
            }
            // Whatever was drawn before the change is out of date.
            self.ctx.request_repaint();
        }
        // Finding them takes a walk of the whole effect, which can wait for the end of a drag.
        let is_dragging = self.ctx.input(|input| input.pointer.any_down());
        for tab in self.tabs.iter_mut().filter(|tab| tab.files_are_stale && !is_dragging) {
            tab.files_are_stale = false;
            self.watcher.watch(tab.id, tab.files());
        }
    }

    fn ask(&mut self, question: Question) {
        self.events.push(Event::Ask(question));
    }

    fn choose_file(&mut self, request: FileRequest, then: impl FnOnce(&mut Self, ChosenFile) + 'static) {
        self.events.push(Event::ChooseFile(request, Box::new(then)));
    }
}

/// The last part of a path, for a message.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// What the contents of a file in the loader's folder hold. `own` is that file.
fn parse(loader: &mut Loader, contents: &[u8], own: Option<&Path>) -> Result<Version, String> {
    loader.open(contents, own).map(Version::from).map_err(|error| error.to_string())
}

/// The contents of the tab's file at `path`, and what they hold.
fn read(tab: &mut Tab, path: &Path) -> Result<(Vec<u8>, Version), String> {
    let contents = motefx_assets::read_file(path)?;
    let mut version = parse(&mut tab.preview.loader, &contents, Some(path))?;
    // The tab has the last reading of a base that has since been lost.
    variants::follow_base(tab);
    tab.base.iter().for_each(|base| _ = version.follow(base));
    Ok((contents, version))
}
