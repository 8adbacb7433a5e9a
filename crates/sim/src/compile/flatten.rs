//! From the document to one flat list of emitters, which is all that the planner sees of them.
//!
//! Whatever follows from where an emitter is in the document is settled here: its identity, the transforms that carry
//! it, its clock, and which emitters its sub-emitters mean.

use motefx_effect::model::{Emitter, ModuleKind, Phase, Timing, Transform};
use motefx_effect::{Effect, Path, Problem};

use crate::random::mix;
use crate::time::Time;

pub struct FlatEmitter<'a> {
    /// Its place in the flat list, which is the one that games and tools number it by.
    pub index: usize,
    /// Its own settings. Its timing and its transform are read from `clock` and `transforms` instead.
    pub emitter: &'a Emitter,
    /// Where it is in the file, for messages.
    pub place: Path,
    /// The ids from the top of the document down to its own.
    ids: Vec<u32>,
    /// The transforms between it and the effect, from the outermost to its own.
    pub transforms: Vec<&'a Transform>,
    pub clock: Clock,
    /// The longest chain of sub-emitters above it.
    pub generation: usize,
    pub is_child: bool,
    /// Whether any parent passes on its size to its particles, and whether any passes on its colour.
    pub inherits: [bool; 2],
    /// The id that each of its sub-emitters names, with that emitter's place in the flat list unless it is hidden.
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

impl FlatEmitter<'_> {
    /// A hash of its path of ids. At the top level it is the id itself.
    pub fn identity(&self) -> u32 {
        self.ids.iter().copied().reduce(mix).unwrap_or(0)
    }

    /// What sets its randomness apart from other emitters'.
    pub fn salt(&self) -> u32 {
        mix(self.identity(), self.emitter.seed)
    }

    /// Whether it emits by its own schedule: it is neither hidden nor a sub-emitter's.
    pub fn emits(&self) -> bool {
        self.emitter.enabled && !self.is_child
    }

    /// Whether `other` is the emitter that it means by this id. An id names an emitter of the same list.
    fn means(&self, id: u32, other: &Self) -> bool {
        other.ids.split_last() == self.ids.split_last().map(|(_, above)| (&id, above))
    }
}

/// Lists the emitters of a valid effect whose ids have been assigned.
pub fn flatten(effect: &Effect) -> Result<Vec<FlatEmitter<'_>>, Problem> {
    let top_level = effect.emitters.iter().zip(effect.generations()?).enumerate();
    let flat = top_level.map(|(index, (emitter, generation))| FlatEmitter {
        index,
        emitter,
        place: Path::emitter(index),
        ids: vec![emitter.id],
        transforms: vec![&emitter.transform],
        clock: Clock::new(&emitter.timing),
        generation,
        is_child: false,
        inherits: [false; 2],
        children: Vec::new(),
    });
    let mut flat: Vec<_> = flat.collect();
    (0..flat.len()).for_each(|parent| link_children(&mut flat, parent));
    Ok(flat)
}

fn link_children(flat: &mut [FlatEmitter<'_>], parent: usize) {
    let emitter = flat[parent].emitter;
    for module in &emitter.modules {
        let ModuleKind::SubEmitter(link) = &module.kind else { continue };
        let Some(id) = module.child() else { continue };
        let Some(child) = flat.iter().position(|other| flat[parent].means(id, other)) else { continue };
        flat[child].is_child = true;
        if module.enabled {
            let [size, color] = flat[child].inherits;
            flat[child].inherits = [size || link.inherit_size, color || link.inherit_color];
        }
        if flat[child].emitter.enabled {
            flat[parent].children.push((id, child));
        }
    }
}
