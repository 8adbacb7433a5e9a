//! The level of detail that the preview tries.

use motefx_effect::Effect;
use motefx_effect::model::{Item, Lod, Part};

/// Distances are rounded to steps of this ratio, since each new one plays the effect again.
const STEP: f32 = 1.02;

/// What a game's manager would tell the effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// The quality setting, from 0 to 1.
    pub quality: f32,
    /// Whether the viewport's camera sets the distance. Otherwise the effect plays as it does close up.
    pub by_distance: bool,
    /// From the camera to the effect's origin, in metres. It stays 0 while nothing goes by it.
    pub distance: f32,
}

impl Default for Detail {
    fn default() -> Self {
        Self { quality: 1.0, by_distance: true, distance: 0.0 }
    }
}

impl Detail {
    /// `distance` is the camera's, or `None` if nothing in the effect goes by it.
    pub(crate) fn follow_camera(&mut self, distance: Option<f32>) {
        let rounded = |metres: f32| STEP.powf(metres.max(0.01).log(STEP).round());
        self.distance = distance.filter(|_| self.by_distance).map_or(0.0, rounded);
    }

    /// Why an item with these levels does not emit, if it does not.
    pub(crate) fn leaves_out(&self, lod: &Lod) -> Option<&'static str> {
        if lod.density(self.quality, lod.min_distance) == 0.0 {
            Some("off at this quality")
        } else if lod.density(self.quality, self.distance) == 0.0 {
            Some("off at this distance")
        } else {
            None
        }
    }
}

/// Whether anything in an effect, or in its embedded parts, goes by the camera's distance.
pub fn uses_distance(effect: &Effect) -> bool {
    fn uses(item: &Item) -> bool {
        let lod = item.lod();
        let inside = item.as_part().and_then(Part::effect).is_some_and(uses_distance);
        lod.min_distance + lod.max_distance + lod.thin_distance > 0.0 || inside || item.members().iter().any(uses)
    }
    effect.emitters.iter().any(uses)
}
