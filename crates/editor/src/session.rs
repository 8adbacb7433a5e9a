//! The tabs that were open, and how each was shown, for the next start.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::Rangef;
use motefx_effect::{Effect, FORMAT_VERSION};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::presets;
use crate::tab::Tab;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub tabs: Vec<TabState>,
    pub project: Option<PathBuf>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabState {
    /// A path, or `preset:NAME`.
    pub file: String,
    pub is_active: bool,
    /// As an effect file has it.
    camera: Json,
    time: f64,
    pub is_playing: bool,
    loops: bool,
    region: Option<[f32; 2]>,
    zoom: Option<[f32; 2]>,
    selection: Vec<u32>,
    folded: BTreeSet<u32>,
    locked: BTreeSet<u32>,
}

impl TabState {
    /// Nothing is kept of a tab that has no file and is no preset. If it holds work, autosave has that.
    pub fn of(tab: &Tab, is_active: bool) -> Option<Self> {
        let (document, playback) = (&tab.document, &tab.preview.playback);
        let file = match document.path() {
            Some(path) => path.to_str()?.to_owned(),
            None if tab.is_stand_in && document.is_untouched() => return None,
            None => format!("preset:{}", presets::name_of(document.saved()?)?),
        };
        let mut view = Effect::default();
        view.camera.clone_from(&tab.preview.camera);
        let [region, zoom] = [playback.region, playback.zoom].map(|range| range.map(|range| [range.min, range.max]));
        Some(Self {
            file,
            is_active,
            camera: view.to_document(&|_| false)["camera"].clone(),
            time: playback.time(),
            is_playing: playback.is_playing(),
            loops: playback.looping,
            region,
            zoom,
            selection: document.selection.items.clone(),
            folded: document.rows.folded.clone(),
            locked: document.rows.locked.clone(),
        })
    }

    pub fn restore(&self, tab: &mut Tab) {
        let view = json!({ "version": FORMAT_VERSION, "camera": self.camera }).to_string();
        tab.preview.camera = Effect::parse(view.as_bytes()).ok().and_then(|parsed| parsed.effect.camera);
        let playback = &mut tab.preview.playback;
        let range = |ends: Option<[f32; 2]>| {
            ends.filter(|&[from, to]| 0.0 <= from && from + 1e-3 < to && to < 1e6)
                .map(|[from, to]| Rangef::new(from, to))
        };
        (playback.looping, playback.region, playback.zoom) = (self.loops, range(self.region), range(self.zoom));
        playback.set_playing(self.is_playing);
        playback.resume_at(self.time.min(1e6));
        let document = &mut tab.document;
        document.selection.select(self.selection.iter().copied());
        document.end_frame(false);
        (document.rows.folded, document.rows.locked) = (self.folded.clone(), self.locked.clone());
    }
}
