//! The buffers that a program needs on a card, and the tasks that work on them.

use std::sync::Arc;

use super::buckets::BucketPass;
use super::ring::Ring;
use super::{CHILDREN_PER_THREAD, GROUP_THREADS, INSPECTED_WORDS};
use motefx_effect::model::Sort;

use crate::Program;
use crate::compile::{Form, Plan};
use crate::modules::SubEmitter;
use crate::time::Time;

/// One use of a kernel. Each holds the place of an emitter or of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    Spawn(usize),
    Step(usize),
    /// Of an emitter, and of one of its links.
    SpawnChildren(usize, usize),
    /// Likewise. It moves the frames of the children that are attached through that link.
    Follow(usize, usize),
    /// The steps of holding a child to its cap.
    SelectChildren,
    SortChildren(usize),
    MergeChildren(usize),
    RetireChildren(usize),
    Sweep(usize),
    Count(usize),
    Inspect(usize),
    /// Of an emitter, and of one of its lights.
    FindCarriers(usize, usize),
    /// Does what `Batch::zeroed` asks, for instances that share their buffers.
    Zero,
    /// Sizes the dispatches over a child's ring.
    Tally,
    /// Writes a layer's records: a strip's in the order of its entries, and any other's in no order.
    Pack(usize),
    StepAndPack(usize),
    /// Makes the entries of a strip.
    List(usize),
    SortBlocks(usize),
    Merge(usize),
    Bucket(usize, BucketPass),
    Gather(usize),
    GatherDetails(usize),
    Tile(usize),
}

/// A buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Counts,
    /// Three words for each indirect dispatch.
    Arguments,
    /// The points that a game gave.
    Points,
    /// Of an emitter.
    Pool(usize),
    Inspected(usize),
    /// The entries of a child with a cap.
    Children(usize),
    /// Of a layer.
    Entries(usize),
    Records(usize),
    Details(usize),
    UnsortedRecords(usize),
    UnsortedDetails(usize),
}

/// How the births of a link's events are shared out.
#[derive(Clone, Debug)]
pub struct LinkShares {
    /// The threads for each parent.
    pub parts: u32,
    /// The child's key times that any birth is read at. Each takes a dispatch.
    pub key_times: Vec<usize>,
}

impl LinkShares {
    fn new(link: &SubEmitter, child: &Plan, tick: Time) -> Self {
        let (mut most, mut key_times) = (child.cap.map_or(link.count, |cap| link.count.min(cap)), vec![0]);
        if let Some(clock) = &link.clock {
            most = if clock.runs_with_parent { clock.firings.most_within(tick, None) as u32 } else { most };
            let is_read = |&index: &usize| clock.details.iter().any(|detail| detail.key_place as usize == index);
            key_times = (0..child.key_times.count().max(1)).filter(is_read).collect();
        }
        Self { parts: most.div_ceil(CHILDREN_PER_THREAD).max(1), key_times }
    }
}

/// Where the particles that carry a light are listed among the counts.
#[derive(Clone, Copy, Debug)]
pub struct CarriedLight {
    pub emitter: usize,
    pub light: usize,
    pub counter: u32,
    pub first_word: u32,
    /// The most that are listed.
    pub room: u32,
}

/// Where a program's particles are on a card.
#[derive(Debug)]
pub struct Layout {
    pub(super) program: Arc<Program>,
    /// Each emitter's, while it is empty.
    pub(super) rings: Vec<Ring>,
    pub(super) first_layer_counter: u32,
    pub(super) carried: Vec<CarriedLight>,
    /// For each emitter, one for each of its links.
    pub(super) links: Vec<Vec<LinkShares>>,
    /// For each emitter, whether its last step of a frame can wait for its records to be written, since nothing else
    /// needs it.
    pub(super) steps_while_packing: Vec<bool>,
}

