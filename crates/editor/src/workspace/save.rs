//! Saving effects. Nothing that another program or person wrote is replaced without a question.

use std::path::{Path, PathBuf};

use motefx_assets::{check_replaceable, folder_of, protect_inputs};
use motefx_effect::model::Projection;

use super::open::is_file_of;
use super::reload::adopt_if_harmless;
use super::{Event, Question, Workspace, already_exists, file_name, read};
use crate::chooser::{ChosenFile, FileRequest};
use crate::file_state::Digest;
use crate::language::tr;
use crate::stamp::Stamp;
use crate::tab::{Tab, TabId};
use crate::viewport::camera_to_save;

/// What to do once a tab is saved.
pub type AfterSave = fn(&mut Workspace, TabId);

impl Workspace {
    pub fn save(&mut self, id: TabId, after: AfterSave) {
        match self.tab_by_id(id).map(|tab| tab.document.path().map(Path::to_owned)) {
            Some(Some(path)) => self.save_to(id, ChosenFile { path, is_taken: false }, after),
            Some(None) => self.save_as(id, after),
            None => {}
        }
    }

    pub fn save_as(&mut self, id: TabId, after: AfterSave) {
        let Some(stem) = self.tab_by_id(id).map(|tab| tab.document.file_stem()) else { return };
        let request = FileRequest::save("Save the effect", "Effects", &stem, &["json"]);
        self.choose_file(request, move |workspace, file| workspace.save_to(id, file, after));
    }

    /// Asks first if the file holds something that would be lost.
    fn save_to(&mut self, id: TabId, file: ChosenFile, after: AfterSave) {
        if !self.activate(id) {
            return;
        }
        let (tab, path) = (self.tab_mut(), file.path.clone());
        // A variant in a circle is among its own bases, and may still be saved.
        let bases = tab.document.variant().filter(|_| !is_file_of(tab, &path)).map(|it| it.base().files.clone());
        let inputs = [bases.unwrap_or_default(), tab.file.imported_from.clone()].concat();
        if let Err(why) = protect_inputs(std::slice::from_ref(&path), &inputs) {
            return self.cannot_save(id, &path, why, after);
        }
        let stamp = Stamp::of(&path);
        let Some((title, text, verb)) = objection(tab, &file) else { return self.write(id, path, after) };
        // The answer holds only for the file as it was when the question was asked.
        let agreed = move |workspace: &mut Self| match Stamp::of(&path) == stamp {
            true => workspace.write(id, path, after),
            false => workspace.save_to(id, file, after),
        };
        self.ask(Question::new(title, text).answer(verb, agreed).cancel("Cancel"));
    }

    fn write(&mut self, id: TabId, path: PathBuf, after: AfterSave) {
        let Some(tab) = self.tab_by_id(id) else { return };
        let in_2d = keep_2d_view(tab);
        let folder = folder_of(&path);
        let version = tab.document.version().rebased(&mut tab.preview.loader, &folder);
        let saved = match tab.file.comments.save_as(&version.effect, version.variant.as_deref(), &path) {
            Ok(saved) => saved,
            Err(why) => return self.cannot_save(id, &path, why.to_string(), after),
        };
        if folder != tab.preview.loader.folder() {
            tab.document.rewrite(|version| *version = version.rebased(&mut tab.preview.loader, &folder));
            tab.preview.loader.set_folder(folder);
        }
        tab.document.set_version(version.clone());
        tab.set_saved(path.clone(), Some(version));
        tab.base = None;
        (tab.file.stamp, tab.file.base) = (Stamp::of(&path), Some(Digest::of(saved.text.as_bytes())));
        (tab.file.read, tab.file.imported_from) = (Some(tab.document.version()), Vec::new());
        self.requests.info(match &saved.orphans[..] {
            [] => tr!("Saved {name}", name = file_name(&path)),
            gone => tr!(
                "Saved {name}. The comments on {gone} are still in it.",
                name = file_name(&path),
                gone = gone.join(", ")
            ),
        });
        self.events.push(Event::Saved { path, in_2d });
        self.rescan_project();
        after(self, id);
    }

    fn cannot_save(&mut self, id: TabId, path: &Path, why: String, after: AfterSave) {
        let text = tr!("{why}\n\nThe file on disk is as it was, and your work is still open.", why);
        let question = Question::new(tr!("Cannot save {name}", name = file_name(path)), text);
        self.ask(question.answer("Save elsewhere…", move |workspace| workspace.save_as(id, after)));
    }

    /// Saves a copy of the active effect, with its images inside, in the folder of the user's presets.
    pub fn save_as_preset(&mut self, folder: &Path) {
        let (id, path) = (self.tab().id, folder.join(format!("{}.json", self.tab().document.file_stem())));
        if path.exists() {
            self.ask(Question::replace(already_exists(&path), move |workspace| workspace.write_preset(id, &path)));
        } else {
            self.write_preset(id, &path);
        }
    }

    fn write_preset(&mut self, id: TabId, path: &Path) {
        let Some(tab) = self.tab_by_id(id) else { return };
        keep_2d_view(tab);
        let (effect, folder) = (&tab.document.effect, folder_of(path));
        let written = tab.preview.loader.embed(effect).and_then(|embedded| {
            std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            let has_files = !tab.preview.loader.files(effect).is_empty();
            // A backdrop and sounds are never embedded, so their paths have to lead from the new folder.
            let embedded = tab.preview.loader.rebased(&embedded, &folder);
            tab.file.comments.save(if has_files { &embedded } else { effect }, path)
        });
        match written {
            Ok(_) => self.requests.info(tr!("Saved {name} to your presets", name = file_name(path))),
            Err(why) => self.ask(Question::new("Cannot save the preset", why.to_string())),
        }
    }
}

/// The title, text and button of the question to ask before the tab is saved to `file`, if there is one.
fn objection(tab: &mut Tab, file: &ChosenFile) -> Option<(String, String, &'static str)> {
    let path = &file.path;
    if is_file_of(tab, path) {
        // The contents are compared, since a time of change can be too coarse, or be put back.
        let text = match read(tab, path) {
            Ok((contents, version)) if adopt_if_harmless(tab, path, &contents, &version) => return None,
            Ok(_) => "It was changed outside this tab. Saving replaces those changes.".to_owned(),
            Err(why) => tr!(
                "It was changed outside this tab and cannot be read, as when a merge is not finished. Saving replaces \
                 all that it holds.\n\n{why}",
                why
            ),
        };
        return Some((tr!("{name} changed on disk", name = file_name(path)), text, "Save anyway"));
    }
    let is_import = !tab.file.imported_from.is_empty();
    let refusal = check_replaceable(path, &[], "import").err().filter(|_| is_import);
    let why = refusal.map(|refusal| format!("{refusal}.")).or(file.is_taken.then(|| already_exists(path)))?;
    Some(("Replace the file?".to_owned(), why, "Replace"))
}

/// Gives an effect that is shown in 2D that view as its camera, unless it has one or would open so anyway. Returns
/// whether it is shown in 2D.
fn keep_2d_view(tab: &mut Tab) -> bool {
    let Some(view) = tab.preview.camera.as_ref().filter(|view| view.projection == Projection::Flat) else {
        return false;
    };
    let document = &mut tab.document;
    if document.effect.camera.is_none() && !document.effect.is_flat() {
        document.end_frame(false);
        document.effect.camera = Some(camera_to_save(view));
        document.describe("Save view");
        document.end_frame(false);
    }
    true
}
