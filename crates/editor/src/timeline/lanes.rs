//! The effect's keyed channels as working copies, and the edits that span them.

use std::collections::{BTreeSet, HashMap};

use motefx_effect::model::Item;
use motefx_effect::{Channel, Key, Track, limits};

use super::clock::Clocks;
use super::field::{Field, visit_values};
use super::keys::SAME_TIME;
use crate::language::Language;
use crate::preview::Playback;
use crate::widgets::curve::axis::tidy_time;
use crate::widgets::curve::clip::{ClipTrack, KeyClip};
use crate::widgets::curve::editable::{EditableCurve, select_none};
use crate::working_copy::WorkingCopy;

/// One channel of one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LaneId {
    pub item: u32,
    pub field: Field,
    /// 0 for the only channel or the least of a range, and 1 for the most.
    pub end: usize,
}

pub type KeySelection = HashMap<LaneId, BTreeSet<usize>>;

/// Channels in the order of their items. `curves[i]` is the copy of `ids[i]`.
#[derive(Clone, Default)]
pub struct Lanes {
    pub ids: Vec<LaneId>,
    pub curves: Vec<EditableCurve>,
}

impl LaneId {
    /// How the clipboard names it: the item, then what is the same in any item.
    fn source(&self) -> String {
        format!("{} {}", self.item, self.within_item())
    }

    fn within_item(&self) -> String {
        let path: Vec<String> = self.field.path.iter().map(ToString::to_string).collect();
        format!("{}/{}/{}", self.field.module.unwrap_or(0), path.join("."), self.end)
    }
}

/// The keyed channels of each row of the outline, with the revision of its item and the language that they are named
/// in. Finding them takes a walk of every value.
#[derive(Default)]
pub struct KnownLanes(Vec<Option<((u64, Language), Lanes)>>);

impl KnownLanes {
    /// A copy of every keyed channel. A drag seldom gives an item its first key, so those with none wait for its end.
    pub fn keyed(
        &mut self,
        effect: &mut WorkingCopy,
        clocks: &Clocks,
        selection: &KeySelection,
        is_dragging: bool,
    ) -> Lanes {
        self.0.resize(effect.outline().rows.len(), None);
        let (mut lanes, mut rows, language) = (Lanes::default(), self.0.iter_mut(), Language::current());
        effect.inspect_items(&mut |item, revision| {
            let Some(known) = rows.next() else { return };
            known.take_if(|known| known.0 != (revision, language) && !(is_dragging && known.1.ids.is_empty()));
            let (_, own) = known.get_or_insert_with(|| {
                let mut own = Lanes::default();
                own.gather(item, 0.0, false);
                ((revision, language), own)
            });
            lanes.ids.extend_from_slice(&own.ids);
            lanes.curves.extend_from_slice(&own.curves);
        });
        for (id, curve) in lanes.ids.iter().zip(&mut lanes.curves) {
            curve.start = clocks.get(id.item).start;
            curve.selected.extend(selection.get(id).into_iter().flatten().filter(|&&key| key < curve.track.keys.len()));
        }
        lanes
    }
}

impl Lanes {
    /// Adds those of an item whose clock begins at `start`. With `constants`, the channels that have no keys are there
    /// too, as empty tracks.
    fn gather(&mut self, own: &mut Item, start: f32, constants: bool) {
        let item = own.id();
        visit_values(own, &mut |found| {
            if !constants && !found.value.is_keyed() {
                return;
            }
            for (end, channel) in found.value.channels().enumerate() {
                let track = match channel {
                    Channel::Keyed(track) => track.clone(),
                    _ if constants => Track::default(),
                    _ => continue,
                };
                let name = found.name() + if found.value.max.is_some() { [" min", " max"][end] } else { "" };
                let (info, selected) = (*found.info, BTreeSet::new());
                self.ids.push(LaneId { item, field: found.field(), end });
                let (last_time, linked) = (limits::SECONDS, false);
                self.curves.push(EditableCurve { name, info, track, selected, start, last_time, linked });
            }
        });
    }

    /// Takes out the lanes that `wanted` accepts.
    pub fn split_off(&mut self, wanted: impl Fn(&LaneId) -> bool) -> Self {
        let (mut taken, all) = (Self::default(), std::mem::take(self));
        for (id, curve) in all.ids.into_iter().zip(all.curves) {
            let lanes = if wanted(&id) { &mut taken } else { &mut *self };
            lanes.ids.push(id);
            lanes.curves.push(curve);
        }
        taken
    }

