//! Offers the work that an earlier run left unsaved.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use motefx_effect::Effect;

use super::autosave::{self, Origin, Orphan};
use super::{Question, Workspace, file_name};
use crate::document::{Document, Version};
use crate::file_state::Digest;
use crate::language::tr;
use crate::stamp::Stamp;

impl Workspace {
    pub fn offer_recovery(&mut self, folder: &Path) {
        let (orphans, damaged) = autosave::orphans(folder).unwrap_or_else(|error| {
            self.requests.warning(tr!(
                "Any autosaves in {folder} cannot be offered: {error}",
                folder = folder.display(),
                error
            ));
            Default::default()
        });
        for damaged in damaged {
            let name = damaged.path.as_deref().map_or(tr("an unsaved effect").to_owned(), file_name);
            let (why, kept) = (damaged.why, damaged.kept_as.display());
            self.requests.warning(tr!(
                "The autosave of {name} cannot be read ({why}). It is kept as {kept}.",
                name,
                why,
                kept
            ));
        }
        if orphans.is_empty() {
            return;
        }
        let title = |orphan: &Orphan| format!("•  {}", document(&orphan.copy.version, &orphan.copy.origin).title());
        let titles: Vec<String> = orphans.iter().map(title).collect();
        let text = tr!(
            "MoteFX did not close properly. These effects had unsaved edits:\n\n{titles}",
            titles = titles.join("\n")
        );
        // The question holds them, so that "Later" lets another editor offer them.
        let to_recover = Rc::new(Cell::new(orphans));
        let to_discard = to_recover.clone();
        let question = Question::new("Recover unsaved work?", text)
            .answer("Recover", move |workspace| to_recover.take().into_iter().for_each(|it| workspace.recover(it)))
            .answer("Discard", move |_| to_discard.take().into_iter().for_each(|orphan| orphan.files.delete()));
        self.ask(question.cancel("Later"));
    }

    fn recover(&mut self, Orphan { copy, files }: Orphan) {
        let path = copy.origin.path.as_deref();
        let stale = path.and_then(|path| self.tab_of_file(path));
        let tab = self.add_tab(document(&copy.version, &copy.origin));
        (tab.file.base, tab.file.comments) = (copy.origin.base, copy.comments);
        tab.file.stamp = path.map(Stamp::of).unwrap_or_default();
        let id = tab.id;
        self.autosave.adopt(id, files);
        if let Some(stale) = stale.filter(|&id| self.tab_by_id(id).is_some_and(|tab| !tab.document.is_modified())) {
            self.remove_tab(stale);
        }
        if let Some(path) = path
            && motefx_assets::read_file(path).is_ok_and(|contents| Some(Digest::of(&contents)) != copy.origin.base)
        {
            let advice = "Saving will ask before it replaces the file. Save as keeps both.";
            self.requests.warning(tr!(
                "{name} has changed since these edits were made. {advice}",
                name = file_name(path),
                advice
            ));
        }
    }
}

fn document(version: &Version, origin: &Origin) -> Document {
    let to = motefx_presets::loader(origin.path.as_deref());
    let mut from = to.clone();
    origin.folder.iter().for_each(|folder| from.set_folder(folder));
    let version = if from.folder() == to.folder() { version.clone() } else { version.rebased(&mut from, to.folder()) };
    Document::unsaved(Effect::clone(&version.effect), origin.path.clone()).of_variant(version.variant)
}
