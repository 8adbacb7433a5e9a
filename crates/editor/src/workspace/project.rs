//! The open project: keeping up with its folder, and moving its files under the tabs that have them open.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use egui::Context;
use motefx_assets::{Change, FileKind, Move, Project, folder_of};
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use super::{Event, Question, Workspace, file_name};
use crate::chooser::FileRequest;
use crate::document::{Version, next_serial};
use crate::edits::items;
use crate::file_state::Digest;
use crate::language::tr;
use crate::stamp::Stamp;
use crate::tab::Tab;

/// The least wait between two looks at the folder.
const INTERVAL: Duration = Duration::from_secs(1);
/// On a slow disk the wait grows, so that looking takes no more than this share of the time.
const MOST_LOAD: u32 = 50;
const MOST_MOVES_KEPT: usize = 64;

pub struct OpenProject {
    pub folder: PathBuf,
    /// Nothing until it has first been scanned.
    pub files: Option<Result<Arc<Project>, String>>,
    scans: Receiver<Result<Arc<Project>, String>>,
    /// Asks for a scan now. Dropping it ends the thread.
    rescan: Sender<()>,
    /// The moves that can be undone, and those that undid one, each with its place among all undo steps.
    pub(super) done: Vec<(u64, Move)>,
    pub(super) undone: Vec<(u64, Move)>,
}

impl OpenProject {
    /// The window is woken only when something has changed.
    fn start(ctx: &Context, folder: PathBuf) -> Self {
        let ((rescan, asked), (found, scans)) = (channel(), channel());
        let (ctx, root) = (ctx.clone(), folder.clone());
        std::thread::spawn(move || {
            let mut last: Option<Result<Arc<Project>, String>> = None;
            loop {
                let began = Instant::now();
                let (now, is_news) = match &last {
                    Some(Ok(last)) => {
                        let now = last.rescanned();
                        let is_news = now.as_ref().map_or(true, |now| now.differs_from(last));
                        (now, is_news)
                    }
                    _ => {
                        let now = Project::open(&root);
                        let is_news =
                            now.as_ref().err() != last.as_ref().and_then(|last| last.as_ref().err()) || now.is_ok();
                        (now, is_news)
                    }
                };
                if is_news {
                    found.send(last.insert(now.map(Arc::new)).clone()).ok();
                    ctx.request_repaint();
                }
                let wait = if is_news { INTERVAL } else { INTERVAL.max(began.elapsed() * MOST_LOAD) };
                if asked.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        });
        Self { folder, files: None, scans, rescan, done: Vec::new(), undone: Vec::new() }
    }
}

/// What a move makes of one tab. It is worked out while the files are still in their old places.
struct Mending {
    /// The tab's file as the project spells it, and where that goes.
    file: Option<(PathBuf, PathBuf)>,
    folder: PathBuf,
    paths: HashMap<String, Option<String>>,
}

impl Mending {
    fn of(tab: &mut Tab, plan: &Move) -> Self {
        let file = tab.document.path().and_then(|path| path.canonicalize().ok());
        let file = file.map(|file| (plan.destination(&file), file)).map(|(new, old)| (old, new));
        let old = tab.preview.loader.folder().to_owned();
        let moves = file.as_ref().filter(|(old, new)| old != new);
        let folder = moves.map_or(old.clone(), |(_, new)| folder_of(new));
        let real = if moves.is_some() { folder.clone() } else { old.canonicalize().unwrap_or(old.clone()) };
        let mut paths = HashMap::new();
        tab.document.change_paths(&mut |path| {
            if !paths.contains_key(path) {
                let as_folder = || plan.mend_output(path, &old, &real).filter(|_| !old.join(&*path).is_file());
                paths.insert(path.clone(), plan.mend(path, &old, &real).or_else(as_folder));
            }
        });
        Self { file, folder, paths }
    }

    fn apply(self, tab: &mut Tab, plan: &Move) {
        let mut change =
            |path: &mut String| self.paths.get(path).into_iter().flatten().for_each(|new| path.clone_from(new));
        tab.document.change_paths(&mut change);
        tab.file.read.iter_mut().for_each(|read: &mut Version| read.change_paths(&mut change));
        tab.preview.loader.set_folder(&self.folder);
        tab.preview.reload_assets();
        (tab.base, tab.reported) = (None, None);
        let Some((old, new)) = self.file else { return };
        if let Some((_, before, after)) = plan.mended().find(|(path, ..)| *path == old)
            && tab.file.base == Some(Digest::of(before))
        {
            (tab.file.base, tab.file.stamp) = (Some(Digest::of(after)), Stamp::of(&new));
        }
        if old != new {
            tab.document.set_path(new);
        }
    }
}

impl Workspace {
    pub fn project(&self) -> Option<&OpenProject> {
        self.project.as_ref()
    }

    /// The open project's files, once they have been found.
    pub fn project_files(&self) -> Option<&Arc<Project>> {
        self.project.as_ref()?.files.as_ref()?.as_ref().ok()
    }

    pub fn ask_for_project(&mut self) {
        let request = FileRequest { wants_folder: true, ..FileRequest::open("Choose a project's folder", "", &[]) };
        self.choose_file(request, |workspace, folder| workspace.open_project(&folder.path));
    }

