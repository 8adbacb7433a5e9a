//! Variants: making one, following its base, and reverting its overrides or pushing them to that.

use std::path::Path;
use std::sync::Arc;

use motefx_assets::{Base, Opened, Variant, find_file};
use motefx_effect::{Asset, Effect};

use super::open::is_file_of;
use super::{Question, Workspace, file_name};
use crate::chooser::FileRequest;
use crate::document::{Document, Version, next_serial};
use crate::edits::rebased;
use crate::inspector::OverrideEdit;
use crate::language::tr;
use crate::presets;
use crate::tab::{Tab, TabId};

fn version((effect, variant): (Effect, Variant)) -> Version {
    Opened { effect, variant: Some(variant) }.into()
}

/// Has a variant's tab take in any change to its base.
pub(super) fn follow_base(tab: &mut Tab) {
    let Some(own) = tab.document.variant().map(|variant| variant.base().clone()) else { return };
    let base = tab.base.take().filter(|base| base.file == own.file).unwrap_or_else(|| {
        let mut base = tab.preview.loader.base(&own.file, tab.document.path());
        // While it cannot be read, the last reading is more use than none.
        if base.fault.is_some() {
            base.effect.clone_from(&own.effect);
        }
        if base == *own { own } else { Arc::new(base) }
    });
    tab.document.follow_base(&base);
    tab.file.read.iter_mut().for_each(|read| _ = read.follow(&base));
    tab.base = Some(base);
}

