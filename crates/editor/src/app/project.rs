//! Carries out the commands for projects, variants and recolouring, and keeps the session for the next start.

use std::path::Path;

use motefx_bake::project::{Task, last_pack};
use motefx_effect::Asset;

use super::Editor;
use crate::chooser::FileRequest;
use crate::commands::Command;
use crate::dialogs::{BuildDialog, MoveDialog, RecolorDialog};
use crate::inspector::OverrideEdit;
use crate::language::tr;
use crate::panels::project::ProjectAction;
use crate::session::{Session, TabState};
use crate::widgets;
use crate::workspace::Question;

impl Editor {
    /// Whether one of these commands can be run, or `None` if it is another.
    pub(super) fn suits_project(&self, command: Command) -> Option<bool> {
        use Command::*;
        let (document, files) = (&self.tab().document, self.workspace.project_files());
        let base = document.variant().map(|variant| variant.base());
        Some(match command {
            Undo | Redo => self.workspace.next_steps()[usize::from(command == Redo)].is_some(),
            OpenProject | NewVariant | ChooseBase | Recolor | ToggleProject => true,
            RecolorSelection => document.selection.primary().is_some(),
            CloseProject => self.workspace.project().is_some(),
            CheckProject | PackProject | UndoBuild => files.is_some(),
            BakeProject => files.is_some() && self.graphics.gpu.is_some(),
            FindUses | MoveFile => files.zip(document.path()).is_some_and(|(files, path)| files.file(path).is_some()),
            OpenBase | RevertOverrides | DetachVariant => base.is_some(),
            PushOverrides => base.is_some_and(|base| matches!(base.file, Asset::File(_)) && base.fault.is_none()),
            _ => return None,
        })
    }

    pub(super) fn run_on_project(&mut self, command: Command) {
        use Command::*;
        let own = self.workspace.project_files().zip(self.tab().document.path());
        let own = own.and_then(|(files, path)| Some(files.file(path)?.path.clone()));
        match command {
            Undo => self.workspace.undo(),
            Redo => self.workspace.redo(),
            OpenProject => self.workspace.ask_for_project(),
            ToggleProject if self.workspace.project().is_none() => self.workspace.ask_for_project(),
            ToggleProject => self.settings.layout.project.shown ^= true,
            CloseProject => self.workspace.close_project(),
            CheckProject => self.build(Task::Check),
            PackProject => match self.workspace.project_files().and_then(|files| last_pack(files)) {
                Some(folder) => self.build(Task::Pack(folder)),
                None => {
                    let request =
                        FileRequest { wants_folder: true, ..FileRequest::open("Choose the pack's folder", "", &[]) };
                    self.choose_file(request, |editor, folder| editor.build(Task::Pack(folder.path)));
                }
            },
            BakeProject => {
                let task = self.graphics.gpu.as_ref().map(|gpu| Task::Bake(gpu.device.clone(), gpu.queue.clone()));
                task.into_iter().for_each(|task| self.build(task));
            }
            UndoBuild => self.workspace.undo_build(),
            FindUses => {
                self.settings.layout.project.shown = true;
                self.panels.project.show_uses(own);
            }
            MoveFile => own.into_iter().for_each(|path| self.act_on_project(ProjectAction::Rename(path))),
            NewVariant => self.workspace.new_variant(None),
            OpenBase => self.workspace.open_base(),
            ChooseBase => self.workspace.ask_for_base(),
            DetachVariant => self.workspace.detach(),
            RevertOverrides | PushOverrides => {
                self.workspace.edit_overrides(OverrideEdit { keys: None, pushes: command == PushOverrides });
            }
            _ => self.dialogs.open(RecolorDialog::new(self.workspace.tab(), command == RecolorSelection)),
        }
        self.take_events();
    }

    /// Says so, and returns true, if the command would write something of a variant that is not whole.
    pub(super) fn refuses_broken_variant(&mut self, command: Command) -> bool {
        use Command::*;
        let writes = matches!(
            command,
            Export | ExportWithFolder | ExportToPack | Bake | WriteVideo | SaveAsPreset | DetachVariant
        );
        let Some(fault) = writes.then(|| self.tab().document.fault()).flatten() else { return false };
        self.ask(Question::new(
            "Mend the variant first",
            tr!("It is not whole, so the result would be wrong.\n\n{fault}", fault),
        ));
        true
    }

    fn build(&mut self, task: Task) {
        let Some(files) = self.workspace.project_files() else { return };
        let is_unsaved = |tab: &&crate::Tab| {
            tab.document.is_modified() && tab.document.path().is_some_and(|it| files.file(it).is_some())
        };
        let unsaved = self.tabs().iter().filter(is_unsaved).map(|tab| tab.document.title()).collect();
        self.dialogs.open(BuildDialog::new(&self.ctx, files.clone(), task, unsaved));
    }

    pub(super) fn act_on_project(&mut self, action: ProjectAction) {
        match action {
            ProjectAction::Open(path) => self.workspace.open(&path),
            ProjectAction::Use(path, kind) => self.workspace.use_file(&path, kind),
            ProjectAction::Preview(path, kind, wanted) => self.workspace.use_preview_file(&path, kind, wanted),
            ProjectAction::NewVariant(path) => {
                self.workspace.open(&path);
                if self.tab().document.path().is_some_and(|own| own.canonicalize().is_ok_and(|own| own == path)) {
                    self.workspace.new_variant(None);
                }
            }
            ProjectAction::Rename(path) => {
                let dialog = self.workspace.project_files().map(|files| MoveDialog::new(files, path));
                dialog.into_iter().for_each(|dialog| self.dialogs.open(dialog));
            }
            ProjectAction::Move(from, to) => self.workspace.move_file(&from, &to),
            ProjectAction::Reveal(folder) => {
                if let Err(why) = (self.host.reveal)(&folder) {
                    self.requests.warning(tr!("{folder} cannot be shown: {why}", folder = folder.display(), why));
                }
            }
        }
    }

    /// Notes what is open. Quitting closes tabs one by one, so what was noted as that began then stays.
    pub(super) fn note_session(&mut self) {
        self.settings.swatches = widgets::own_swatches(&self.ctx);
        if self.is_quitting {
            return;
        }
        let tabs = self.tabs().iter().filter_map(|tab| {
            let mut state = TabState::of(tab, tab.id == self.tab().id)?;
            state.is_playing |= self.paused_tab == Some(tab.id);
            Some(state)
        });
        // JSON cannot hold a name that is not Unicode.
        let project = self.workspace.project().map(|it| it.folder.clone()).filter(|it| it.to_str().is_some());
        self.settings.session = Session { tabs: tabs.collect(), project };
    }

    /// Opens the last run's project and, if `with_tabs`, its tabs.
    pub(super) fn restore_session(&mut self, with_tabs: bool) {
        widgets::set_own_swatches(&self.ctx, &self.settings.swatches);
        let (Session { tabs, project }, mut active) = (self.settings.session.clone(), None);
        project.iter().filter(|folder| folder.is_dir()).for_each(|folder| self.workspace.open_project(folder));
        for state in tabs.iter().filter(|_| with_tabs) {
            match self.workspace.try_open(Path::new(&state.file)) {
                Ok(()) => {
                    state.restore(self.tab_mut());
                    active = state.is_active.then_some(self.tab().id).or(active);
                }
                Err(why) => self.requests.warning(tr!("{name} was open last time: {why}", name = state.file, why)),
            }
        }
        // They were opened before, so they do not change the recent files, their views or the panels.
        self.workspace.keep_only_questions();
        active.into_iter().for_each(|id| _ = self.workspace.activate(id));
    }
}
