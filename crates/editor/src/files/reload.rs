//! Follows files that another program changes.

use std::path::Path;

use super::{file_name, read};
use crate::Editor;
use crate::dialogs::Prompt;
use crate::tab::TabId;
use crate::watch::Stamp;

impl Editor {
    /// Takes in whatever has changed among a tab's files.
    pub(crate) fn check_disk(&mut self, id: TabId) {
        let Some(tab) = self.tab_by_id(id) else { return };
        tab.preview.reload_assets();
        let Some(path) = tab.document.path().map(Path::to_owned) else { return };
        let stamp = Stamp::of(&path);
        if std::mem::replace(&mut tab.stamp, stamp) == stamp {
            return;
        }
        let name = file_name(&path);
        let effect = match read(&path) {
            Ok(parsed) if tab.document.saved().is_some_and(|saved| **saved == parsed.effect) => return,
            Ok(parsed) => parsed.effect,
            Err(why) => {
                tab.set_saved(path, None);
                return self
                    .requests
                    .warning(format!("{name} changed on disk and cannot be read, so what is open here stays. {why}"));
            }
        };
        // A file that was unreadable for a moment is no reason to ask.
        let has_edits = tab.last_synced.as_deref() != Some(&tab.document.effect) && tab.document.effect != effect;
        tab.set_saved(path, Some(effect.clone()));
        let reload = move |editor: &mut Self| {
            let Some(tab) = editor.tab_by_id(id) else { return };
            tab.document.effect = effect;
            tab.document.describe("Reload from disk");
            tab.document.end_frame(false);
        };
        if has_edits {
            self.activate(id);
            let text = "Reloading replaces your unsaved edits. You can undo it.";
            self.show(
                Prompt::new(format!("{name} changed on disk"), text).button("Reload", reload).cancel("Keep my edits"),
            );
        } else {
            reload(self);
            self.requests.info(format!("Reloaded {name}"));
        }
    }
}