impl Layout {
    /// Lays out a program.
    pub fn new(program: &Arc<Program>) -> Self {
        let shares = |link: &SubEmitter| LinkShares::new(link, &program.plans[link.child], program.timebase.tick);
        let links = program.plans.iter().map(|plan| plan.children.iter().map(shares).collect()).collect();
        let can_wait = |plan: &Plan| {
            let mut layers = program.layers().iter().zip(&program.layer_plans);
            let alone = plan.is_stepped() && plan.children.is_empty() && plan.columns.history.is_none();
            alone && layers.any(|(layer, own)| layer.emitter == plan.index && own.form.strip().is_none())
        };
        let steps_while_packing = program.plans.iter().map(can_wait).collect();
        let rings = program.plans.iter().zip(program.ring_capacities()).map(|(plan, births)| Ring::new(plan, births));
        let (program, rings) = (program.clone(), rings.collect());
        let mut own = Self { program, rings, first_layer_counter: 0, carried: Vec::new(), links, steps_while_packing };
        own.first_layer_counter = own.cap_counter(own.rings.len());
        own.carried = own.place_carriers();
        own
    }

    /// The program that it lays out.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub(super) fn layer_ring(&self, layer: usize) -> u32 {
        self.rings[self.program.layers()[layer].emitter].capacity
    }

    /// Whether a layer has entries. A sorted one that fits a workgroup needs none, unless it is a strip.
    pub(super) fn has_entries(&self, layer: usize) -> bool {
        let plan = &self.program.layer_plans[layer];
        plan.form.strip().is_some() || plan.sort != Sort::None && self.layer_ring(layer) > GROUP_THREADS
    }

    /// How large one instance's part of a buffer is: a whole number of records.
    pub fn bytes(&self, store: Store) -> u64 {
        let (program, layers) = (&self.program, self.program.layers().len());
        let words = match store {
            Store::Counts => self.bucket_counter(layers).into(),
            Store::Arguments => 3 * self.rings.len() as u64,
            Store::Points => 16 * crate::MOST_GAME_POINTS as u64,
            Store::Pool(emitter) => {
                let ring = self.rings[emitter];
                let slots = u64::from(ring.capacity).next_multiple_of(ring.block_slots().into());
                slots * program.plans[emitter].columns.count as u64
            }
            Store::Children(emitter) => u64::from(program.plans[emitter].cap.unwrap_or(0)) * 3 * 4,
            Store::Inspected(emitter) => u64::from(self.rings[emitter].capacity) * INSPECTED_WORDS as u64,
            Store::Records(layer) | Store::UnsortedRecords(layer) => {
                u64::from(self.layer_ring(layer)) * program.layer_plans[layer].records_per_particle as u64 * 8
            }
            Store::Details(layer) | Store::UnsortedDetails(layer) => {
                let plan = &program.layer_plans[layer];
                u64::from(self.layer_ring(layer)) * (plan.records_per_particle * plan.details) as u64 * 8
            }
            Store::Entries(layer) => u64::from(self.layer_ring(layer)) * 8,
        };
        (4 * words).max(1).next_multiple_of(32)
    }

    /// Every task that playing and drawing can ask for.
    pub fn tasks(&self) -> Vec<Task> {
        let (program, mut tasks) = (&self.program, Vec::new());
        for plan in program.order.iter().map(|&index| &program.plans[index]) {
            tasks.push(Task::Sweep(plan.index));
            tasks.extend(plan.is_child.then_some(Task::Tally));
            tasks.extend(plan.emits.then_some(Task::Spawn(plan.index)));
            tasks.extend(plan.is_stepped().then_some(Task::Step(plan.index)));
            if plan.is_capped_child() {
                tasks.push(Task::SelectChildren);
                tasks.extend(
                    [Task::SortChildren, Task::MergeChildren, Task::RetireChildren].map(|task| task(plan.index)),
                );
            }
            tasks.extend(program.followed_link(plan).map(|(parent, link)| Task::Follow(parent.index, link)));
            tasks.extend((0..plan.children.len()).map(|link| Task::SpawnChildren(plan.index, link)));
        }
        tasks.extend(self.carried.iter().map(|own| Task::FindCarriers(own.emitter, own.light)));
        for (layer, plan) in program.layer_plans.iter().enumerate().filter(|&(layer, _)| self.layer_ring(layer) > 0) {
            let (emitter, is_strip) = (program.layers()[layer].emitter, plan.form.strip().is_some());
            tasks.push(Task::Pack(layer));
            tasks.extend(self.steps_while_packing[emitter].then_some(Task::StepAndPack(layer)));
            tasks.extend(is_strip.then_some(Task::List(layer)));
            // A small layer has these too, so that raising its rate compiles nothing.
            if plan.sort != Sort::None {
                tasks.extend([Task::SortBlocks(layer), Task::Merge(layer)]);
                tasks.extend((!is_strip).then_some(Task::Gather(layer)));
                tasks.extend((!is_strip && plan.details > 0).then_some(Task::GatherDetails(layer)));
            }
            if self.bucket_counts(layer) > 0 {
                tasks.extend(BucketPass::ALL.map(|pass| Task::Bucket(layer, pass)));
            }
            tasks.extend(matches!(plan.form, Form::Ribbon(_)).then_some(Task::Tile(layer)));
        }
        tasks
    }

    /// What a task has at bindings 2 to 7.
    pub fn stores(&self, task: Task) -> [Option<Store>; 6] {
        let (program, pool) = (&self.program, |emitter| Some(Store::Pool(emitter)));
        let points = |emitter: usize| program.plans[emitter].launch.points.as_ref().map(|_| Store::Points);
        let gathering = |from, layer, to| [None, Some(from), Some(Store::Entries(layer)), Some(to), None];
        let [pool, birth_pool, entries, records, details] = match task {
            Task::Spawn(emitter) => [pool(emitter), None, None, None, points(emitter)],
            Task::Step(emitter) | Task::Sweep(emitter) | Task::Count(emitter) | Task::FindCarriers(emitter, _) => {
                [pool(emitter), None, None, None, None]
            }
            Task::SpawnChildren(emitter, link) => {
                let child = program.plans[emitter].children[link].child;
                [
                    pool(emitter),
                    pool(child),
                    program.plans[child].cap.map(|_| Store::Children(child)),
                    None,
                    points(child),
                ]
            }
            Task::Follow(emitter, link) => {
                [pool(emitter), pool(program.plans[emitter].children[link].child), None, None, None]
            }
            Task::SelectChildren | Task::Zero => [None; 5],
            Task::SortChildren(emitter) | Task::MergeChildren(emitter) | Task::RetireChildren(emitter) => {
                [pool(emitter), None, Some(Store::Children(emitter)), None, None]
            }
            Task::Inspect(emitter) => [pool(emitter), None, None, Some(Store::Inspected(emitter)), None],
            Task::Tally => [None, Some(Store::Arguments), None, None, None],
            Task::StepAndPack(layer) | Task::Pack(layer) | Task::List(layer) | Task::Tile(layer) => {
                let plan = &program.layer_plans[layer];
                let [records, details] = match self.has_entries(layer) && plan.form.strip().is_none() {
                    true => [Store::UnsortedRecords(layer), Store::UnsortedDetails(layer)],
                    false => [Store::Records(layer), Store::Details(layer)],
                };
                let entries = self.has_entries(layer).then_some(Store::Entries(layer));
                [
                    pool(program.layers()[layer].emitter),
                    None,
                    entries,
                    Some(records),
                    (plan.details > 0).then_some(details),
                ]
            }
            Task::SortBlocks(layer) | Task::Merge(layer) => [None, None, Some(Store::Entries(layer)), None, None],
            Task::Bucket(layer, _) => [None, Some(Store::Records(layer)), Some(Store::Entries(layer)), None, None],
            Task::Gather(layer) => gathering(Store::UnsortedRecords(layer), layer, Store::Records(layer)),
            Task::GatherDetails(layer) => gathering(Store::UnsortedDetails(layer), layer, Store::Details(layer)),
        };
        [Some(Store::Counts), pool, birth_pool, entries, records, details]
    }
}
