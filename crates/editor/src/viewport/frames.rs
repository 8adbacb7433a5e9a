//! Where each item is in the world at the playhead.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use motefx_effect::model::Transform;
use motefx_effect::param::Kind;
use motefx_effect::{Effect, Value};

use crate::edits::transforms::Placement;
use crate::outline::Outline;
use crate::preview::Playback;
use crate::timeline::Clocks;
use crate::working_copy::WorkingCopy;

/// What a named parameter multiplies a value by in the preview.
pub fn factor(effect: &Effect, playback: &Playback, value: &Value) -> Vec3 {
    let parameter = effect.parameters.iter().find(|parameter| Some(&parameter.name) == value.parameter.as_ref());
    parameter.map_or(Vec3::ONE, |parameter| {
        let set = playback.inputs.parameters.get(&parameter.name).copied().unwrap_or(parameter.kind.default_value());
        if parameter.kind.kind() == Kind::Number { Vec3::splat(set[0]) } else { Vec3::from_slice(&set) }
    })
}

/// A transform at `time` on its item's clock.
pub fn placement(effect: &Effect, playback: &Playback, own: &Transform, time: f32) -> Placement {
    let read = |value: &Value| Vec3::from_slice(&value.min.sample(time)) * factor(effect, playback, value);
    Placement { position: read(&own.position), angles: read(&own.rotation), scale: read(&own.scale) }
}

/// The world's coordinates from each of an item's.
#[derive(Clone, Copy, Default)]
pub struct ItemFrames {
    /// The playhead on its clock.
    pub time: f32,
    /// Those that its position is in.
    pub parent: Affine3A,
    /// Its own, which its shape is in.
    pub own: Affine3A,
    /// Those that its modules measure from. They stay behind when a child is born elsewhere, unless it is attached.
    pub modules: Affine3A,
    /// Those of the effect, or of the nearest group that takes its place as a frame.
    pub effect: Affine3A,
}

pub struct Frames {
    pub outline: Arc<Outline>,
    /// For each row of the outline.
    pub rows: Vec<ItemFrames>,
}

/// For each child, the point in the world that its position is taken to be an offset from.
pub type Origins = HashMap<u32, Vec3>;

impl Frames {
    /// With every child where its own transform alone would put it.
    pub fn new(effect: &WorkingCopy, playback: &Playback) -> Self {
        let outline = effect.outline().clone();
        let (clocks, place) = (Clocks::of(effect, playback), playback.inputs.path.place(playback.time()));
        let path = Affine3A::from_rotation_translation(Quat::from_array(place.rotation), place.position.into());
        let carried = |item| Some(path * playback.staged.as_ref()?.carrier(item, playback.time())?);
        let top = carried(None).unwrap_or(path);
        let mut rows: Vec<ItemFrames> = Vec::with_capacity(outline.rows.len());
        for ((row, item), clock) in outline.rows.iter().zip(effect.all_items()).zip(clocks.iter()) {
            let parent = carried(Some(row.id)).unwrap_or_else(|| row.parent.map_or(top, |at| rows[at].own));
            let time = clock.local(playback.playhead());
            let own = parent * placement(effect, playback, item.transform(), time).matrix();
            let above = row.parent.map_or(top, |at| rows[at].effect);
            let is_frame = item.as_group().is_some_and(|group| group.own_frame);
            rows.push(ItemFrames { time, parent, own, modules: own, effect: if is_frame { own } else { above } });
        }
        Self { outline, rows }
    }

    pub fn get(&self, id: u32) -> ItemFrames {
        self.outline.index(id).map(|index| self.rows[index]).unwrap_or_default()
    }

    /// The origin that puts each child at the middle of its particles, for those that have any in `centres`.
    pub fn origins(&self, centres: &HashMap<u32, Vec3>) -> Origins {
        let children = self.outline.rows.iter().zip(&self.rows).filter(|(row, _)| row.link.is_some());
        let offset = |frames: &ItemFrames| Vec3::from(frames.own.translation - frames.parent.translation);
        children.filter_map(|(row, frames)| Some((row.id, *centres.get(&row.id)? - offset(frames)))).collect()
    }

    /// Moves each child, with its members, to its origin. One with none goes to its parent's particles, or its parent.
    pub fn move_children(&mut self, origins: &Origins, centres: &HashMap<u32, Vec3>) {
        if self.outline.rows.iter().all(|row| row.link.is_none()) {
            return;
        }
        // A parent's row may come later, so the shifts are all found first.
        let mut shifts = vec![None; self.rows.len()];
        (0..shifts.len()).for_each(|index| _ = self.shift(index, origins, centres, &mut shifts));
        for ((row, frames), shift) in self.outline.rows.iter().zip(&mut self.rows).zip(shifts) {
            let shift = Affine3A::from_translation(shift.unwrap_or_default());
            (frames.parent, frames.own) = (shift * frames.parent, shift * frames.own);
            if self.outline.lineage(row.id).find_map(|above| above.link).is_some_and(|link| link.attached) {
                frames.modules = frames.own;
            }
        }
    }

    fn shift(&self, index: usize, origins: &Origins, centres: &HashMap<u32, Vec3>, known: &mut [Option<Vec3>]) -> Vec3 {
        if let Some(shift) = known[index] {
            return shift;
        }
        known[index] = Some(Vec3::ZERO);
        let row = &self.outline.rows[index];
        let shift = match row.link {
            Some(link) => {
                let source = self.shift(link.source, origins, centres, known)
                    + Vec3::from(self.rows[link.source].own.translation);
                let origin = origins.get(&row.id).or(centres.get(&self.outline.rows[link.source].id));
                origin.copied().unwrap_or(source) - Vec3::from(self.rows[index].parent.translation)
            }
            None => row.parent.map_or(Vec3::ZERO, |parent| self.shift(parent, origins, centres, known)),
        };
        *known[index].insert(shift)
    }
}
