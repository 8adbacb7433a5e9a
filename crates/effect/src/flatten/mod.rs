//! From the tree of groups and parts to one list of emitters, and one of cues.
//!
//! The list is built from the inside out: an item's emitters are listed, and then the item acts on all of them.

mod cuts;
mod generations;
mod markers;
mod overlap;
mod salt;
mod settings;
mod timing;

pub use markers::Marker;
pub use salt::Salt;
pub use timing::add_seconds;

use crate::model::{Burst, Emission, Emitter, Item, Lod, Part, Phase, Timing, Transform};
use crate::param::Record;
use crate::{Effect, Path, Problem, validate};

/// An effect's emitters and cues, with those of its groups and parts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Flattened {
    /// In the order of the file, which is the one that games and tools number them by.
    pub emitters: Vec<FlatEmitter>,
    /// Each as an emitter of its name, whose bursts are its moments. One that does not [emit](FlatEmitter::emits) is hidden, or is started by an event.
    pub cues: Vec<FlatEmitter>,
}

/// An emitter, with all that follows from where it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FlatEmitter {
    /// The emitter as it plays. Its timing and `enabled` take in those of the items above it, and its values are bound
    /// to the outermost effect's parameters.
    pub emitter: Emitter,
    /// Its place in the file. One in a part is below that part's `file`.
    pub place: Path,
    /// The groups and parts that it is in, from the outermost.
    pub above: Vec<Level>,
    /// If a sub-emitter names it or an item above it, how many items are above the innermost such item.
    pub started: Option<usize>,
    /// Whether its timing counts from the event that starts it, and not from the start of the effect.
    pub on_own_clock: bool,
    /// If the sub-emitter that starts that clock is in a part, the part's `duration`.
    pub part_duration: Option<f32>,
    /// The id that each of its sub-emitters names, with the index of each emitter that this starts.
    pub children: Vec<(u32, usize)>,
    /// The longest chain of sub-emitters above it.
    pub generation: usize,
    /// Whether it would begin only after an item above it has ended. It is then not enabled.
    pub too_late: bool,
    /// Whether it is in a part that does not loop or a group that has a length. Unless it repeats, it then plays to the
    /// end of that, even past the end of the effect.
    pub plays_whole: bool,
    /// What its particles stand for, if it is not in the file. See [`Effect::with_markers`].
    pub marker: Option<Marker>,
    /// How many seconds of it are lost, because such a part or group is longer than what holds it.
    cut_by: f32,
    /// As `children`, for the cues that it starts.
    started_cues: Vec<(u32, usize)>,
}

/// A group or a part that an emitter is in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The item's id.
    pub id: u32,
    /// The item's name.
    pub name: String,
    /// A part's `seed`. A group has none.
    pub seed: Option<u32>,
    /// Whether it is the `effect` frame of what is in it, as a part always is.
    pub is_frame: bool,
    /// The item's transform.
    pub transform: Transform,
    /// The clock that the keys of that transform go by.
    pub timing: Timing,
    /// The item's levels of detail.
    pub lod: Lod,
}

impl FlatEmitter {
    fn new(emitter: Emitter, place: Path) -> Self {
        Self {
            emitter,
            place,
            above: Vec::new(),
            started: None,
            on_own_clock: false,
            part_duration: None,
            children: Vec::new(),
            generation: 0,
            too_late: false,
            plays_whole: false,
            marker: None,
            cut_by: 0.0,
            started_cues: Vec::new(),
        }
    }

    /// Whether a sub-emitter starts it by naming a group or a part that it is in.
    pub fn is_started_as_member(&self) -> bool {
        self.started.is_some_and(|depth| depth < self.above.len())
    }

    /// Whether it plays on a clock that its start begins, given whether the sub-emitter `asks` for that. A member always does.
    pub fn has_own_clock(&self, asks: bool) -> bool {
        asks || self.is_started_as_member()
    }

    /// What stands for it among the emitters of the effect. Outside any part it is its id.
    pub fn identity(&self) -> u32 {
        let within = |outer: Salt, level: &Level| level.seed.map_or(outer, |seed| outer.of(level.id, seed));
        self.above.iter().fold(Salt::default(), within).0 ^ self.emitter.id
    }

    /// Whether the keys of the item at this depth above it go by the same time as its own.
    pub fn shares_clock(&self, depth: usize) -> bool {
        let (own, with_event) = (&self.emitter.timing, self.started.is_some_and(|at| depth >= at));
        (with_event || !self.on_own_clock) && Timing { length: own.length, ..self.above[depth].timing.clone() } == *own
    }

    /// An emitter of no particles that has the id, the clock and the transform of the item at this depth above it.
    pub fn level_as_emitter(&self, depth: usize) -> Self {
        let Level { id, timing, transform, .. } = self.above[depth].clone();
        let timing = Timing { length: 0.0, ..timing };
        let emitter = Emitter { id, timing, transform, emission: Emission::default(), ..Emitter::default() };
        Self { above: self.above[..depth].to_vec(), ..Self::new(emitter, self.place.clone()) }
    }

