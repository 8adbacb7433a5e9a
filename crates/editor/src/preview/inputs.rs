//! What is tried in the preview and never saved: named parameters, stopping, the test path, mute and solo.

use std::collections::{BTreeMap, BTreeSet};

use motefx_effect::{Components, Effect};

use super::test_path::TestPath;

/// What a game would feed the effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// The named parameters that are not left at their defaults.
    pub parameters: BTreeMap<String, Components>,
    pub(crate) stop_time: Option<f32>,
    /// What carries the effect about.
    pub path: TestPath,
}

impl Inputs {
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

fn toggle(set: &mut BTreeSet<u32>, id: u32) {
    if !set.remove(&id) {
        set.insert(id);
    }
}

impl Visibility {
    pub(crate) fn is_muted(&self, id: u32) -> bool {
        self.muted.contains(&id)
    }

    pub(crate) fn is_solo(&self, id: u32) -> bool {
        self.solo.contains(&id)
    }

    pub(crate) fn is_shown(&self, id: u32) -> bool {
        if self.solo.is_empty() { !self.is_muted(id) } else { self.is_solo(id) }
    }

    pub(crate) fn toggle_mute(&mut self, id: u32) {
        toggle(&mut self.muted, id);
    }

    pub(crate) fn toggle_solo(&mut self, id: u32) {
        toggle(&mut self.solo, id);
    }

    pub(super) fn forget_removed(&mut self, effect: &Effect) {
        self.solo.retain(|&id| effect.emitter_index(id).is_some());
        self.muted.retain(|&id| effect.emitter_index(id).is_some());
    }
}
