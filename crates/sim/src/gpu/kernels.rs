//! The buffers that a program needs on a card, and the kernels that work on them.

use std::sync::Arc;

use glam::Vec3;

use super::layers::{self, HOLDINGS};
use super::parts::{self, Sight, TRIGGERS};
use super::values::{Declarations, Writer};
use super::{BLOCK_SLOTS, CHILDREN_PER_THREAD, GROUP_THREADS, INSPECTED_WORDS, ROW_GROUPS};
use crate::compile::{ContactColumns, Form, Plan, columns};
use crate::play::{AGE_BITS, Birth, Conductor, Run, Tick};
use crate::pose::Pose;
use crate::random::{GOLDEN, draws};
use crate::time::{SECONDS_PER_UNIT, UNITS_PER_SECOND};
use crate::{Program, StripPoint, View};

/// One use of a kernel. Each holds the place of an emitter or of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    Spawn(usize),
    Step(usize),
    /// Of an emitter, and of one of its links.
    Bear(usize, usize),
    Sweep(usize),
    Count(usize),
    Inspect(usize),
    /// Sizes the dispatches over a ring or a layer.
    Tally,
    /// Writes a layer's records, in the order of its entries if it has them.
    Pack(usize),
    StepAndPack(usize),
    List(usize),
    SortBlocks(usize),
    Merge(usize),
    Tile(usize),
}

/// A buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Counts,
    /// Three words for each indirect dispatch.
    Arguments,
    /// Of an emitter.
    Pool(usize),
    Inspected(usize),
    /// Of a layer.
    Entries(usize),
    Records(usize),
    Details(usize),
}

