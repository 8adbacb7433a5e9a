//! An exported effect as a Bevy asset.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, AsyncReadExt, LoadContext};
use bevy::prelude::*;
use bevy::render::settings::WgpuLimits;
use motefx_sim::motefx_effect::{Error, limits};
use motefx_sim::{Layer, Pack, Program};

use crate::sheet::{Sheet, Sheets};

/// Bevy picks a loader by the handle's type, so plain `.json` loads too, and stays free for a game's other loaders.
pub(crate) const EXTENSIONS: &[&str] = &["motefx", "motefx.json"];

/// An effect that `motefx export` or `motefx pack` wrote, compiled and with its images decoded.
#[derive(Asset, TypePath, Clone)]
pub struct Effect {
    program: Arc<Program>,
    /// The textures of each layer, in the order that its shader binds them.
    pub(crate) sheets: Arc<[Vec<Arc<Sheet>>]>,
}

impl Effect {
    /// What it was compiled to, which has its duration, its parameters, its emitters and its own seed.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }
}

#[derive(TypePath)]
pub(crate) struct EffectLoader {
    pack: Pack,
    sheets: Sheets,
}

impl EffectLoader {
    pub(crate) fn new(limits: &WgpuLimits) -> Self {
        Self { pack: Pack::new(), sheets: Sheets::new(limits) }
    }

    fn sheets_of(&self, program: &Program, layer: &Layer) -> Result<Vec<Arc<Sheet>>, String> {
        let emitter = program.emitter_name(layer.emitter);
        let sheets = layer.shader.textures.iter().map(|texture| {
            let sheet = self.sheets.get(&texture.texels, program.textures());
            sheet.map_err(|cause| format!("the {} of the emitter {emitter:?} {cause}", texture.slot))
        });
        sheets.collect()
    }
}

impl AssetLoader for EffectLoader {
    type Asset = Effect;
    type Settings = ();
    type Error = Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Effect, Error> {
        // One byte over the limit is enough for the file to be refused.
        let (mut reader, mut file) = (AsyncReadExt::take(reader, limits::FILE_BYTES as u64 + 1), Vec::new());
        reader.read_to_end(&mut file).await.map_err(|cause| format!("cannot read it: {cause}"))?;

        let (own_path, mut loading) = (context.path().clone_owned(), self.pack.open(&file)?);
        for name in loading.missing() {
            let path = AssetPath::from_path_buf(own_path.path().with_file_name(&name));
            let bytes = context.read_asset_bytes(path.with_source(own_path.source().clone_owned())).await;
            loading.supply(&name, &bytes.map_err(|cause| format!("cannot read {name:?}: {cause}"))?)?;
        }
        let program = loading.finish()?;
        for warning in program.warnings() {
            warn!("{own_path}: {warning}");
        }
        let sheets = program.layers().iter().map(|layer| self.sheets_of(&program, layer)).collect::<Result<_, _>>()?;
        Ok(Effect { program, sheets })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
