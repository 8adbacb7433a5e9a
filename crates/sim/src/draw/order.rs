//! The order of instances, from far to near.

use std::sync::Arc;

use glam::Vec3;

use super::View;
use crate::play::Pools;
use crate::{Instance, Program};

impl<P: Pools> Instance<P> {
    /// How far in front of the camera it is, for sorting it against other effects. Its place is the middle of its
    /// emitters, and the length of the view's `forward` counts as 1.
    pub fn depth(&self, view: &View) -> f32 {
        let (mut sum, mut count) = (Vec3::ZERO, 0.0_f32);
        for &emitter in self.program.order.iter().filter(|&&index| self.program.plans[index].emits) {
            (sum, count) = (sum + Vec3::from(self.emitter_transform(emitter).position), count + 1.0);
        }
        (sum / count.max(1.0) - Vec3::from(view.position)).dot(view.forward.into()) + 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub instance: &'a Instance,
    pub depth: f32,
    /// The places of its program among those given, and of itself.
    pub program: usize,
    place: usize,
    /// How many layers the programs before its own have.
    pub first_layer: usize,
}

impl Entry<'_> {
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
    first_layer: usize,
}

/// Lists the instances from far to near, and their programs.
pub fn list<'a>(
    instances: &mut dyn Iterator<Item = &'a Instance>,
    view: &View,
    programs: &mut Vec<Counted>,
    entries: &mut Vec<Entry<'a>>,
) {
    programs.clear();
    for (place, instance) in instances.enumerate() {
        let own = instance.program();
        let program = programs.iter().rposition(|known| Arc::ptr_eq(&known.program, own)).unwrap_or_else(|| {
            let first_layer = programs.last().map_or(0, |last| last.first_layer + last.program.layers().len());
            programs.push(Counted { program: own.clone(), instances: 0, first_layer });
            programs.len() - 1
        });
        programs[program].instances += 1;
        entries.push(Entry {
            instance,
            depth: instance.depth(view),
            program,
            place,
            first_layer: programs[program].first_layer,
        });
    }
    entries.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then((a.program, a.place).cmp(&(b.program, b.place))));
}

/// An empty list in the same memory, which no longer borrows the instances.
#[allow(clippy::unnecessary_filter_map, reason = "it changes the lifetime")]
pub fn recycle<'a>(entries: Vec<Entry<'_>>) -> Vec<Entry<'a>> {
    entries.into_iter().filter_map(|_| None).collect()
}
