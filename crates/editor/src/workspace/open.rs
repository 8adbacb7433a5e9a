//! Opening effects, presets and imports.

use std::path::{Path, PathBuf};

use motefx_effect::Effect;
use motefx_effect::model::Emitter;

use super::{Event, Question, Workspace, file_name, parse};
use crate::chooser::FileRequest;
use crate::document::Document;
use crate::edits::rebased;
use crate::edits::{greatest, templates};
use crate::language::tr;
use crate::stamp::Stamp;
use crate::tab::{Tab, TabId};

const FIRST_PRESET: &str = "preset:fire";

impl Workspace {
    pub fn open_empty(&mut self) {
        self.tab_mut().is_stand_in = false;
        self.add_tab(Document::new(templates::empty_effect(), None));
    }

    pub fn open_first_preset(&mut self) {
        self.try_open(Path::new(FIRST_PRESET)).ok();
        self.tab_mut().is_stand_in = true;
    }

    /// Opens an effect of the user's presets, or any other whose paths start from `folder`, as a new document.
    pub fn open_copy(&mut self, effect: &Effect, folder: Option<&Path>) {
        let mut document = Document::new(rebased(effect, folder, motefx_presets::loader(None).folder()), None);
        // The first emitter is often a faint backdrop. The one that covers most is what an artist will want to change.
        let weight = |emitter: &&Emitter| (greatest(&emitter.emission.rate) * greatest(&emitter.size) * 1000.0) as u64;
        if let Some(heaviest) = effect.all_emitters().rev().max_by_key(weight) {
            document.selection.select([heaviest.id]);
        }
        self.add_tab(document);
    }

    /// Shows an import in the tab `id`, or else in a new one, which it returns. `inputs` are the files it was made from.
    pub fn show_import(&mut self, id: Option<TabId>, effect: Effect, inputs: Vec<PathBuf>) -> TabId {
        let document = Document::unsaved(effect, None);
        let tab = if id.is_some_and(|id| self.activate(id)) {
            self.tab_mut().document = document;
            self.tab_mut()
        } else {
            self.add_tab(document)
        };
        tab.file.imported_from = inputs;
        tab.id
    }

    pub fn ask_to_open(&mut self) {
        let request = FileRequest::open("Open an effect", "Effects", &["json"]);
        self.choose_file(request, |workspace, file| workspace.open(&file.path));
    }

    pub fn ask_to_import(&mut self) {
        let request = FileRequest::open("Import an effect", "Other tools' effects", motefx_import::EXTENSIONS);
        self.choose_file(request, |workspace, file| workspace.events.push(Event::Import(file.path)));
    }

    pub fn ask_for_folder_to_import(&mut self) {
        let request = FileRequest { wants_folder: true, ..FileRequest::open("Choose a project's folder", "", &[]) };
        self.choose_file(request, |workspace, folder| workspace.events.push(Event::Import(folder.path)));
    }

    /// Opens an effect file or a `preset:NAME`, or offers to import another tool's file or folder.
    pub fn open(&mut self, path: &Path) {
        if let Err(why) = self.try_open(path) {
            log::error!("{}: {why}", path.display());
            self.ask(Question::new(tr!("Cannot open {name}", name = file_name(path)), why));
        }
    }

    pub fn try_open(&mut self, path: &Path) -> Result<(), String> {
        if let Some(name) = motefx_presets::preset_in(path) {
            let file =
                motefx_presets::preset(name).ok_or("There is no such preset. The Presets menu lists them all.")?;
            self.open_copy(&parse(&mut motefx_presets::loader(None), file, None)?.effect, None);
            return Ok(());
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if let Some(id) = self.tab_of_file(&path) {
            self.activate(id);
            self.check_disk(id);
            return Ok(());
        }
        // A folder that has effects of our own is a project, whatever else is in it.
        if path.is_dir() && holds_effects(&path) {
            self.open_project(&path);
            return Ok(());
        } else if motefx_import::Folder::is_at(&path) {
            self.events.push(Event::Import(path));
            return Ok(());
        }
        let (stamp, contents) = (Stamp::of(&path), motefx_assets::read_file(&path)?);
        let version = match parse(&mut motefx_presets::loader(Some(&path)), &contents, Some(&path)) {
            Err(_) if motefx_import::recognise(&contents).is_some() => {
                self.events.push(Event::Import(path));
                return Ok(());
            }
            version => version?,
        };
        let document = Document::new(Effect::clone(&version.effect), Some(path.clone()));
        let tab = self.add_tab(document.of_variant(version.variant));
        tab.file.stamp = stamp;
        tab.file.adopt(&path, &contents, tab.document.version());
        let id = tab.id;
        self.events.push(Event::Opened(id, path));
        Ok(())
    }

    pub(super) fn tab_of_file(&self, path: &Path) -> Option<TabId> {
        self.tabs.iter().find(|tab| is_file_of(tab, path)).map(|tab| tab.id)
    }
}

fn holds_effects(folder: &Path) -> bool {
    motefx_assets::Project::open(folder).is_ok_and(|project| project.files().iter().any(|file| file.kind.is_effect()))
}

/// Whether `path` leads to the tab's file, however either is spelt or linked.
pub(super) fn is_file_of(tab: &Tab, path: &Path) -> bool {
    let own = tab.document.path().and_then(|own| own.canonicalize().ok());
    own.is_some() && own == path.canonicalize().ok()
}