    /// The ids of the groups and parts that it is in, from the outermost, and then its own.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.above.iter().map(|level| level.id).chain([self.emitter.id])
    }

    /// Whether it emits by its own schedule: it is neither hidden nor started by a sub-emitter.
    pub fn emits(&self) -> bool {
        self.emitter.enabled && self.started.is_none()
    }
}

impl Effect {
    /// Lists its emitters and cues. Ids must have been assigned, and a part that is not embedded counts as empty. It
    /// fails past a limit, or if sub-emitters form a cycle.
    pub fn flatten(&self) -> Result<Flattened, Problem> {
        validate::check_size(self)?;
        let mut flat = Flattened::default();
        flat.add_effect(self, &Path::default(), 0)?;
        generations::count(&mut flat.emitters)?;
        let cycle = if self.looping || self.seamless { self.duration } else { 0.0 };
        for own in flat.emitters.iter_mut().chain(&mut flat.cues) {
            own.note_period(if own.on_own_clock { 0.0 } else { cycle });
        }
        Ok(flat)
    }
}

/// What is known of the file that is being listed. An id means something only within its own file.
struct Scope {
    /// The period of an item that gives none, where the listing is now.
    duration: f32,
    /// Whether such an item is played again in each of those periods.
    repeats: bool,
    /// The ids that sub-emitters name.
    named: Vec<u32>,
    /// Those that are named with `own_clock`.
    clocked: Vec<u32>,
    /// Whether the listing is now within an item that is named.
    is_started: bool,
    /// Each such id, with each emitter that it starts.
    starts: Vec<(u32, usize)>,
    /// The same for cues.
    cue_starts: Vec<(u32, usize)>,
    /// The indices of the file's own emitters.
    own: Vec<usize>,
}

impl Flattened {
    fn add_effect(&mut self, effect: &Effect, place: &Path, depth: usize) -> Result<(), Problem> {
        for (index, cue) in effect.cues.iter().enumerate() {
            let bursts = vec![Burst { time: cue.time, count: 1, ..Burst::default() }];
            let emission = Emission { bursts, ..Emission::default() };
            let emitter = Emitter { name: cue.name.clone(), emission, ..Emitter::default() };
            self.cues.push(FlatEmitter::new(emitter, place.key("cues").index(index)));
        }
        let named = effect.all_emitters().flat_map(Emitter::children).collect();
        let links = effect.all_emitters().flat_map(Emitter::active_links);
        let clocked = links.filter(|link| link.own_clock).filter_map(|link| link.emitter.0).collect();
        let mut scope = Scope {
            duration: effect.duration,
            repeats: effect.looping || effect.seamless,
            named,
            clocked,
            is_started: false,
            starts: Vec::new(),
            cue_starts: Vec::new(),
            own: Vec::new(),
        };
        self.add_items(&effect.emitters, place, depth, &mut scope)?;
        for index in scope.own {
            let FlatEmitter { emitter, children, started_cues, .. } = &mut self.emitters[index];
            for (own, starts) in [(children, &scope.starts), (started_cues, &scope.cue_starts)] {
                own.extend(starts.iter().filter(|start| emitter.children().any(|id| id == start.0)));
            }
        }
        Ok(())
    }

    fn add_items(&mut self, items: &[Item], owner: &Path, depth: usize, scope: &mut Scope) -> Result<(), Problem> {
        for (index, item) in items.iter().enumerate() {
            let (place, first, first_cue) = (owner.item(index), self.emitters.len(), self.cues.len());
            let cycle = if item.timing().period > 0.0 { item.timing().period } else { scope.duration };
            let (is_named, was_started) = (scope.named.contains(&item.id()), scope.is_started);
            scope.is_started |= is_named;
            let timing = item.timing();
            let repeats = timing.phase == Phase::Loop && (timing.period > 0.0 || (scope.repeats && !is_named));
            match item {
                Item::Emitter(emitter) => {
                    scope.own.push(first);
                    self.emitters.push(FlatEmitter::new(emitter.clone(), place));
                }
                Item::Group(group) => {
                    let outer = (scope.duration, scope.repeats);
                    (scope.duration, scope.repeats) = (cycle, repeats && timing.length == 0.0);
                    self.add_items(&group.emitters, &place, depth + 1, scope)?;
                    (scope.duration, scope.repeats) = outer;
                    self.enclose([first, first_cue], item, group.timing.clone(), scope.duration, &place, depth + 1)?;
                }
                Item::Part(part) => self.add_plays((item, part), (cycle, repeats), (&place, depth + 1), scope)?,
            }
            scope.is_started = was_started;
            validate::check_counts(self.emitters.len(), self.cues.len(), &owner.item(index))?;
            let lists =
                [(&mut self.emitters, first, &mut scope.starts), (&mut self.cues, first_cue, &mut scope.cue_starts)];
            for (list, first, starts) in lists.into_iter().filter(|_| is_named) {
                for (index, flat) in list.iter_mut().enumerate().skip(first).filter(|(_, flat)| flat.started.is_none())
                {
                    flat.started = Some(depth);
                    flat.on_own_clock = item.as_emitter().is_none() || scope.clocked.contains(&item.id());
                    starts.push((item.id(), index));
                }
            }
        }
        Ok(())
    }

