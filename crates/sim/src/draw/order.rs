//! The order in which instances are drawn, and which of them can share batches.

use std::sync::Arc;

use glam::Vec3;
use motefx_effect::model::{Blend, Sort};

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

/// When instances of a program look right although they are drawn layer by layer, together.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sharing {
    /// Always, and with other such programs: light adds up in any order.
    Additive,
    /// With each other, since its one layer puts their records in order.
    OneLayer,
    /// Only if neither is nearer.
    SameDepth,
}

impl Sharing {
    fn of(program: &Program) -> Self {
        let all = program.layers().iter().zip(&program.layer_plans);
        let mut used = all.filter(|(layer, _)| program.capacities[layer.emitter] > 0);
        let only_adds = used
            .clone()
            .all(|(layer, _)| layer.material.blend == Blend::Additive && !layer.distorts && !layer.geometry.is_solid());
        match (used.next(), used.next()) {
            _ if only_adds => Self::Additive,
            (Some((_, plan)), None) if matches!(plan.sort, Sort::Depth | Sort::None) || plan.form.strip().is_some() => {
                Self::OneLayer
            }
            _ => Self::SameDepth,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub instance: &'a Instance,
    pub depth: f32,
    /// The places of its program among those given, and of itself.
    pub program: usize,
    place: usize,
    sharing: Sharing,
}

/// A program among the instances, and how many there are of it.
#[derive(Debug)]
pub struct Counted {
    pub program: Arc<Program>,
    pub instances: usize,
    sharing: Sharing,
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
            programs.push(Counted { program: own.clone(), instances: 0, sharing: Sharing::of(own) });
            programs.len() - 1
        });
        programs[program].instances += 1;
        entries.push(Entry {
            instance,
            depth: instance.depth(view),
            program,
            place,
            sharing: programs[program].sharing,
        });
    }
    entries.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then((a.program, a.place).cmp(&(b.program, b.place))));
}

/// Splits the list into the sets that are drawn together, in order, each of one program and with the depth that it is
/// drawn at. No set reaches across one of the depths of `others`.
pub fn sets<'a, 'b>(entries: &'b mut [Entry<'a>], others: &'b [f32]) -> impl Iterator<Item = (f32, &'b [Entry<'a>])> {
    let together = move |far: &Entry<'_>, near: &Entry<'_>| {
        let shared = match far.sharing {
            Sharing::Additive => near.sharing == Sharing::Additive,
            Sharing::OneLayer => far.program == near.program,
            Sharing::SameDepth => far.program == near.program && far.depth == near.depth,
        };
        shared && !others.iter().any(|&other| far.depth >= other && other > near.depth)
    };
    entries.chunk_by_mut(together).flat_map(|run| {
        let depth = run[0].depth;
        if run[0].sharing == Sharing::Additive {
            run.sort_unstable_by_key(|entry| (entry.program, entry.place));
        }
        let run: &'b [Entry<'a>] = run;
        run.chunk_by(|a, b| a.program == b.program).map(move |set| (depth, set))
    })
}

/// An empty list in the same memory, which no longer borrows the instances.
#[allow(clippy::unnecessary_filter_map, reason = "it changes the lifetime")]
pub fn recycle<'a>(entries: Vec<Entry<'_>>) -> Vec<Entry<'a>> {
    entries.into_iter().filter_map(|_| None).collect()
}
