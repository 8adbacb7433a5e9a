//! The order of instances, from far to near.

use std::sync::Arc;

use glam::Vec3;

use super::View;
use crate::compile::Plan;
use crate::cpu::PoolView;
use crate::instance::{Shard, Shown};
use crate::{Instance, Program};

impl Instance {
    /// How far in front of the camera it is, for sorting it against other effects. Its place is the middle of its
    /// emitters, and the length of the view's `forward` counts as 1.
    pub fn depth(&self, view: &View) -> f32 {
        (self.middle - Vec3::from(view.position)).dot(view.forward.into()) + 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub instance: &'a Instance,
    /// These are the instance's. Having them here saves reading it for each layer.
    pub shards: &'a [Shard],
    shown: Shown,
    pub depth: f32,
    /// The places of its program among those given, and of itself.
    pub program: usize,
    place: usize,
    /// How many layers the programs before its own have, and how many its own has.
    pub first_layer: usize,
    pub layers: usize,
    /// The place of its first layer among those of all the instances, which go program by program.
    pub first_part: usize,
}

impl<'a> Entry<'a> {
    /// An emitter's pool in the first shard.
    #[inline]
    pub fn pool_view(&self, plan: &'a Plan) -> PoolView<'a> {
        self.shards[0].pool_view(plan, self.shown)
    }

    /// How many slots the emitter at this place has that there may be something to draw of.
    #[inline]
    pub fn slots_in_use(&self, emitter: usize) -> usize {
        match self.shards {
            _ if !self.shown.has_particles => 0,
            [only] => only.pools.heads[emitter].len,
            several => several.iter().map(|shard| shard.pools.heads[emitter].len).sum(),
        }
    }

    /// Whether they are copies of one program, of which neither is nearer.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.program == other.program && self.depth == other.depth
    }
}

/// A program among the instances, and how many there are of it.
#[derive(Debug)]
pub struct Counted {
    pub program: Arc<Program>,
    pub instances: usize,
    pub most_shards: usize,
    first_layer: usize,
    /// While they are being placed, those of its next instance and of the first part of that.
    next: [usize; 2],
}

/// Lists the instances from far to near, their programs, and their places in the list program by program.
pub fn list<'a>(
    instances: &mut dyn Iterator<Item = &'a Instance>,
    view: &View,
    programs: &mut Vec<Counted>,
    entries: &mut Vec<Entry<'a>>,
    by_program: &mut Vec<u32>,
) {
    programs.clear();
    for (place, instance) in instances.enumerate() {
        let own = instance.program();
        let program = programs.iter().rposition(|known| Arc::ptr_eq(&known.program, own)).unwrap_or_else(|| {
            let first_layer = programs.last().map_or(0, |last| last.first_layer + last.program.layers().len());
            programs.push(Counted { program: own.clone(), instances: 0, most_shards: 1, next: [0; 2], first_layer });
            programs.len() - 1
        });
        let Counted { instances, most_shards, first_layer, .. } = &mut programs[program];
        (*instances, *most_shards) = (*instances + 1, instance.shards.len().max(*most_shards));
        entries.push(Entry {
            instance,
            shards: &instance.shards,
            shown: instance.shown(),
            depth: instance.depth(view),
            program,
            place,
            first_layer: *first_layer,
            layers: own.layers().len(),
            first_part: 0,
        });
    }
    entries.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then((a.program, a.place).cmp(&(b.program, b.place))));
    programs.iter_mut().fold([0; 2], |[place, part], counted| {
        counted.next = [place, part];
        [place + counted.instances, part + counted.instances * counted.program.layers().len()]
    });
    by_program.resize(entries.len(), 0);
    for (index, entry) in (0..).zip(entries) {
        let [place, part] = &mut programs[entry.program].next;
        (by_program[*place], entry.first_part) = (index, *part);
        (*place, *part) = (*place + 1, *part + entry.layers);
    }
}
