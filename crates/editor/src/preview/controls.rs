//! What is tried in the preview and never saved: mute, solo, named parameters and the test path.

use std::collections::BTreeSet;

use motefx_effect::Components;

use super::{Preview, Swing, unique};

fn toggle(set: &mut BTreeSet<u32>, id: u32) {
    if !set.remove(&id) {
        set.insert(id);
    }
}

impl Preview {
    pub fn is_muted(&self, id: u32) -> bool {
        self.muted.contains(&id)
    }

    pub fn is_solo(&self, id: u32) -> bool {
        self.solo.contains(&id)
    }

    /// Whether mute and solo let the emitter be drawn. It is simulated either way, since it may have children.
    pub fn is_shown(&self, id: u32) -> bool {
        if self.solo.is_empty() { !self.is_muted(id) } else { self.is_solo(id) }
    }

    pub fn toggle_mute(&mut self, id: u32) {
        toggle(&mut self.muted, id);
        self.revision = unique();
    }

    pub fn toggle_solo(&mut self, id: u32) {
        toggle(&mut self.solo, id);
        self.revision = unique();
    }

    /// What the preview sets a named parameter to, unless it leaves the default.
    pub fn parameter(&self, name: &str) -> Option<Components> {
        self.inputs.parameters.get(name).copied()
    }

    pub fn set_parameter(&mut self, name: &str, value: Option<Components>) {
        match value {
            Some(value) => self.inputs.parameters.insert(name.to_owned(), value),
            None => self.inputs.parameters.remove(name),
        };
    }

    pub fn swing(&self) -> Swing {
        self.inputs.swing
    }

    pub fn set_swing(&mut self, swing: Swing) {
        self.inputs.swing = swing;
    }
}
