//! Offers the work that an earlier run left unsaved.

use std::path::PathBuf;

use super::{file_name, rebased};
use crate::Editor;
use crate::autosave::{self, Orphan};
use crate::dialogs::Prompt;
use crate::document::Document;

impl Editor {
    pub(crate) fn offer_recovery(&mut self) {
        let folder = self.host.recovery_folder();
        let mut orphans = autosave::orphans(&folder).unwrap_or_else(|error| {
            let text = format!("Any autosaves in {} cannot be offered: {error}", folder.display());
            self.requests.warning(text);
            Vec::new()
        });
        for Orphan { effect, origin, slot } in orphans.extract_if(.., |orphan| orphan.effect.is_err()) {
            let name = origin.path.as_deref().map_or("an unsaved effect".to_owned(), file_name);
            let (why, kept) = (effect.err().unwrap_or_default(), slot.set_aside());
            let text = format!("The autosave of {name} cannot be read ({why}). It is kept as {}.", kept.display());
            self.requests.warning(text);
        }
        let documents: Vec<Document> = orphans.iter().filter_map(recovered).collect();
        if documents.is_empty() {
            return;
        }
        let titles: Vec<String> = documents.iter().map(|document| format!("•  {}", document.title())).collect();
        let text = format!("MoteFX did not close properly. These effects had unsaved edits:\n\n{}", titles.join("\n"));
        self.show(Prompt::new("Recover unsaved work?", text).cancel("Later").choice(
            ["Recover", "Discard"],
            |editor, choice| {
                for (orphan, document) in orphans.into_iter().zip(documents) {
                    if choice == 0 {
                        let stale = document.path().and_then(|path| editor.tab_of_file(path));
                        let id = editor.add_tab(document);
                        editor.autosave.adopt(id, orphan.slot);
                        let stale =
                            stale.filter(|&id| editor.tab_by_id(id).is_some_and(|tab| !tab.document.is_modified()));
                        stale.into_iter().for_each(|id| editor.remove_tab(id));
                    } else {
                        orphan.slot.delete();
                    }
                }
            },
        ));
    }
}

fn recovered(orphan: &Orphan) -> Option<Document> {
    let path: Option<PathBuf> = orphan.origin.path.clone();
    let to = motefx_presets::loader(path.as_deref());
    Some(Document::unsaved(rebased(orphan.effect.as_ref().ok()?, orphan.origin.folder.as_deref(), to.folder()), path))
}
