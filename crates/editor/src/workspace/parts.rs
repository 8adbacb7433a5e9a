//! Parts: making one, choosing one, opening one, and showing its unsaved edits wherever it is used.

use std::path::{Path, PathBuf};

use motefx_assets::{find_file, folder_of, protect_inputs, save_effect};
use motefx_effect::Asset;
use motefx_effect::model::{Item, Part};
use motefx_effect::param::Kind;

use super::{Question, Workspace, already_exists, file_name};
use crate::chooser::{ChosenFile, FileRequest};
use crate::document::file_stem;
use crate::edits::{groups, items};
use crate::language::tr;
use crate::preview::OpenParts;
use crate::tab::{Tab, TabId};
use crate::widgets::sentence_case;

fn title_of(path: &Path) -> String {
    sentence_case(&path.file_stem().unwrap_or_default().to_string_lossy())
}

impl Workspace {
    /// Asks for a file, moves the selection into it, and leaves a part that names it in its place.
    pub fn ask_to_make_part(&mut self) {
        let (id, document) = (self.tab().id, &self.tab().document);
        // What can be known to fail is said before a file is chosen.
        let stem = match groups::extract(document, "part") {
            Ok(extracted) => file_stem(extracted.rest.item(extracted.id).map_or("part", Item::name)),
            Err(why) => return self.requests.error(why),
        };
        let request = FileRequest::save("Save the part", "Effects", &stem, &["json"]);
        self.choose_file(request, move |workspace, ChosenFile { path, is_taken }| {
            let question = already_exists(&path);
            let make = move |workspace: &mut Self| {
                if let Err(why) = workspace.make_part(id, &path) {
                    workspace.ask(Question::new(tr!("Cannot make {name} a part", name = file_name(&path)), why));
                }
            };
            if is_taken { workspace.ask(Question::replace(question, make)) } else { make(workspace) }
        });
    }

    fn make_part(&mut self, id: TabId, path: &Path) -> Result<(), String> {
        if self.tab_of_file(path).is_some() {
            return Err("That file is open in a tab. Choose another name.".into());
        }
        let Some(tab) = self.tab_by_id(id) else { return Ok(()) };
        protect_inputs(&[path.to_owned()], &[tab.files(), tab.file.imported_from.clone()].concat())?;
        let groups::Extracted { mut rest, id, part } = groups::extract(&tab.document, &title_of(path))?;
        let loader = &mut tab.preview.loader;
        save_effect(&loader.rebased(&part, &folder_of(path)), path).map_err(|why| why.to_string())?;
        loader.refresh();
        let file = loader.link(path, Kind::Effect).map_err(|why| why.to_string())?;
        rest.item_mut(id).and_then(Item::as_part_mut).into_iter().for_each(|part| part.file = file.clone());
        tab.preview.reload_assets();
        *tab.document.effect = rest;
        tab.document.selection.select([id]);
        tab.document.describe("Make a reusable part");
        self.requests.info(tr!("Saved {name}. Double-click the part to edit it.", name = file_name(path)));
        Ok(())
    }

    /// Asks for an effect's file, and adds it as a part.
    pub fn ask_to_add_part(&mut self) {
        let id = self.tab().id;
        self.choose_file(FileRequest::open("Choose a part", "Effects", &["json"]), move |workspace, file| {
            if workspace.activate(id) {
                workspace.add_part(&file.path);
            }
        });
    }

    pub(super) fn add_part(&mut self, path: &Path) {
        let Some(asset) = self.link(path, Kind::Effect) else { return };
        let mut part = Part::default();
        (part.name, part.file) = (title_of(path), asset);
        match self.add_item(part.into()) {
            Ok(()) => self.tab_mut().document.describe("Add part"),
            Err(why) => self.requests.error(why),
        }
    }

    /// Adds an item at the selection. For a part that does not loop, it lengthens an effect that is too short to hold it.
    pub fn add_item(&mut self, item: Item) -> Result<(), String> {
        let tab = self.tab_mut();
        let inner = item.as_part().and_then(|part| tab.preview.loader.part(&part.file).ok());
        let members = item.members().iter().filter_map(Item::as_emitter);
        let has_decal = members.flat_map(|own| own.materials()).any(|(_, material)| material.decal.is_some());
        items::add(&mut tab.document, vec![item])?;
        let effect = &mut tab.document.effect;
        // A decal shows only on something solid.
        effect.display.floor |= has_decal && effect.backdrop.models.is_empty();
        if let Some(inner) = inner.filter(|own| !own.looping && !own.seamless && own.duration > effect.duration) {
            effect.duration = inner.duration;
            self.requests
                .info(tr!("The effect now lasts {duration} s, to hold the whole part.", duration = inner.duration));
        }
        Ok(())
    }

    /// Shows the selected part in a tab of its own.
    pub fn open_part(&mut self) {
        let tab = self.tab_mut();
        let Some(Item::Part(Part { file, name, .. })) = tab.document.primary().cloned() else { return };
        if let Asset::File(written) = &file {
            let path = find_file(tab.preview.loader.folder(), written);
            return self.open(&path);
        }
        let folder = tab.preview.loader.folder().to_owned();
        match tab.preview.loader.part(&file) {
            Ok(effect) => {
                self.open_copy(&effect, Some(&folder));
                self.requests.hint(tr!(
                    "{name} has no file of its own, so this is a copy. Unpack it to edit it in place.",
                    name
                ));
            }
            Err(why) => self.ask(Question::new(tr!("Cannot open {name}", name), why.to_string())),
        }
    }

    /// Gives each tab the unsaved versions of the other tabs' files, to play in place of those on the disk.
    pub(super) fn share_unsaved_parts(&mut self) {
        // A variant with no base is not whole, and may be in a circle with the tab that would be given it.
        let is_whole = |tab: &Tab| tab.document.variant().is_none_or(|variant| variant.base().fault.is_none());
        let edited = self
            .tabs
            .iter_mut()
            .filter(|tab| tab.document.path().is_some() && is_whole(tab) && tab.document.was_modified());
        let unsaved: Vec<_> = edited
            .filter_map(|tab| Some((tab.id, PathBuf::from(tab.document.path()?), tab.document.last_snapshot().clone())))
            .collect();
        for tab in &mut self.tabs {
            let others = unsaved.iter().filter(|(id, ..)| *id != tab.id);
            let parts = OpenParts(others.map(|(_, path, effect)| (path.clone(), effect.clone())).collect());
            if tab.preview.set_open_parts(parts) {
                tab.base = None;
                tab.live_link.iter_mut().for_each(|link| link.invalidate());
                self.ctx.request_repaint();
            }
        }
    }
}
