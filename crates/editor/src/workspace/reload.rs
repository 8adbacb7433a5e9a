//! Follows files that another program changes.

use std::path::Path;
use std::sync::Arc;

use motefx_effect::Effect;

use super::{Question, Workspace, file_name, read};
use crate::file_state::Digest;
use crate::language::tr;
use crate::stamp::Stamp;
use crate::tab::{Tab, TabId};

impl Workspace {
    /// Takes in whatever has changed among a tab's files.
    pub(super) fn check_disk(&mut self, id: TabId) {
        let Some(tab) = self.tab_by_id(id) else { return };
        tab.preview.reload_assets();
        tab.live_link.iter_mut().for_each(|link| link.invalidate());
        let Some(path) = tab.document.path().map(Path::to_owned) else { return };
        let stamp = Stamp::of(&path);
        if std::mem::replace(&mut tab.file.stamp, stamp) == stamp {
            return;
        }
        let name = file_name(&path);
        let (contents, effect) = match read(&path) {
            Ok(read) => read,
            Err(why) => {
                tab.set_saved(path, None);
                let text =
                    tr!("{name} changed on disk and cannot be read, so what is open here stays. {why}", name, why);
                return self.requests.warning(text);
            }
        };
        tab.set_saved(path.clone(), Some(effect.clone()));
        if adopt_if_harmless(tab, &path, &contents, &effect) {
            return;
        }
        let has_edits = tab.file.base_effect.as_deref() != Some(&tab.document.effect);
        let reload = move |workspace: &mut Self| {
            let Some(tab) = workspace.tab_by_id(id) else { return };
            tab.document.effect = effect;
            tab.document.describe("Reload from disk");
            tab.document.end_frame(false);
            tab.file.adopt(&path, &contents, tab.document.snapshot());
        };
        if has_edits {
            self.activate(id);
            let text = "Reloading replaces your unsaved edits. You can undo it.";
            let question = Question::new(tr!("{name} changed on disk", name), text);
            self.ask(question.answer("Reload", reload).cancel("Keep my edits"));
        } else {
            reload(self);
            self.requests.info(tr!("Reloaded {name}", name));
        }
    }
}

/// Whether a save would lose nothing of `contents`, which hold `effect`. That is so if they differ from the tab's base,
/// or from the open effect, in no more than layout and comments. The tab then takes on their comments.
pub(super) fn adopt_if_harmless(tab: &mut Tab, path: &Path, contents: &[u8], effect: &Effect) -> bool {
    if tab.file.base == Some(Digest::of(contents)) {
        return true;
    }
    let harmless = tab.file.base_effect.as_deref() == Some(effect) || tab.document.effect == *effect;
    if harmless {
        tab.file.adopt(path, contents, Arc::new(effect.clone()));
        tab.reported = None;
    }
    harmless
}
