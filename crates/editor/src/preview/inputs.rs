//! What is tried in the preview and never saved: named parameters, stopping, the test path, levels of detail, mute and solo.

use std::collections::{BTreeMap, BTreeSet};

use motefx_effect::{Components, Effect};

use super::detail::Detail;
use super::test_path::TestPath;
use crate::outline::toggle;

/// What a game would feed the effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// The named parameters that are not left at their defaults.
    pub parameters: BTreeMap<String, Components>,
    pub(crate) stop_time: Option<f32>,
    /// What carries the effect about.
    pub path: TestPath,
    /// The quality and the distance.
    pub detail: Detail,
    /// Takes the place of the effect's, in a grid of seeds.
    pub(crate) seed: Option<u32>,
}

impl Inputs {
    /// The same for a video or for timing sounds, which have no test path.
    pub(crate) fn for_bake(&self, effect: &Effect) -> motefx_bake::Playback {
        let tried = effect.parameters.iter().filter_map(|own| {
            Some((own.name.clone(), self.parameters.get(&own.name)?[..own.kind.kind().components()].to_vec()))
        });
        motefx_bake::Playback {
            parameters: tried.collect(),
            stop_time: self.stop_time.map(f64::from),
            quality: Some(self.detail.quality),
            distance: self.detail.distance,
            ..Default::default()
        }
    }

    pub(super) fn forget_removed(&mut self, effect: &Effect) {
        self.parameters.retain(|name, _| effect.parameters.iter().any(|parameter| parameter.name == *name));
    }
}

/// Which emitters are drawn. All are simulated, since a hidden one may have children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Visibility {
    muted: BTreeSet<u32>,
    solo: BTreeSet<u32>,
}

impl Visibility {
    pub(crate) fn is_muted(&self, id: u32) -> bool {
        self.muted.contains(&id)
    }

    pub(crate) fn is_solo(&self, id: u32) -> bool {
        self.solo.contains(&id)
    }

    /// `lineage` has the id of an item and then those of the groups above it, whose switches hold for their members.
    pub(crate) fn is_shown(&self, mut lineage: impl Iterator<Item = u32> + Clone) -> bool {
        let above_solo = lineage.clone().take_while(|&id| !self.is_solo(id));
        let is_muted = above_solo.into_iter().any(|id| self.is_muted(id));
        !is_muted && (self.solo.is_empty() || lineage.any(|id| self.is_solo(id)))
    }

    pub(crate) fn toggle_mute(&mut self, id: u32) {
        toggle(&mut self.muted, id);
    }

    pub(crate) fn toggle_solo(&mut self, id: u32) {
        toggle(&mut self.solo, id);
    }

    pub(super) fn forget_removed(&mut self, effect: &Effect) {
        self.solo.retain(|&id| effect.item(id).is_some());
        self.muted.retain(|&id| effect.item(id).is_some());
    }
}
