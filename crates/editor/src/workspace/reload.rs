//! Follows files that another program changes.

use std::path::Path;

use super::{Question, Workspace, file_name, read};
use crate::document::Version;
use crate::file_state::Digest;
use crate::language::tr;
use crate::stamp::Stamp;
use crate::tab::{Tab, TabId};

impl Workspace {
    /// Takes in whatever has changed among a tab's files.
    pub(super) fn check_disk(&mut self, id: TabId) {
        let Some(tab) = self.tab_by_id(id) else { return };
        tab.preview.reload_assets();
        tab.base = None;
        tab.live_link.iter_mut().for_each(|link| link.invalidate());
        let Some(path) = tab.document.path().map(Path::to_owned) else { return };
        let stamp = Stamp::of(&path);
        if std::mem::replace(&mut tab.file.stamp, stamp) == stamp {
            return;
        }
        let name = file_name(&path);
        let (contents, version) = match read(tab, &path) {
            Ok(read) => read,
            Err(why) => {
                tab.set_saved(path, None);
                let text =
                    tr!("{name} changed on disk and cannot be read, so what is open here stays. {why}", name, why);
                return self.requests.warning(text);
            }
        };
        tab.set_saved(path.clone(), Some(version.clone()));
        if adopt_if_harmless(tab, &path, &contents, &version) {
            return;
        }
        let has_edits = tab.file.read != Some(tab.document.version());
        let reload = move |workspace: &mut Self| {
            let Some(tab) = workspace.tab_by_id(id) else { return };
            tab.document.set_version(version);
            tab.document.describe("Reload from disk");
            tab.document.end_frame(false);
            tab.file.adopt(&path, &contents, tab.document.version());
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

/// Whether a save would lose nothing of `contents`, which hold `version`. That is so if they differ from the tab's base,
/// or from the open effect, in no more than layout and comments. The tab then takes on their comments.
pub(super) fn adopt_if_harmless(tab: &mut Tab, path: &Path, contents: &[u8], version: &Version) -> bool {
    if tab.file.base == Some(Digest::of(contents)) {
        return true;
    }
    let harmless = tab.file.read.as_ref() == Some(version) || tab.document.version() == *version;
    if harmless {
        tab.file.adopt(path, contents, version.clone());
        tab.reported = None;
    }
    harmless
}