    /// Lists a part's emitters with its parameters set. Returns its timing, which ends with it if it does not loop.
    /// `cycle` is the period that they would inherit, which on an event's clock is not known.
    fn add_part(&mut self, part: &Part, cycle: Option<f32>, place: &Path, depth: usize) -> Result<Timing, Problem> {
        let (mut timing, first, first_cue) = (part.timing.clone(), self.emitters.len(), self.cues.len());
        let Some(effect) = part.effect() else { return Ok(timing) };
        self.add_effect(effect, &place.key("file"), depth)?;
        let loops = effect.looping || effect.seamless;
        let own_cycle = |timing: &mut Timing, is_own: bool| {
            // A period that would be inherited anyway is left out, so that the emitter plays just as it would in a group.
            if is_own && timing.period == 0.0 && Some(effect.duration) != cycle {
                timing.period = effect.duration;
            }
        };
        for flat in self.emitters[first..].iter_mut().chain(&mut self.cues[first_cue..]) {
            part.set.apply(&effect.parameters, &mut flat.emitter);
            own_cycle(&mut flat.emitter.timing, loops && !flat.on_own_clock);
            if flat.on_own_clock {
                flat.part_duration.get_or_insert(effect.duration);
            }
            let on_this_clock = flat.started.filter(|_| flat.on_own_clock).map_or(usize::MAX, |at| at - depth);
            for (index, level) in flat.above.iter_mut().enumerate() {
                part.set.apply(&effect.parameters, &mut level.transform);
                own_cycle(&mut level.timing, loops && index < on_this_clock);
            }
        }
        if !loops && (timing.length == 0.0 || timing.length > effect.duration) {
            timing.length = effect.duration;
        }
        Ok(timing)
    }

    /// Puts the emitters and the cues from `first` on into a group or a part, whose members are at `depth`.
    fn enclose(
        &mut self,
        [first, first_cue]: [usize; 2],
        item: &Item,
        timing: Timing,
        duration: f32,
        place: &Path,
        depth: usize,
    ) -> Result<(), Problem> {
        let (seed, lod) = (item.as_part().map(|part| part.seed), item.lod().clone());
        let is_frame = item.as_group().is_none_or(|group| group.own_frame);
        let level = Level {
            id: item.id(),
            name: item.name().into(),
            seed,
            is_frame,
            transform: item.transform().clone(),
            timing,
            lod,
        };
        let outer = &level.timing;
        let too_often = |message: String| Problem::error(&place.key("timing"), message);
        for flat in self.emitters[first..].iter_mut().chain(&mut self.cues[first_cue..]) {
            // What an event starts on its own clock owes nothing to the clocks above it.
            let on_this_clock = flat.started.filter(|_| flat.on_own_clock).map_or(usize::MAX, |at| at - depth);
            for inner in flat.above.iter_mut().take(on_this_clock) {
                let record: &mut dyn Record = &mut inner.transform;
                timing::nest(outer, duration, &mut inner.timing).repeat_keys(record).map_err(too_often)?;
            }
            if !flat.on_own_clock {
                let mut outer = outer.clone();
                let (inner, cycle) = (&flat.emitter.timing, if outer.period > 0.0 { outer.period } else { duration });
                let by_distance = flat.emitter.emission.per_metre > 0.0 && level.transform.is_keyed();
                if by_distance
                    && outer.length == 0.0
                    && inner.phase == Phase::Loop
                    && inner.period > 0.0
                    && inner.period < cycle
                {
                    // Its births follow the whole of this item's path, so they need this item's cycle.
                    outer.length = add_seconds(inner.delay, cycle);
                }
                let plays_on = flat.plays_whole && !(inner.phase == Phase::Loop && inner.period > 0.0);
                if level.timing.length != item.timing().length && plays_on && inner.phase != Phase::Stop {
                    // The part would wait for it if it were played alone, so only a length that is written ends it.
                    let written = Some(item.timing().length).filter(|&length| length > 0.0).unwrap_or(f32::INFINITY);
                    outer.length = outer.length.max(add_seconds(inner.delay, inner.length).min(written));
                }
                flat.note_period(0.0);
                flat.plays_whole |= level.timing.length > 0.0;
                let nested = timing::nest(&outer, duration, &mut flat.emitter.timing);
                nested.repeat_emitter(&mut flat.emitter).map_err(too_often)?;
                flat.too_late |= nested.is_too_late && flat.emits();
            }
            flat.too_late &= item.enabled();
            flat.emitter.enabled &= item.enabled() && !flat.too_late;
            flat.above.insert(0, level.clone());
        }
        Ok(())
    }
}
