//! Keys on the clipboard, as JSON.

use egui::Context;
use motefx_effect::param::{Choice, Kind};
use motefx_effect::{Components, Key};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct KeyClip {
    #[serde(rename = "motefx_keys")]
    pub tracks: Vec<ClipTrack>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ClipTrack {
    /// Names what the keys were copied from, so that they can be pasted into its like.
    pub source: String,
    components: usize,
    keys: Vec<ClipKey>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ClipKey {
    t: f32,
    value: Components,
    interpolation: String,
    slope_in: Option<Components>,
    slope_out: Option<Components>,
}

impl KeyClip {
    pub fn parse(text: &str) -> Option<Self> {
        let clip: Self = serde_json::from_str(text).ok()?;
        (!clip.tracks.is_empty() && clip.tracks.iter().all(|track| !track.keys.is_empty())).then_some(clip)
    }

    /// Puts it on the system's clipboard.
    pub fn copy(&self, ctx: &Context) {
        ctx.copy_text(serde_json::to_string(self).unwrap_or_default());
    }
}

impl ClipTrack {
    pub fn new(source: String, kind: Kind, keys: impl IntoIterator<Item = Key>) -> Self {
        let keys = keys.into_iter().map(|Key { t, value, interpolation, slope_in, slope_out, .. }| ClipKey {
            t,
            value,
            interpolation: interpolation.selected().into(),
            slope_in,
            slope_out,
        });
        Self { source, components: kind.components(), keys: keys.collect() }
    }

    pub fn fits(&self, kind: Kind) -> bool {
        self.components == kind.components()
    }

    /// The keys as they were copied. They may be past the limits of what they are pasted into.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.keys.iter().map(|copied| {
            let mut key = Key::new(copied.t, copied.value);
            key.interpolation.select(&copied.interpolation);
            (key.slope_in, key.slope_out) = (copied.slope_in, copied.slope_out);
            key
        })
    }
}