impl Workspace {
    /// During a drag, the tabs that nobody sees wait for its end.
    pub(super) fn follow_bases(&mut self) {
        let is_dragging = self.ctx.input(|input| input.pointer.any_down());
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            if !is_dragging || index == self.active || tab.live_link.is_some() {
                follow_base(tab);
            }
        }
    }

    /// Opens a new variant of the active effect, which must have a file or be a preset. It starts as `changed`, if that
    /// is given, whose paths start from the active effect's folder.
    pub fn new_variant(&mut self, changed: Option<Effect>) {
        let (tab, mut loader) = (self.tab(), motefx_presets::loader(None));
        let (document, folder) = (&tab.document, tab.preview.loader.folder());
        let preset = document.saved().and_then(presets::name_of).map(Asset::builtin);
        let Some(file) = document.path().map(|path| loader.name_of(path)).or(preset) else {
            let text = tr("A variant names the file of its base, so this effect needs one first.");
            let id = tab.id;
            let save = move |workspace: &mut Self| workspace.save_as(id, |workspace, _| workspace.new_variant(None));
            return self.ask(Question::new("Save the effect first?", text).answer("Save…", save).cancel("Cancel"));
        };
        if let Some(path) = document.path() {
            loader.set_open_part(path, Some(Arc::new(document.effect.clone())));
        }
        let variant = Variant::of(loader.base(&file, None).into());
        let mut effect = rebased(changed.as_ref().unwrap_or(&document.effect), Some(folder), loader.folder());
        let title = Some(effect.name.trim()).filter(|name| !name.is_empty()).map_or(document.title(), str::to_owned);
        effect.name = tr!("{title} variant", title = &title[..title.floor_char_boundary(200)]);
        let (selection, camera, time) =
            (document.selection.clone(), tab.preview.camera.clone(), tab.preview.playback.time());
        let is_playing = tab.preview.playback.is_playing();
        self.tab_mut().is_stand_in = false;
        let tab = self.add_tab(Document::unsaved(effect, None).of_variant(Some(variant.into())));
        (tab.document.selection, tab.preview.camera) = (selection, camera);
        tab.preview.playback.set_playing(is_playing);
        tab.preview.playback.resume_at(time);
    }

    /// Shows the active variant's base in a tab.
    pub fn open_base(&mut self) {
        let tab = self.tab();
        let Some(Base { file, effect, .. }) = tab.document.variant().map(|it| Base::clone(it.base())) else { return };
        if let Asset::File(written) = file {
            return self.open(&find_file(tab.preview.loader.folder(), &written));
        }
        self.open_copy(&effect, None);
        self.requests.hint("The base comes with the editor, so this is a copy.");
    }

    /// Asks for an effect's file. A variant moves its overrides onto that, and any other effect becomes a variant of it.
    pub fn ask_for_base(&mut self) {
        let id = self.tab().id;
        self.choose_file(FileRequest::open("Choose a base", "Effects", &["json"]), move |workspace, file| {
            if let Err(why) = workspace.set_base(id, &file.path) {
                workspace.ask(Question::new(tr!("Cannot use {name} as the base", name = file_name(&file.path)), why));
            }
        });
    }

    fn set_base(&mut self, id: TabId, path: &Path) -> Result<(), String> {
        // An open effect may have been given another base since it was saved.
        let mut above = vec![path.to_owned()];
        for _ in 0..self.tabs.len() {
            let open = self.tabs.iter().filter(|tab| above.iter().any(|path| is_file_of(tab, path)));
            let bases: Vec<_> = open.filter_map(|tab| tab.document.variant()?.base().files.first().cloned()).collect();
            above.extend(bases.into_iter().filter(|base| !above.contains(base)).collect::<Vec<_>>());
        }
        let Some(tab) = self.tab_by_id(id) else { return Ok(()) };
        tab.preview.reload_assets();
        let file = tab.preview.loader.name_of(path);
        let base = Arc::new(tab.preview.loader.base(&file, tab.document.path()));
        if let Some(fault) = &base.fault {
            return Err(fault.clone());
        } else if above.iter().any(|path| is_file_of(tab, path)) {
            return Err(tr("It is a variant of this effect, so they would be each other's bases.").to_owned());
        }
        let document = &mut tab.document;
        document.set_version(version(match document.variant() {
            Some(variant) => variant.on_base(&document.effect, base),
            None => (document.effect.clone(), Variant::of(base)),
        }));
        document.describe("Choose the base");
        document.end_frame(false);
        Ok(())
    }

    /// Makes the active variant an effect of its own, which no longer follows its base.
    pub fn detach(&mut self) {
        let document = &mut self.tab_mut().document;
        let effect = document.snapshot();
        document.set_version(Version { effect, variant: None });
        document.describe("Detach from the base");
        document.end_frame(false);
    }

    pub fn edit_overrides(&mut self, OverrideEdit { keys, pushes }: OverrideEdit) {
        follow_base(self.tab_mut());
        let (id, document) = (self.tab().id, &mut self.tab_mut().document);
        let Some(variant) = document.variant().cloned() else { return };
        // The name tells a variant from its base, so it is not among all the overrides.
        let chosen = |key: &str| keys.as_ref().map_or(key != "name", |keys| keys.iter().any(|own| own == key));
        document.end_frame(false);
        if !pushes {
            document.set_version(version(variant.reverted(&document.effect, &chosen)));
            document.describe("Revert to the base");
            return document.end_frame(false);
        }
        let (Asset::File(written), None) = (&variant.base().file, &variant.base().fault) else {
            return self.requests.hint("Only a base that has a file of its own, and that can be read, can be changed.");
        };
        let (effect, rest) = variant.pushed(&document.effect, &chosen);
        let (folder, was_stand_in) =
            (self.tab().preview.loader.folder().to_owned(), std::mem::take(&mut self.tab_mut().is_stand_in));
        let path = find_file(&folder, written);
        self.open(&path);
        let (base_tab, serial) = (self.tab_of_file(&path), next_serial());
        self.activate(id);
        self.tab_mut().is_stand_in = was_stand_in;
        let Some(base) = base_tab.and_then(|id| self.tab_by_id(id)) else { return };
        *base.document.effect = rebased(&rest.base().effect, Some(&folder), base.preview.loader.folder());
        base.document.end_shared_step("Push to the base", serial);
        let tab = self.tab_mut();
        tab.document.set_version(version((effect, rest)));
        tab.document.end_shared_step("Push to the base", serial);
        tab.base = None;
        self.requests.info(tr!("Pushed to {name}, which is open in a tab until you save it.", name = file_name(&path)));
    }
}