    pub fn open_project(&mut self, folder: &Path) {
        match Change::recover(folder) {
            Ok(false) => {}
            Ok(true) => self.requests.warning("A move, pack or bake was cut short, and has been taken back."),
            Err(why) => self.ask(Question::new("A move, pack or bake was cut short", why)),
        }
        self.project = Some(OpenProject::start(&self.ctx, std::path::absolute(folder).unwrap_or(folder.to_owned())));
        self.events.push(Event::OpenedProject);
    }

    pub fn close_project(&mut self) {
        self.project = None;
    }

    /// Has the project's folder looked at without the usual wait.
    pub fn rescan_project(&self) {
        self.project.iter().for_each(|project| _ = project.rescan.send(()));
    }

    pub(super) fn poll_project(&mut self) {
        if let Some(project) = &mut self.project {
            project.files = project.scans.try_iter().last().or(project.files.take());
        }
    }

    /// Moves or renames a file or a folder of the project, and mends what names it, on the disk and in the tabs.
    pub fn move_file(&mut self, from: &Path, to: &Path) {
        let Some(files) = self.project_files().cloned() else { return };
        let outcome = files.plan_move(from, to).and_then(|plan| self.carry_out(&plan).map(|()| plan));
        match (outcome, &mut self.project) {
            (Ok(plan), Some(project)) => {
                project.done.drain(..project.done.len().saturating_sub(MOST_MOVES_KEPT));
                project.done.push((next_serial(), plan));
                project.undone.clear();
            }
            (Ok(_), None) => {}
            (Err(why), _) => self.ask(Question::new(tr!("Cannot move {name}", name = file_name(from)), why)),
        }
    }

    /// Undoes the last move or, if not `undoes`, the last undoing of one. One that can no longer be undone is dropped.
    pub(super) fn reverse_move(&mut self, undoes: bool) {
        let Some(files) = self.project_files().cloned() else { return };
        let last = self.project.as_mut().and_then(|it| if undoes { it.done.pop() } else { it.undone.pop() });
        let Some((serial, last)) = last else { return };
        let outcome = files.plan_undo(&last).and_then(|plan| self.carry_out(&plan).map(|()| plan));
        match (outcome, &mut self.project) {
            (Ok(plan), Some(it)) => if undoes { &mut it.undone } else { &mut it.done }.push((serial, plan)),
            (Ok(_), None) => {}
            (Err(why), _) => {
                let again = move |workspace: &mut Self| {
                    let list = workspace.project.as_mut().map(|it| if undoes { &mut it.done } else { &mut it.undone });
                    list.into_iter().for_each(|list| list.push((serial, last.clone())));
                    workspace.reverse_move(undoes);
                };
                self.ask(
                    Question::new("Cannot move the files back", why).answer("Try again", again).cancel("Leave them"),
                );
            }
        }
    }

    /// Puts back the files that the last pack or bake wrote over, unless a file of the project has been moved since.
    pub fn undo_build(&mut self) {
        let Some(root) = self.project_files().map(|files| files.root().to_owned()) else { return };
        // The tabs must follow a move, which Undo sees to.
        if Change::last(&root).is_ok_and(|name| name.is_none_or(|name| name == "move")) {
            return self.requests.hint("There is no pack or bake to undo.");
        }
        match Change::undo(&root).as_deref() {
            Ok("pack") => self.requests.info("The last pack is undone."),
            Ok(_) => self.requests.info("The last bake is undone."),
            Err(why) => self.ask(Question::new("Cannot undo it", why.clone())),
        }
        self.rescan_project();
    }

    fn carry_out(&mut self, plan: &Move) -> Result<(), String> {
        let mendings: Vec<_> = self.tabs.iter_mut().map(|tab| Mending::of(tab, plan)).collect();
        plan.apply()?;
        self.tabs.iter_mut().zip(mendings).for_each(|(tab, mending)| mending.apply(tab, plan));
        self.rescan_project();
        let root = self.project_files().map(|files| files.root().to_owned()).unwrap_or_default();
        let [from, to] = [plan.from(), plan.to()].map(|path| path.strip_prefix(&root).unwrap_or(path).display());
        self.requests.info(match plan.mended().len() {
            0 => tr!("Moved {from} to {to}", from, to),
            count => tr!("Moved {from} to {to}. Files mended: {count}", from, to, count),
        });
        self.events.push(Event::Moved(plan.from().to_owned(), plan.to().to_owned()));
        Ok(())
    }

    /// Uses a file of the project in the active effect: as a part, or on the selected emitters.
    pub fn use_file(&mut self, path: &Path, kind: FileKind) {
        match kind {
            FileKind::Effect | FileKind::Part => self.add_part(path),
            FileKind::Material => {
                let Some(file) = self.link(path, Kind::Effect) else { return };
                let document = &mut self.tab_mut().document;
                let materials = items::selected_emitters(document).filter_map(|it| it.renderer.material_mut());
                if materials.map(|material| material.file = Asset::clone(&file)).count() == 0 {
                    return self.requests.hint("Select an emitter to give the material to.");
                }
                document.describe(tr!("Use {name}", name = file_name(path)));
            }
            _ => self.take_dropped_file(path),
        }
    }
}
