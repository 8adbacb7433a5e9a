//! Images and meshes that are chosen, and anything that is dropped on the window.

use std::path::Path;

use motefx_assets::{FIELD_EXTENSIONS, IMAGE_EXTENSIONS, MESH_EXTENSIONS};
use motefx_effect::Asset;
use motefx_effect::model::{MeshRenderer, Renderer};
use motefx_effect::param::Kind;

use super::{Question, Workspace, file_name};
use crate::chooser::{ChosenFile, FileRequest, has_extension};
use crate::edits::{fields, items, templates, textures};
use crate::inspector::FileWanted;
use crate::language::tr;

impl Workspace {
    pub fn take_dropped_file(&mut self, path: &Path) {
        if has_extension(path, IMAGE_EXTENSIONS) {
            self.use_dropped_asset(path, Kind::Texture);
        } else if has_extension(path, MESH_EXTENSIONS) {
            self.use_dropped_asset(path, Kind::Mesh);
        } else if has_extension(path, motefx_sound::SOUND_EXTENSIONS) {
            self.use_preview_file(path, Kind::Sound, super::PreviewFile::Sound(None));
        } else {
            self.open(path);
        }
    }

    pub(super) fn link(&mut self, path: &Path, kind: Kind) -> Option<Asset> {
        let linked = self.tab_mut().preview.loader.link(path, kind);
        linked
            .map_err(|why| self.ask(Question::new(tr!("Cannot use {name}", name = file_name(path)), why.to_string())))
            .ok()
    }

    /// Gives an image or a mesh to the selected emitters, or to a new one.
    fn use_dropped_asset(&mut self, path: &Path, kind: Kind) {
        let Some(asset) = self.link(path, kind) else { return };
        let document = &mut self.tabs[self.active].document;
        if items::selected_emitters(document).next().is_none() {
            let mut emitter = templates::basic();
            emitter.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if let Err(why) = items::add(document, vec![emitter.into()]) {
                return self.requests.error(why);
            }
        }
        for emitter in items::selected_emitters(document) {
            if kind == Kind::Texture
                && matches!(emitter.renderer, Renderer::None(_) | Renderer::Point(_) | Renderer::Line(_))
            {
                fields::change_type(&mut emitter.renderer, "billboard");
            }
            let before = emitter.clone();
            match (&mut emitter.renderer, kind) {
                (renderer, Kind::Texture) => {
                    renderer.material_mut().into_iter().for_each(|own| own.texture = asset.clone())
                }
                (Renderer::Mesh(own), _) => own.mesh = asset.clone(),
                (renderer, _) => {
                    let mut drawn = MeshRenderer::default();
                    drawn.mesh = asset.clone();
                    *renderer = Renderer::Mesh(drawn);
                }
            }
            textures::adapt_materials(&before, emitter);
        }
        document.describe(tr!("Use {name}", name = file_name(path)));
    }

    /// Lets the user choose a file for a field of the selected items.
    pub fn ask_for_asset(&mut self, FileWanted { field, kind }: FileWanted) {
        let request = match kind {
            _ if kind.is_preview() => return self.ask_for_preview_file(kind, super::PreviewFile::Field(field)),
            Kind::VectorField => FileRequest::open("Choose a field or a mesh", "Fields and meshes", FIELD_EXTENSIONS),
            Kind::Mesh | Kind::DistanceField => FileRequest::open("Choose a mesh", "Meshes", MESH_EXTENSIONS),
            Kind::Palette => FileRequest::open("Choose a palette", "Palettes", motefx_assets::PALETTE_EXTENSIONS),
            Kind::Effect => FileRequest::open("Choose an effect", "Effects", &["json"]),
            _ => FileRequest::open("Choose an image", "Images", IMAGE_EXTENSIONS),
        };
        let (tab, ids) = (self.tab().id, self.tab().document.selection.items.clone());
        self.choose_file(request, move |workspace, ChosenFile { path, .. }| {
            let Some(asset) = workspace.activate(tab).then(|| workspace.link(&path, kind)).flatten() else { return };
            let document = &mut workspace.tab_mut().document;
            if let (Some(art), Kind::Palette) = (&mut document.effect.pixel_art, kind) {
                art.palette = asset.clone();
            }
            for &id in &ids {
                let Some(item) = document.effect.item_mut(id) else { continue };
                let before = item.as_emitter().cloned();
                fields::set_asset(item, field, &asset);
                before
                    .zip(item.as_emitter_mut())
                    .into_iter()
                    .for_each(|(old, new)| textures::adapt_materials(&old, new));
            }
            document.describe(tr!("Use {name}", name = file_name(&path)));
        });
    }
}
