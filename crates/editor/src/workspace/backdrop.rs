//! Models, background images and sounds that are chosen or dropped. The preview's thread reads them, and reports faults.

use std::path::Path;

use glam::Vec3;
use motefx_assets::{IMAGE_EXTENSIONS, MESH_EXTENSIONS, ModelCache};
use motefx_effect::Asset;
use motefx_effect::model::Sky;
use motefx_effect::param::Kind;
use motefx_sound::SOUND_EXTENSIONS;

use super::{Workspace, file_name};
use crate::chooser::FileRequest;
use crate::edits::{backdrop, fields};
use crate::language::tr;

/// What a file is to be.
#[derive(Clone, Copy)]
pub enum PreviewFile {
    Image,
    Model,
    Level,
    /// On the cue at this index, or else on a new one at the playhead.
    Sound(Option<usize>),
    /// In the field of the effect's own settings that has this key.
    Field(egui::Id),
}

/// Whether a model is a figure that is over 50 units long, as one is that was made in centimetres.
fn is_in_centimetres(folder: &Path, file: &Asset) -> bool {
    ModelCache::default().model(folder, file).is_ok_and(|model| {
        let joints = model.joints(None);
        let places = model.surfaces.iter().flat_map(|surface| surface.places(&joints));
        let [low, high] = places.fold([Vec3::MAX, Vec3::MIN], |[low, high], place| [low.min(place), high.max(place)]);
        model.has_skin() && (high - low).max_element() > 50.0
    })
}

impl Workspace {
    pub fn ask_for_preview_file(&mut self, kind: Kind, wanted: PreviewFile) {
        let request = match kind {
            Kind::Model => FileRequest::open("Choose a model", "Models", MESH_EXTENSIONS),
            Kind::Sound => FileRequest::open("Choose a sound", "Sounds", SOUND_EXTENSIONS),
            _ => FileRequest::open("Choose a background", "Images", IMAGE_EXTENSIONS),
        };
        let tab = self.tab().id;
        self.choose_file(request, move |workspace, file| {
            if workspace.activate(tab) {
                workspace.use_preview_file(&file.path, kind, wanted);
            }
        });
    }

    pub fn use_preview_file(&mut self, path: &Path, kind: Kind, wanted: PreviewFile) {
        let Some(asset) = self.link(path, kind) else { return };
        let tab = &mut self.tabs[self.active];
        let shrinks = matches!(wanted, PreviewFile::Model) && is_in_centimetres(tab.preview.loader.folder(), &asset);
        let (effect, playhead) = (&mut tab.document.effect, tab.preview.playback.playhead());
        if kind == Kind::Background {
            (effect.backdrop.sky, effect.backdrop.image) = (Sky::Image, asset.clone());
        }
        let used = match wanted {
            PreviewFile::Image => Ok(()),
            PreviewFile::Model => backdrop::add_model(effect, asset, false),
            PreviewFile::Level => backdrop::add_model(effect, asset, true),
            PreviewFile::Sound(cue) => backdrop::set_sound(effect, cue, playhead, asset),
            PreviewFile::Field(key) => {
                fields::set_own_asset(effect, key, &asset);
                Ok(())
            }
        };
        if let Some(model) = effect.backdrop.models.last_mut().filter(|_| shrinks && used.is_ok()) {
            model.size = 0.01;
            self.requests
                .info(tr!("{name} seems to be in centimetres, so its size is set to 0.01.", name = file_name(path)));
        }
        // The file may have been missing, or another, when it was last looked for.
        tab.preview.reload_assets();
        match used {
            Ok(()) => tab.document.describe(tr!("Use {name}", name = file_name(path))),
            Err(why) => self.requests.error(why),
        }
    }
}
