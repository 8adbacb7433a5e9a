//! The effects that the Presets menu and the browser list.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use egui::Id;
use motefx_effect::Effect;

use super::widgets::sentence_case;

pub const OWN_CATEGORY: &str = "My presets";

#[derive(Clone)]
pub struct Preset {
    /// Changes when its file does.
    pub id: Id,
    pub title: String,
    pub category: String,
    pub effect: Arc<Effect>,
    /// The folder that its paths start from.
    pub folder: Option<PathBuf>,
}

fn read(stem: &str, file: &[u8], path: Option<&Path>) -> Result<Preset, String> {
    let opened = motefx_presets::loader(path).open(file, path);
    let effect = opened.and_then(motefx_assets::Opened::whole).map_err(|error| error.to_string())?;
    let or = |text: &str, otherwise: String| if text.trim().is_empty() { otherwise } else { text.to_owned() };
    let (title, category) = (or(&effect.name, sentence_case(stem)), or(&effect.category, "Other".into()));
    Ok(Preset { id: Id::unique(stem), title, category, effect: effect.into(), folder: None })
}

/// By category, and then by title.
pub fn built_in() -> &'static [Preset] {
    static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
        let mut presets: Vec<_> =
            motefx_presets::PRESETS.iter().filter_map(|(stem, file)| read(stem, file, None).ok()).collect();
        presets.sort_by(|a, b| (&a.category, &a.title).cmp(&(&b.category, &b.title)));
        presets
    });
    &PRESETS
}

/// The name of the built-in preset that holds this very effect, if a variant can name it as its base.
pub fn name_of(effect: &Arc<Effect>) -> Option<&'static str> {
    let id = built_in().iter().find(|preset| preset.effect == *effect)?.id;
    motefx_presets::PRESETS.iter().map(|(name, _)| *name).find(|name| Id::unique(name) == id)
}

/// The parts that come with the editor, each with the name that an effect uses it by.
pub fn parts() -> impl Iterator<Item = (&'static str, Preset)> {
    motefx_presets::PARTS.iter().filter_map(|(stem, file)| Some((*stem, read(stem, file, None).ok()?)))
}

/// The effects in the user's folder, and why each of the other JSON files there is not one.
pub fn own(folder: &Path) -> (Vec<Preset>, Vec<String>) {
    let mut files: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    files.sort();
    let (mut presets, mut faults) = (Vec::new(), Vec::new());
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        match motefx_assets::read_file(&file).and_then(|bytes| read(&stem, &bytes, Some(&file))) {
            Ok(preset) => presets.push(Preset {
                id: Id::unique((&file, file.metadata().and_then(|metadata| metadata.modified()).ok())),
                title: sentence_case(&stem),
                category: OWN_CATEGORY.into(),
                folder: Some(folder.to_owned()),
                ..preset
            }),
            Err(why) => faults.push(format!("{stem}.json: {why}")),
        }
    }
    (presets, faults)
}
