//! Puts the emitters into groups that follow the scene's nodes.

use std::collections::HashMap;

use glam::Affine3A;
use motefx_effect::model::{Group, Item, Transform};
use motefx_effect::{Effect, Value, limits};

use super::layout::{Layout, Place, transform_through};
use super::{Converter, Source, keys};
use crate::error::Result;

/// Where the items of a node's children go.
#[derive(Clone, Copy, Default)]
struct Holder {
    /// The group, by its place in the list of items.
    group: Option<usize>,
    depth: usize,
    /// The transforms of the nodes since that group, which have none of their own.
    carried: Affine3A,
}

impl Converter<'_, '_> {
    /// The effect's emitters are those of the sources, in order.
    pub(super) fn arrange(&mut self, layout: &Layout<'_>, sources: &[Source<'_>], effect: &mut Effect) -> Result<()> {
        let count = layout.scene.nodes.len();
        // Whether the particles in or under each node are 2D, if it has any, and whether any are under it.
        let (mut two_d, mut holds) = (vec![None; count], vec![false; count]);
        for source in sources {
            for (up, node) in layout.lineage(source.index).enumerate() {
                two_d[node].get_or_insert(source.two_d);
                holds[node] |= up > 0;
            }
        }
        let mut room = limits::ITEMS.saturating_sub(effect.emitters.len());
        let mut emitters = std::mem::take(&mut effect.emitters).into_iter();
        let mut items: Vec<(Item, Option<usize>)> = Vec::new();
        let mut holders: HashMap<usize, Holder> = HashMap::new();
        for (index, two_d) in two_d.into_iter().enumerate().filter_map(|(index, two_d)| Some((index, two_d?))) {
            let node = &layout.scene.nodes[index];
            let mut holder = layout.parent(index).map_or(Holder::default(), |parent| holders[&parent]);
            let (signs, carried) = (self.signs(two_d), holder.carried);
            let metres = if two_d { 1.0 / self.job.options.pixels_per_metre } else { 1.0 };
            let place = |seconds| {
                let own = layout.local(index, signs, two_d, seconds);
                let place = if carried == Affine3A::IDENTITY { own } else { Place::of(carried * own.affine()) };
                (seconds.unwrap_or(0.0), Place { position: place.position * metres, ..place })
            };
            let mut transform = transform_through(&[place(None)]);
            let tracks: Vec<_> = layout.moving(index).collect();
            let source = sources.iter().find(|source| source.index == index);
            let own_count = source.map_or(0, |source| source.drafts.len());
            let is_plain_root = index == 0 && transform == Transform::default();
            let wants_group = !tracks.is_empty() || (!is_plain_root && (holds[index] || own_count > 1));
            if wants_group && room > 0 && holder.depth + 2 < limits::DEPTH {
                let mut group = make!(Group { name: node.name.clone(), transform: std::mem::take(&mut transform) });
                if let Some(clock) = tracks.first().map(|first| first.clock) {
                    let moments = keys::moments(&tracks, &[], clock.length);
                    self.project.budget.spend(moments.len())?;
                    group.transform = transform_through(&moments.iter().map(|&t| place(Some(t))).collect::<Vec<_>>());
                    if group.transform.is_keyed() {
                        group.timing.period = if clock.loops { clock.length } else { limits::SECONDS };
                    }
                    tracks.iter().for_each(|track| track.used.set(true));
                }
                items.push((group.into(), holder.group));
                holder = Holder { group: Some(items.len() - 1), depth: holder.depth + 1, carried: Affine3A::IDENTITY };
                room -= 1;
            } else {
                holder.carried *= layout.local(index, signs, two_d, None).affine();
            }
            if holds[index] && node.fields.number("skew", 0.0).is_ok_and(|skew| skew != 0.0) {
                self.job.report.left_out(format!("the skew of \"{}\"", node.name));
            }
            for mut item in emitters.by_ref().take(own_count) {
                *item.transform_mut() = transform.clone();
                items.push((item, holder.group));
            }
            holders.insert(index, holder);
        }
        while let Some((item, group)) = items.pop() {
            let group = group.and_then(|group| items[group].0.as_group_mut());
            group.map_or(&mut effect.emitters, |group| &mut group.emitters).insert(0, item);
        }
        // A child starts exactly where its parent is, wherever its own node is.
        for id in (1..).take(sources.last().map_or(0, |last| last.drafts.end)) {
            if effect.is_child(id)
                && let Some(child) = effect.emitter_mut(id)
            {
                child.transform.position = Value::constant([0.0; 3]);
            }
        }
        Ok(())
    }
}
