//! Setting and removing keys at the playhead.

use motefx_effect::{Channel, Components, Key, Track, Value, limits};

use crate::widgets::curve::editable::key_like_neighbour;

/// A key this near the playhead, in seconds, is under it.
pub(super) const SAME_TIME: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyState {
    /// The value has no keys.
    Constant,
    /// It has keys, but none at this time.
    Between,
    OnKey,
}

/// The key at `t`. Of two that make a step it is the later, whose value holds there.
pub(super) fn key_at(track: &Track, t: f32) -> Option<usize> {
    track.keys.iter().rposition(|key| (key.t - t).abs() < SAME_TIME)
}

pub fn key_state(value: &Value, t: f32) -> KeyState {
    if value.channels().any(|channel| matches!(channel, Channel::Keyed(track) if key_at(track, t).is_some())) {
        KeyState::OnKey
    } else if value.is_keyed() {
        KeyState::Between
    } else {
        KeyState::Constant
    }
}

/// Replaces a constant, or gives a keyed channel this value at `t`.
pub fn set_at(channel: &mut Channel, t: f32, value: Components) {
    let Channel::Keyed(track) = channel else { return *channel = Channel::Constant(value) };
    if let Some(index) = key_at(track, t) {
        track.keys[index].value = value;
    } else if track.keys.len() < limits::KEYS {
        track.keys.push(key_like_neighbour(track, t, value));
        track.sort();
    }
}

/// Sets a key at `t` that changes nothing, or removes the one that is there. Removing the last leaves a constant.
pub fn toggle_key(value: &mut Value, t: f32) {
    let removing = key_state(value, t) == KeyState::OnKey;
    for channel in value.channels_mut() {
        let now = channel.sample(t);
        match channel {
            Channel::Keyed(track) if removing => {
                track.keys.retain(|key| (key.t - t).abs() >= SAME_TIME);
                if track.keys.is_empty() {
                    *channel = Channel::Constant(now);
                }
            }
            Channel::Keyed(_) => set_at(channel, t, now),
            _ if removing => {}
            _ => *channel = Channel::Keyed(Track::new([Key::new(t, now)])),
        }
    }
}

/// Makes the value the constant that it is at `t`.
pub fn clear_keys(value: &mut Value, t: f32) {
    value.channels_mut().for_each(|channel| *channel = Channel::Constant(channel.sample(t)));
}
