//! Opening effects and presets.

use std::path::Path;

use motefx_effect::Effect;
use motefx_effect::model::Emitter;

use super::{file_name, parse, rebased};
use crate::Editor;
use crate::chooser::Request;
use crate::dialogs::{ImportDialog, Prompt};
use crate::document::Document;
use crate::edits::greatest;
use crate::tab::{Tab, TabId};

const FIRST_PRESET: &str = "fire";

impl Editor {
    /// Shows a document in a new tab, which takes the place of a stand-in that was only looked at.
    pub(crate) fn add_tab(&mut self, document: Document) -> TabId {
        self.tab_mut().document.end_frame(false);
        let replaced = (self.tab().is_stand_in && self.tab().document.is_untouched()).then_some(self.tab().id);
        self.active += 1;
        self.tabs.insert(self.active, Tab::new(document));
        replaced.into_iter().for_each(|id| self.remove_tab(id));
        self.ctx.request_repaint();
        self.tab().id
    }

    pub(crate) fn open_first_preset(&mut self) {
        let first = motefx_presets::preset(FIRST_PRESET).and_then(|file| parse(file).ok());
        first.into_iter().for_each(|parsed| self.open_copy(&parsed.effect, None));
        self.tab_mut().is_stand_in = true;
    }

    /// Opens an effect of the user's presets, or any other whose paths start from `folder`, as a new document.
    pub(crate) fn open_copy(&mut self, effect: &Effect, folder: Option<&Path>) {
        let mut document = Document::new(rebased(effect, folder, motefx_presets::loader(None).folder()), None);
        // The first emitter is often a faint backdrop. The one that covers most is what an artist will want to change.
        let weight = |emitter: &&Emitter| (greatest(&emitter.emission.rate) * greatest(&emitter.size) * 1000.0) as u64;
        document.selection.select(effect.emitters.iter().rev().max_by_key(weight).map(|emitter| emitter.id));
        self.add_tab(document);
    }

    pub(crate) fn ask_to_open(&mut self) {
        self.choose_file(Request::open("Open an effect", "Effects", &["json"]), |editor, path| editor.open(&path));
    }

    pub(crate) fn ask_to_import(&mut self) {
        let request = Request::open("Import an effect", "Other tools' effects", motefx_import::EXTENSIONS);
        self.choose_file(request, ImportDialog::open);
    }

    /// Opens an effect file or a `preset:NAME`, or offers to import another tool's file.
    pub fn open(&mut self, path: &Path) {
        if let Err(why) = self.try_open(path) {
            log::error!("{}: {why}", path.display());
            self.show(Prompt::new(format!("Cannot open {}", file_name(path)), why));
        }
    }

    fn try_open(&mut self, path: &Path) -> Result<(), String> {
        if let Some(name) = motefx_presets::preset_in(path) {
            let file =
                motefx_presets::preset(name).ok_or("There is no such preset. The Presets menu lists them all.")?;
            self.open_copy(&parse(file)?.effect, None);
            return Ok(());
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if let Some(id) = self.tab_of_file(&path) {
            self.activate(id);
            self.check_disk(id);
            return Ok(());
        }
        let file = motefx_assets::read_file(&path)?;
        let parsed = match parse(&file) {
            Err(_) if motefx_import::recognise(&file).is_some() => {
                ImportDialog::open(self, path);
                return Ok(());
            }
            parsed => parsed?,
        };
        for warning in &parsed.warnings {
            self.requests.warning(format!("{}: {warning}", file_name(&path)));
        }
        self.settings.remember(&path);
        self.save_settings();
        self.add_tab(Document::new(parsed.effect, Some(path)));
        Ok(())
    }

    pub(super) fn tab_of_file(&self, path: &Path) -> Option<TabId> {
        let real = path.canonicalize().ok()?;
        let is_same = |tab: &&Tab| tab.document.path().and_then(|own| own.canonicalize().ok()).as_ref() == Some(&real);
        self.tabs.iter().find(is_same).map(|tab| tab.id)
    }
}