    pub fn iter(&self) -> impl Iterator<Item = (&LaneId, &EditableCurve)> + Clone {
        self.ids.iter().zip(&self.curves)
    }

    pub fn selection(&self) -> KeySelection {
        self.iter()
            .filter(|(_, curve)| !curve.selected.is_empty())
            .map(|(id, curve)| (id.clone(), curve.selected.clone()))
            .collect()
    }

    /// Where every key lies on the ruler.
    pub fn key_times(&self) -> impl Iterator<Item = f32> {
        self.curves.iter().flat_map(|curve| curve.track.keys.iter().map(|key| curve.start + key.t))
    }

    /// Writes the copies back.
    pub fn store(&self, effect: &mut WorkingCopy) {
        for (id, curve) in self.iter().filter(|(_, curve)| !curve.track.keys.is_empty()) {
            replace_channel(effect, id, &Channel::Keyed(curve.track.clone()));
        }
    }

    /// Deletes the selected keys from the effect. A channel that loses them all keeps its first key's value.
    pub fn delete_selected(mut self, effect: &mut WorkingCopy) {
        for (id, curve) in self.ids.iter().zip(&mut self.curves).filter(|(_, curve)| !curve.selected.is_empty()) {
            let emptied = curve.remove_selected();
            let track = std::mem::take(&mut curve.track);
            replace_channel(
                effect,
                id,
                &if emptied { Channel::Constant(track.sample(0.0)) } else { Channel::Keyed(track) },
            );
        }
    }

    /// The selected keys, timed from the first of them.
    pub fn copy_selected(&self) -> Option<KeyClip> {
        let times = self.curves.iter().flat_map(|curve| curve.selected_keys().map(|key| curve.start + key.t));
        let first = times.min_by(f32::total_cmp)?;
        let tracks = self.iter().filter(|(_, curve)| !curve.selected.is_empty()).map(|(id, curve)| {
            let keys = curve.selected_keys().map(|key| retimed(*key, curve.start - first));
            ClipTrack::new(id.source(), curve.info.kind, keys)
        });
        Some(KeyClip { tracks: tracks.collect() })
    }

    /// Pastes keys at the playhead, over any that are there, and returns them as a selection. Keys from one item go
    /// to the same values of the item `into`; keys from several go back to their own.
    pub fn paste(effect: &mut WorkingCopy, playback: &Playback, clip: &KeyClip, into: Option<u32>) -> KeySelection {
        let sources: BTreeSet<_> = clip.tracks.iter().map(|track| track.source.split(' ').next()).collect();
        let into = into.filter(|_| sources.len() == 1);
        let clocks = Clocks::of(effect, playback);
        let mut lanes = Self::default();
        effect.for_each_item_mut(|item| lanes.gather(item, clocks.get(item.id()).start, true));
        select_none(&mut lanes.curves);
        for (id, curve) in lanes.ids.iter().zip(&mut lanes.curves) {
            let meant = |track: &&ClipTrack| match into {
                Some(into) => id.item == into && track.source.split(' ').nth(1) == Some(&id.within_item()),
                None => track.source == id.source(),
            };
            let Some(track) = clip.tracks.iter().find(meant).filter(|track| track.fits(curve.info.kind)) else {
                continue;
            };
            let at = clocks.local_time(id.item, playback);
            let keys: Vec<Key> = track.keys().take(limits::KEYS).map(|key| retimed(key, at)).collect();
            curve.track.keys.retain(|old| keys.iter().all(|new| (new.t - old.t).abs() >= SAME_TIME));
            curve.insert(keys);
        }
        let pasted = lanes.selection();
        lanes.split_off(|id| pasted.contains_key(id)).store(effect);
        pasted
    }
}

fn retimed(mut key: Key, by: f32) -> Key {
    key.t = tidy_time(key.t + by);
    key
}

fn replace_channel(effect: &mut WorkingCopy, id: &LaneId, channel: &Channel) {
    id.field.visit(effect, id.item, |_, value| {
        value.channels_mut().skip(id.end).take(1).for_each(|old| old.clone_from(channel))
    });
}