/// What a card needs to run a task.
pub struct Kernel {
    /// WGSL with one entry point. Equal sources can share a pipeline.
    pub source: String,
    /// The size of the uniform at binding 0, and the name and offset of each value in it.
    pub value_bytes: usize,
    pub offsets: Vec<(&'static str, usize)>,
    /// The contents of binding 1.
    pub tables: Vec<[u32; 4]>,
    /// Bindings 2 to 7. Any small buffer will do for those that it does not use.
    pub stores: [Option<Store>; 6],
}

/// Where a program's particles are on a card.
#[derive(Debug)]
pub struct Layout {
    pub(super) program: Arc<Program>,
    /// The capacity of each emitter's ring.
    pub(super) rings: Vec<u32>,
}

macro_rules! sources {
    ($($path:literal)+) => { concat!($(include_str!(concat!($path, ".wgsl"))),+) };
}

const COMMON: &str = sources!("values" "../random" "../lanes/functions" "../pose");
const POOL: &str = sources!("pool");
const FILL: &str = sources!("fill" "../modules/launch" "../modules/shape");
const SHOW: &str = sources!("pool" "evaluate" "../modules/painter");
const PACK: &str = sources!("pack");
const SORT: &str = sources!("sort");
const STEP: &str = sources!(
    "step" "../modules/attractor" "../modules/brake" "../modules/collider" "../modules/drift" "../modules/noise"
    "../modules/orbit" "../modules/steady" "../modules/vortex"
);

impl Layout {
    /// Lays out a program.
    pub fn new(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), rings: program.ring_capacities() }
    }

    /// Each ring and each layer has two counts. The first of all is for inspection.
    pub(super) fn ring_counter(emitter: usize) -> u32 {
        1 + 2 * emitter as u32
    }

    /// A layer's place among the indirect arguments, which follow the rings'.
    pub(super) fn layer_number(&self, layer: usize) -> u32 {
        (self.rings.len() + layer) as u32
    }

    pub(super) fn layer_counter(&self, layer: usize) -> u32 {
        1 + 2 * self.layer_number(layer)
    }

    /// After the layers' counts there is one for each emitter's live particles.
    pub(super) fn live_counters(&self) -> std::ops::Range<u32> {
        let first = self.layer_counter(self.program.layers().len());
        first..first + self.rings.len() as u32
    }

    pub(super) fn layer_ring(&self, layer: usize) -> u32 {
        self.rings[self.program.layers()[layer].emitter]
    }

    /// Whether an emitter's last step of a frame can wait for its records to be written, since nothing else needs it.
    pub(super) fn steps_while_packing(&self, plan: &Plan) -> bool {
        let mut layers = self.program.layers().iter().zip(&self.program.layer_plans);
        let alone = plan.is_stepped() && plan.children.is_empty() && plan.columns.history.is_none();
        alone && layers.any(|(layer, own)| layer.emitter == plan.index && !own.is_ordered())
    }

    /// How large a buffer is.
    pub fn bytes(&self, store: Store) -> u64 {
        let (program, layers) = (&self.program, self.program.layers().len());
        let words = match store {
            Store::Counts => self.live_counters().end.into(),
            Store::Arguments => (3 * self.layer_number(layers)).into(),
            Store::Pool(emitter) => {
                let slots = u64::from(self.rings[emitter]).next_multiple_of(BLOCK_SLOTS.into());
                slots * program.plans[emitter].columns.count as u64
            }
            Store::Inspected(emitter) => u64::from(self.rings[emitter]) * INSPECTED_WORDS as u64,
            Store::Records(layer) => {
                u64::from(self.layer_ring(layer)) * program.layer_plans[layer].records_per_particle as u64 * 8
            }
            Store::Entries(layer) | Store::Details(layer) => u64::from(self.layer_ring(layer)) * 8,
        };
        (4 * words).max(16)
    }

    /// Every task that playing and drawing can ask for.
    pub fn tasks(&self) -> Vec<Task> {
        let (program, mut tasks) = (&self.program, vec![Task::Tally]);
        for plan in program.order.iter().map(|&index| &program.plans[index]) {
            tasks.push(Task::Sweep(plan.index));
            tasks.extend(plan.emits.then_some(Task::Spawn(plan.index)));
            tasks.extend(plan.is_stepped().then_some(Task::Step(plan.index)));
            tasks.extend((0..plan.children.len()).map(|link| Task::Bear(plan.index, link)));
        }
        for (layer, plan) in program.layer_plans.iter().enumerate().filter(|&(layer, _)| self.layer_ring(layer) > 0) {
            let emitter = &program.plans[program.layers()[layer].emitter];
            tasks.push(Task::Pack(layer));
            tasks.extend(self.steps_while_packing(emitter).then_some(Task::StepAndPack(layer)));
            if plan.is_ordered() {
                tasks.extend([Task::List(layer), Task::SortBlocks(layer), Task::Merge(layer)]);
            }
            tasks.extend(matches!(plan.form, Form::Ribbon(_)).then_some(Task::Tile(layer)));
        }
        tasks
    }

    /// Writes the kernel of a task.
    pub fn kernel(&self, task: Task) -> Kernel {
        let states = Conductor::new(&self.program, 0).emitters;
        let sight = |emitter: usize| Sight {
            plan: &self.program.plans[emitter],
            state: &states[emitter],
            used: 0,
            tick_end: 0,
            tick_length: 1,
            back: 0,
            afterlife: 0,
            next_serial: 0,
        };
        let mut out = Writer::new(Vec::new(), Some(Declarations::default()));
        let (function, files) = self.declare(task, sight, &mut out);
        let Declarations { members, code, tables, offsets } = out.declarations.unwrap_or_default();
        let source = format!(
            "{}{COMMON}{}\nstruct Values {{\n{members}}}\n{code}\n@compute @workgroup_size(GROUP_THREADS)\n\
             fn main(@builtin(global_invocation_id) id: vec3u) {{ {function}(thread_number(id)); }}\n",
            constants(),
            files.concat()
        );
        Kernel { source, value_bytes: 4 * out.words.len(), offsets, tables, stores: self.stores(task) }
    }

    /// Walks a task's values at no moment in particular. Returns its function, and the sources that it needs.
    fn declare<'a>(
        &'a self,
        task: Task,
        sight: impl Fn(usize) -> Sight<'a>,
        out: &mut Writer<'a>,
    ) -> (&'static str, &'static [&'static str]) {
        let (program, poses) = (&*self.program, [Pose::IDENTITY; 2]);
        let tick =
            Tick { number: 0, end: 0, length: 1, phase_time: 0, density: 1.0, hurried: false, seeking: false, poses };
        let of_layer = |layer: usize| sight(program.layers()[layer].emitter);
        match task {
            Task::Spawn(emitter) => {
                let run =
                    Run { count: 1, serial: 0, index: 0, first_age: 0, age_step: 0, burst: true, clock_at_end: 0 };
                let (own, birth) = (sight(emitter), Birth { run, seed: 0, poses, velocity: Vec3::ZERO });
                parts::write_run((own.plan, &own.state.latched), &birth, &tick, [0, 1], out);
                ("spawn", &[FILL, sources!("spawn")])
            }
            Task::Step(emitter) => {
                sight(emitter).write_step(&tick, out);
                ("step_particle", &[POOL, STEP])
            }
            Task::Bear(emitter, link) => {
                let link = &program.plans[emitter].children[link];
                let child = sight(link.child);
                sight(emitter).write_link(link, (child.plan, child.state), 1, out);
                ("bear", &[SHOW, FILL, sources!("children" "../modules/sub_emitter")])
            }
            Task::Sweep(emitter) => {
                sight(emitter).write_pool(out);
                ("sweep", &[POOL])
            }
            Task::Count(emitter) => {
                super::inspect::write_count(&sight(emitter), 0, out);
                ("count_live", &[POOL, sources!("count")])
            }
            Task::Inspect(emitter) => {
                layers::write_inspection(&sight(emitter), out);
                ("inspect", &[SHOW, PACK])
            }
            Task::Tally => {
                parts::write_tally([0; 2], 0, 1, out);
                ("tally", &[sources!("tally")])
            }
            Task::Pack(layer) => {
                let plan = &program.layer_plans[layer];
                layers::write_pack(&of_layer(layer), plan, [0; 2], out);
                match plan.form.strip() {
                    Some(_) => ("build_strip", &[SHOW, PACK, sources!("strips")]),
                    None => (if plan.is_ordered() { "pack_listed" } else { "pack" }, &[SHOW, PACK]),
                }
            }
            Task::StepAndPack(layer) => {
                layers::write_pack(&of_layer(layer), &program.layer_plans[layer], [0; 2], out);
                of_layer(layer).write_motion(&tick, out);
                ("step_and_pack", &[SHOW, PACK, STEP, sources!("step_and_pack")])
            }
            Task::List(layer) => {
                layers::write_list(&of_layer(layer), program.layer_plans[layer].sort, 0, &View::default(), out);
                ("list", &[SHOW, PACK, sources!("list")])
            }
            Task::SortBlocks(_) | Task::Merge(_) => {
                layers::write_merge(0, [0; 2], 0, out);
                (if matches!(task, Task::Merge(_)) { "merge_runs" } else { "sort_blocks" }, &[SORT])
            }
            Task::Tile(_) => {
                layers::write_tiling(0, 1.0, out);
                ("tile", &[sources!("tile")])
            }
        }
    }

    fn stores(&self, task: Task) -> [Option<Store>; 6] {
        let (program, pool) = (&self.program, |emitter| Some(Store::Pool(emitter)));
        let [pool, nursery, entries, records, details] = match task {
            Task::Spawn(emitter) => [None, pool(emitter), None, None, None],
            Task::Step(emitter) | Task::Sweep(emitter) | Task::Count(emitter) => {
                [pool(emitter), None, None, None, None]
            }
            Task::Bear(emitter, link) => {
                [pool(emitter), pool(program.plans[emitter].children[link].child), None, None, None]
            }
            Task::Inspect(emitter) => [pool(emitter), None, None, Some(Store::Inspected(emitter)), None],
            Task::Tally => [None, Some(Store::Arguments), None, None, None],
            Task::StepAndPack(layer)
            | Task::Pack(layer)
            | Task::List(layer)
            | Task::SortBlocks(layer)
            | Task::Merge(layer)
            | Task::Tile(layer) => {
                let plan = &program.layer_plans[layer];
                [
                    pool(program.layers()[layer].emitter),
                    None,
                    plan.is_ordered().then_some(Store::Entries(layer)),
                    Some(Store::Records(layer)),
                    plan.form.has_details().then_some(Store::Details(layer)),
                ]
            }
        };
        [Some(Store::Counts), pool, nursery, entries, records, details]
    }
}

