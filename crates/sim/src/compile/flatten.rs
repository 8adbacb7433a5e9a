//! The document's flat list of emitters as the planner sees it: each one's identity, transforms, clock and children.

use motefx_effect::Path;
use motefx_effect::model::{Emitter, ModuleKind, Phase, Timing, Transform};

use crate::random::mix;
use crate::time::Time;

pub struct FlatEmitter<'a> {
    /// Its place in the flat list, which is the one that games and tools number it by.
    pub index: usize,
    /// Its settings. Its timing and its transform are read from `clock` and `transforms` instead.
    pub emitter: &'a Emitter,
    /// Where it is in the file, for messages.
    pub place: Path,
    /// The groups and parts that it is in, and what starts it.
    pub source: &'a motefx_effect::FlatEmitter,
    /// The transforms between it and the effect, from the outermost to its own.
    pub transforms: Vec<&'a Transform>,
    pub clock: Clock,
    /// The longest chain of sub-emitters above it.
    pub generation: usize,
    pub is_child: bool,
    /// Whether any parent passes on its size to its particles, and whether any passes on its colour.
    pub inherits: [bool; 2],
    /// How many of the groups and parts that it is in, from the outermost, hold all its parents too.
    pub shared_with_parents: usize,
    /// The id that each of its sub-emitters names, with the place of each emitter that this starts and that is not hidden.
    pub children: Vec<(u32, usize)>,
}

/// When an emitter is active, counted from the start of the effect.
#[derive(Clone, Copy)]
pub struct Clock {
    pub phase: Phase,
    pub delay: Time,
    /// Without one it is the effect's duration.
    pub period: Option<Time>,
    /// Without one it is the whole period.
    pub length: Option<Time>,
}

impl Clock {
    fn new(timing: &Timing) -> Self {
        let [period, length] =
            [timing.period, timing.length].map(|seconds| (seconds > 0.0).then(|| Time::from_file(seconds)));
        Self { phase: timing.phase, delay: Time::from_file(timing.delay), period, length }
    }
}

impl<'a> FlatEmitter<'a> {
    /// As the first in the list, with no parents and no children.
    pub fn new(source: &'a motefx_effect::FlatEmitter) -> Self {
        Self {
            index: 0,
            emitter: &source.emitter,
            place: source.place.clone(),
            source,
            transforms: source.above.iter().map(|level| &level.transform).chain([&source.emitter.transform]).collect(),
            clock: Clock::new(&source.emitter.timing),
            generation: source.generation,
            is_child: source.started.is_some(),
            inherits: [false; 2],
            shared_with_parents: source.started.unwrap_or(0),
            children: Vec::new(),
        }
    }

    /// Those of its transforms whose keys go by the same time as its own.
    pub fn on_own_time(&self) -> Vec<&'a Transform> {
        let shared = (0..self.source.above.len()).filter(|&depth| self.source.shares_clock(depth));
        shared.map(|depth| self.transforms[depth]).chain([&self.emitter.transform]).collect()
    }

    pub fn identity(&self) -> u32 {
        self.source.identity()
    }

    /// What sets its randomness apart from other emitters'.
    pub fn salt(&self) -> u32 {
        mix(self.identity(), self.emitter.seed)
    }

    /// Whether it emits by its own schedule: it is neither hidden nor a sub-emitter's.
    pub fn emits(&self) -> bool {
        self.source.emits()
    }
}

pub fn flatten(sources: &[motefx_effect::FlatEmitter]) -> Vec<FlatEmitter<'_>> {
    let flat = sources.iter().enumerate().map(|(index, source)| FlatEmitter {
        index,
        children: source.children.iter().copied().filter(|&(_, child)| sources[child].emitter.enabled).collect(),
        ..FlatEmitter::new(source)
    });
    let mut flat: Vec<_> = flat.collect();
    sources.iter().for_each(|parent| link_children(&mut flat, parent));
    flat
}

fn link_children(flat: &mut [FlatEmitter<'_>], parent: &motefx_effect::FlatEmitter) {
    for module in parent.emitter.active_modules() {
        let ModuleKind::SubEmitter(link) = &module.kind else { continue };
        for &(_, child) in parent.children.iter().filter(|(id, _)| Some(*id) == link.emitter.0) {
            let [size, color] = flat[child].inherits;
            flat[child].inherits = [size || link.inherit_size, color || link.inherit_color];
            let shared = parent.ids().zip(flat[child].source.ids()).take_while(|(one, other)| one == other).count();
            flat[child].shared_with_parents = flat[child].shared_with_parents.min(shared);
        }
    }
}
