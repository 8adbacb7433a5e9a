//! Carries out the commands that concern the selected material: its graph, and its file.

use egui::Pos2;
use motefx_assets::graph::to_graph;
use motefx_assets::{find_file, folder_of, material_file, save_effect};
use motefx_effect::Asset;
use motefx_effect::model::Material;
use motefx_effect::param::Kind;

use super::Editor;
use crate::chooser::{ChosenFile, FileRequest};
use crate::commands::Command;
use crate::dialogs::{TextureDialog, picker};
use crate::graph::Site;
use crate::language::tr;
use crate::tab::TabId;

impl Editor {
    fn material(&self) -> Option<(Site, &Material)> {
        let site = Site::of(&self.tab().document)?;
        Some((site, site.material(&self.tab().document.effect)?))
    }

    /// Whether a command for a material can be run, or `None` if it is another command.
    pub(super) fn suits_material(&self, command: Command) -> Option<bool> {
        let state = self.material().map(|(_, material)| (material.file != Asset::None, material.graph.is_some()));
        Some(match command {
            Command::ConvertToGraph => state == Some((false, false)),
            Command::AddNode | Command::RemoveGraph => state == Some((false, true)),
            Command::RenderTexture => state == Some((false, true)) && self.graphics.gpu.is_some(),
            Command::SaveMaterial => matches!(state, Some((false, _))),
            Command::OpenMaterial | Command::UnshareMaterial => matches!(state, Some((true, _))),
            _ => return None,
        })
    }

    pub(super) fn run_on_material(&mut self, command: Command, corner: Option<Pos2>) {
        let Some((site, material)) = self.material().map(|(site, material)| (site, material.clone())) else { return };
        let (id, tab) = (self.tab().id, self.workspace.tab_mut());
        match command {
            Command::AddNode => {
                self.settings.layout.graph.shown = true;
                self.dialogs.open(picker::nodes(corner, &tab.document.effect.parameters));
            }
            Command::ConvertToGraph => {
                self.settings.layout.graph.shown = true;
                let converted = to_graph(&material, site.wraps(&tab.document.effect));
                match converted.graph.as_ref().and_then(|graph| graph.analyse().faults.into_iter().next()) {
                    Some(fault) => self
                        .requests
                        .error(tr!("The material is too large for a graph: {message}.", message = fault.message)),
                    None => self.set_material(site, converted, command),
                }
            }
            Command::RemoveGraph => {
                let mut plain = material;
                plain.graph = None;
                self.set_material(site, plain, command);
            }
            Command::RenderTexture => {
                let (node, Some(gpu)) = (self.panels.graph.node(tab), self.graphics.gpu.clone()) else { return };
                self.dialogs.open(TextureDialog::new(tab, site, node.map(|(_, index)| index), gpu));
            }
            Command::SaveMaterial => {
                let stem = format!("{}_material", tab.document.file_stem());
                let request = FileRequest::save("Save the material", "MoteFX effects", &stem, &["json"]);
                self.choose_file(request, move |editor, file| editor.save_material(id, site, &file));
            }
            Command::OpenMaterial => {
                if let Asset::File(path) = &material.file {
                    let path = find_file(tab.preview.loader.folder(), path);
                    self.open(&path);
                }
            }
            _ => match tab.preview.loader.shared_material(&material, &mut tab.document.effect.parameters) {
                Ok(own) => self.set_material(site, own, command),
                Err(why) => self.requests.error(why.to_string()),
            },
        }
    }

    fn set_material(&mut self, site: Site, material: Material, command: Command) {
        if let Some(own) = site.material_mut(&mut self.tab_mut().document.effect) {
            *own = material;
        }
        self.finish_edit(Ok(command.label().trim_end_matches('…').to_owned()));
    }

    /// Writes a material to a file of its own, and has the emitter use that.
    fn save_material(&mut self, id: TabId, site: Site, ChosenFile { path, is_taken }: &ChosenFile) {
        if !self.workspace.activate(id) {
            return;
        }
        let tab = self.workspace.tab_mut();
        let Some(material) = site.material(&tab.document.effect) else { return };
        if *is_taken || motefx_assets::protect_inputs(std::slice::from_ref(path), &tab.files()).is_err() {
            return self.requests.error(tr!("{path} is in use. Choose another name.", path = path.display()));
        }
        let alone = material_file(material, &site.title(&tab.document.effect), &tab.document.effect);
        let mut shared = Material::default();
        (shared.sort, shared.order) = (material.sort, material.order);
        let saved = save_effect(&tab.preview.loader.rebased(&alone, &folder_of(path)), path);
        tab.preview.loader.refresh();
        match saved.and_then(|()| tab.preview.loader.link(path, Kind::Effect)) {
            Ok(file) => {
                shared.file = file;
                self.set_material(site, shared, Command::SaveMaterial);
                self.requests
                    .info(tr!("Saved the material as {path}, which the emitter now uses", path = path.display()));
            }
            Err(why) => self.requests.error(why.to_string()),
        }
    }
}
