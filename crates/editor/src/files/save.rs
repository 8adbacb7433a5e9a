//! Saving and exporting.

use std::path::{Path, PathBuf};

use motefx_assets::{Packaging, folder_of};

use super::file_name;
use crate::Editor;
use crate::app::Finish;
use crate::chooser::Request;
use crate::dialogs::Prompt;
use crate::job::Job;
use crate::tab::TabId;
use crate::watch::Stamp;

/// What to do once a tab is saved.
pub type AfterSave = fn(&mut Editor, TabId);

impl Editor {
    /// A name for the active effect's files that every system accepts.
    pub(crate) fn file_stem(&self) -> String {
        let document = &self.tab().document;
        let title = if document.path().is_some() {
            document.title()
        } else {
            document.title().to_lowercase().replace(' ', "_")
        };
        title
            .chars()
            .take(60)
            .map(|letter| if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter })
            .collect()
    }

    pub(crate) fn save(&mut self, after: AfterSave) {
        let tab = self.tab();
        let Some(path) = tab.document.path().map(Path::to_owned) else { return self.save_as(after) };
        let id = tab.id;
        if path.exists() && Stamp::of(&path) != tab.stamp {
            let text = "Another program changed it since it was opened here. Saving replaces those changes.";
            let prompt = Prompt::new(format!("{} changed on disk", file_name(&path)), text);
            self.show(prompt.button("Save anyway", move |editor| editor.save_to(id, path, after)).cancel("Cancel"));
        } else {
            self.save_to(id, path, after);
        }
    }

    pub(crate) fn save_as(&mut self, after: AfterSave) {
        let id = self.tab().id;
        let request = Request::save("Save the effect", "Effects", &self.file_stem(), "json");
        self.choose_file(request, move |editor, path| editor.save_to(id, path, after));
    }

    fn save_to(&mut self, id: TabId, path: PathBuf, after: AfterSave) {
        if !self.activate(id) {
            return;
        }
        let tab = self.tab_mut();
        let folder = folder_of(&path);
        let moved = folder != tab.preview.loader.folder();
        let effect = tab.preview.loader.rebased(&tab.document.effect, &folder);
        if let Err(why) = motefx_assets::save_effect(&effect, &path) {
            let text = format!("{why}\n\nThe file on disk is as it was, and your work is still open.");
            let prompt = Prompt::new(format!("Cannot save {}", file_name(&path)), text);
            return self.show(prompt.button("Save elsewhere…", move |editor| editor.save_as(after)));
        }
        if moved {
            tab.document.rewrite(|effect| *effect = tab.preview.loader.rebased(effect, &folder));
            tab.preview.loader.set_folder(folder);
        }
        tab.document.effect.clone_from(&effect);
        tab.stamp = Stamp::of(&path);
        tab.set_saved(path.clone(), Some(effect));
        self.settings.remember(&path);
        self.save_settings();
        // Last, since a warning about the settings would take its place.
        self.requests.info(format!("Saved {}", file_name(&path)));
        after(self, id);
    }

    /// Saves a copy, with its images inside, where the preset browser finds it.
    pub(crate) fn save_as_preset(&mut self) {
        let folder = self.host.presets_folder();
        let (id, path) = (self.tab().id, folder.join(format!("{}.json", self.file_stem())));
        let write = move |editor: &mut Self, path: PathBuf| {
            let Some(tab) = editor.tab_by_id(id) else { return };
            let written = tab.preview.loader.embed(&tab.document.effect).and_then(|embedded| {
                std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
                let has_files = !tab.preview.loader.files(&tab.document.effect).is_empty();
                motefx_assets::save_effect(if has_files { &embedded } else { &tab.document.effect }, &path)
            });
            match written {
                Ok(()) => editor.requests.info(format!("Saved {} to your presets", file_name(&path))),
                Err(why) => editor.show(Prompt::new("Cannot save the preset", why.to_string())),
            }
        };
        self.confirm_replace(path, Box::new(write));
    }

    pub(crate) fn export(&mut self, packaging: Packaging) {
        let id = self.tab().id;
        let request = Request::save("Export for a game", "Effects", &format!("{}.export", self.file_stem()), "json");
        self.choose_file(request, move |editor, path| {
            let Some(tab) = editor.tab_by_id(id) else { return };
            let (mut loader, effect) = (tab.preview.loader.clone(), tab.document.effect.clone());
            let source = tab.document.path().map(Path::to_owned);
            let work = move || -> Finish {
                let outcome = motefx_bake::export::export(
                    &mut loader,
                    &effect,
                    source.as_deref(),
                    &path,
                    packaging,
                    motefx_assets::Replace::OwnOutput,
                );
                Box::new(move |editor| match outcome {
                    Ok(warnings) if warnings.is_empty() => {
                        editor.requests.info(format!("Exported {}", file_name(&path)))
                    }
                    Ok(warnings) => {
                        let lines: Vec<String> = warnings.iter().take(4).map(ToString::to_string).collect();
                        editor.requests.warning(format!(
                            "Exported {}, with warnings:\n{}",
                            file_name(&path),
                            lines.join("\n")
                        ));
                    }
                    Err(why) => {
                        editor.show(Prompt::new(format!("Cannot export {}", file_name(&path)), why.to_string()))
                    }
                })
            };
            editor.jobs.push(Job::start(&editor.ctx, work));
        });
    }
}
