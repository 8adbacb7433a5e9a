//! The document's flat list of emitters as the planner sees it: each one's identity, transforms, clock and children.

use motefx_effect::model::{Emitter, Inherit, Phase, Timing, Transform, Trigger};
use motefx_effect::{Path, limits};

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
    /// The most of them that hold any one of its parents.
    pub most_shared: usize,
    /// The depth of the group or part above it that takes a particle's rotation as it starts, and of one that takes a scale.
    started_at: [Option<usize>; 2],
    /// Whether its particles must remember those, for children in the same group.
    pub keeps_start: bool,
    /// Whether a child emits by the distance that its particles go.
    pub leaves_wake: bool,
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
            most_shared: 0,
            started_at: [None; 2],
            keeps_start: false,
            leaves_wake: false,
            children: Vec::new(),
        }
    }

    /// Those of its transforms whose keys go by the same time as its own.
    pub fn on_own_time(&self) -> Vec<&'a Transform> {
        let shared = (0..self.source.above.len()).filter(|&depth| self.source.shares_clock(depth));
        shared.map(|depth| self.transforms[depth]).chain([&self.emitter.transform]).collect()
    }

    /// How many of the groups and parts above `child` hold it too.
    pub fn shared_with(&self, child: &Self) -> usize {
        let shared = self.source.ids().zip(child.source.ids()).take_while(|(one, other)| one == other).count();
        shared.min(child.source.started.unwrap_or(0))
    }

    /// Whether `child` is in the same turned start of a group, and in the same scaled one.
    pub fn starts_with(&self, child: &Self) -> [bool; 2] {
        self.started_at.map(|depth| depth.is_some_and(|depth| self.shared_with(child) > depth))
    }

    /// The same, unless a link that inherits in this way gives the child a start of its own.
    pub fn hands_on(&self, child: &Self, inherit: [Inherit; 3]) -> [bool; 2] {
        let starts_anew = |part: usize| inherit[part + 1] != Inherit::Never && child.source.is_started_as_member();
        [0, 1].map(|part| self.starts_with(child)[part] && !starts_anew(part))
    }

    /// Whether such a link has it emit by the distance that the parent goes.
    pub fn is_wake_of(&self, trigger: Trigger, own_clock: bool) -> bool {
        self.source.has_own_clock(own_clock)
            && trigger == Trigger::Birth
            && self.clock.phase != Phase::Stop
            && self.emitter.emission.per_metre > 0.0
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
    for generation in 0..=limits::SUB_EMITTER_DEPTH {
        (0..sources.len())
            .filter(|&at| sources[at].generation == generation)
            .for_each(|at| link_children(&mut flat, at));
    }
    flat
}

fn link_children(flat: &mut [FlatEmitter<'_>], parent: usize) {
    let source = flat[parent].source;
    for link in source.emitter.active_links() {
        for &(_, child) in source.children.iter().filter(|(id, _)| Some(*id) == link.emitter.0) {
            let (from, own) = (&flat[parent], &flat[child]);
            let (inherit, hands_on) = (link.inheritance(), from.hands_on(own, link.inheritance()));
            let started_at = [0, 1].map(|part| match hands_on[part] {
                true => from.started_at[part],
                false => own
                    .source
                    .started
                    .filter(|_| inherit[part + 1] != Inherit::Never && own.source.is_started_as_member()),
            });
            let shared = from.shared_with(own);
            let own = &mut flat[child];
            own.inherits = [own.inherits[0] || link.inherit_size, own.inherits[1] || link.inherit_color];
            (own.shared_with_parents, own.most_shared) =
                (own.shared_with_parents.min(shared), own.most_shared.max(shared));
            own.started_at = [0, 1].map(|part| own.started_at[part].or(started_at[part]));
            let is_wake = own.is_wake_of(link.trigger, link.own_clock);
            flat[parent].keeps_start |= hands_on != [false; 2];
            flat[parent].leaves_wake |= is_wake;
        }
    }
}