/// The numbers that both simulators must agree on, as WGSL.
fn constants() -> String {
    let wholes = [
        ("GROUP_THREADS", GROUP_THREADS),
        ("ROW_GROUPS", ROW_GROUPS),
        ("BLOCK_SLOTS", BLOCK_SLOTS),
        ("CHILDREN_PER_THREAD", CHILDREN_PER_THREAD),
        ("GOLDEN", GOLDEN),
        ("AGE_BITS", AGE_BITS),
        ("BORN", columns::BORN as u32),
        ("END", columns::END as u32),
        ("KEY", columns::KEY as u32),
        ("SERIAL", columns::SERIAL as u32),
        ("POSITION", columns::POSITION as u32),
        ("VELOCITY", columns::VELOCITY as u32),
        ("DRAW_LIFETIME", draws::LIFETIME),
        ("DRAW_PLACE", draws::PLACE),
        ("DRAW_DEPTH", draws::DEPTH),
        ("DRAW_SPREAD", draws::SPREAD),
        ("DRAW_THINNING", draws::THINNING),
        ("DRAW_FRAME", draws::FRAME),
        ("DRAW_JITTER", draws::JITTER),
        ("STRIP_FIRST", StripPoint::FIRST.into()),
        ("STRIP_LAST", StripPoint::LAST.into()),
    ];
    let choices = TRIGGERS.map(|(name, trigger)| (name, trigger as u32));
    let all = wholes.into_iter().chain(choices).chain(HOLDINGS.map(|(name, holds)| (name, holds as u32)));
    let others = format!(
        "const STUCK = {}i;\nconst SECONDS_PER_UNIT = {SECONDS_PER_UNIT:e}f;\nconst UNITS_PER_SECOND = {UNITS_PER_SECOND}f;\n",
        ContactColumns::STUCK
    );
    all.map(|(name, value)| format!("const {name} = {value}u;\n")).chain([others]).collect()
}
