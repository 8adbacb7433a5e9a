//! Putting together the WGSL of each task.

use glam::Vec3;

use super::constants::{MOST_SUMMED, constants};
use super::layers;
use super::parts::{self, RingView};
use super::sort::{self, Bucketing, Merging};
use super::specialise::{specialised, with_constants};
use super::{Layout, Store, Task};
use crate::View;
use crate::play::{Scheduler, Tick};
use crate::pose::Pose;
use crate::time::{BirthNumber, TickNumber, Time};
use crate::values::writer::{Declarations, Members, Writer};

/// What a card needs to run a task.
pub struct Kernel {
    /// WGSL with one entry point. Equal sources can share a pipeline.
    pub source: String,
    /// The least and the most that one job's values take, and the name and offset of each.
    pub least_bytes: usize,
    pub value_bytes: usize,
    pub offsets: Vec<(&'static str, usize)>,
    /// The contents of binding 8, and likewise.
    pub constants: Vec<u32>,
    pub constant_offsets: Vec<(&'static str, usize)>,
    /// The contents of binding 1.
    pub tables: Vec<[u32; 4]>,
    /// Bindings 2 to 7. Any small buffer will do for those that it does not use.
    pub stores: [Option<Store>; 6],
}

macro_rules! sources {
    ($($path:literal)+) => { concat!($(include_str!(concat!($path, ".wgsl"))),+) };
}

const COMMON: &str = sources!("values" "../random" "../lanes/functions" "../pose");
const POOL: &str = sources!("pool");
const SHOW: &str = sources!("pool" "evaluate" "orientation");
const CHILDREN: &str = sources!("children" "../modules/sub_emitter");
const PACK: &str = sources!("pack");
const SORT: &str = sources!("order" "sort");
const STEP: &str = sources!("step" "../modules/motion");

impl Layout {
    /// Writes the kernel of a task, for an instance that has its buffers to itself.
    pub fn kernel(&self, task: Task) -> Kernel {
        self.kernel_with(task, |body, function| {
            format!(
                "@group(0) @binding(0) var<uniform> values: Values;\n{body}\n@compute @workgroup_size(GROUP_THREADS)\n\
                 fn main(@builtin(global_invocation_id) id: vec3u) {{ {function}(thread_number(id)); }}\n"
            )
        })
    }

    /// `finish` is given all but binding 0 and the entry point, and the function that each thread must call.
    pub(super) fn kernel_with(&self, task: Task, finish: impl FnOnce(&str, &str) -> String) -> Kernel {
        let states = Scheduler::new(&self.program, 0).emitters;
        let ring_view = |emitter: usize| RingView {
            plan: &self.program.plans[emitter],
            state: &states[emitter],
            ring: self.rings[emitter],
            tick_end: Time::ZERO,
            tick_length: 1,
            back: 0,
            after_death: Time::ZERO,
            next_serial: BirthNumber(0),
        };
        let walk = |constant_rows| {
            let mut declarations = Declarations::default();
            (declarations.is_specialised, declarations.constant_rows) = (self.is_specialised(task), constant_rows);
            let mut out = Writer::new(Vec::new(), Some(declarations));
            let found = self.declare(task, ring_view, &mut out);
            let least_bytes = 4 * out.words.len();
            out.finish();
            let (is_long, is_random) = out
                .declarations
                .as_ref()
                .map_or((true, true), |own| (own.most_ramps > MOST_SUMMED, own.has_random_curve));
            out.switch("HAS_LONG_CURVE", is_long).switch("HAS_RANDOM_CURVE", is_random);
            (found, out, least_bytes)
        };
        // The constants' rows of the tables follow the others, which each frame counts from 0.
        let ((function, files), out, least_bytes) = walk(walk(0).1.rows());
        let declarations = out.declarations.unwrap_or_default();
        let Declarations { members: Members { text, .. }, items, code, .. } = &declarations;
        let stores = self.stores(task);
        let ring = if let Some(Store::Pool(emitter)) = stores[1] { self.rings[emitter] } else { Default::default() };
        let head = constants(ring.block_slots());
        let body = format!("{head}{COMMON}{}\nstruct Values {{\n{text}}}\n{items}{code}", files.concat());
        let body = with_constants(specialised(&body, &declarations), &declarations.constants);
        let Declarations { members, constants, constant_words, .. } = declarations;
        Kernel {
            source: finish(&body, function),
            least_bytes,
            value_bytes: 4 * out.words.len(),
            offsets: members.offsets,
            constants: constant_words,
            constant_offsets: constants.offsets,
            tables: [members.tables, constants.tables].concat(),
            stores,
        }
    }

    fn is_specialised(&self, task: Task) -> bool {
        match task {
            Task::Step(emitter) => self.rings[emitter].is_large(),
            Task::Pack(layer) | Task::StepAndPack(layer) => self.rings[self.program.layers()[layer].emitter].is_large(),
            _ => false,
        }
    }

    /// Walks a task's values at no moment in particular. Returns its function, and the sources that it needs.
    fn declare<'a>(
        &'a self,
        task: Task,
        ring_view: impl Fn(usize) -> RingView<'a>,
        out: &mut Writer<'a>,
    ) -> (&'static str, &'static [&'static str]) {
        let (program, poses) = (&*self.program, [Pose::IDENTITY; 2]);
        let tick = Tick {
            number: TickNumber::FIRST,
            end: Time::ZERO,
            length: 1,
            phase_time: 0,
            density: 1.0,
            unseen: false,
            seeking: false,
            teleported: false,
            poses,
        };
        let of_layer = |layer: usize| ring_view(program.layers()[layer].emitter);
        let write_step = |own: RingView<'a>, out: &mut Writer<'a>| {
            if own.ring.spawns_in_step {
                own.write_empty_run(&tick, out);
            }
            own.write_motion(&tick, out);
        };
        match task {
            Task::Spawn(emitter) => {
                ring_view(emitter).write_empty_run(&tick, out);
                ("spawn", &[])
            }
            Task::Step(emitter) => {
                write_step(ring_view(emitter), out);
                ring_view(emitter).write_pool(out);
                ("step_particle", &[POOL, STEP])
            }
            Task::SpawnChildren(emitter, link) => {
                let link = &program.plans[emitter].children[link];
                let child = ring_view(link.child);
                ring_view(emitter).write_link(link, (child.plan, child.state), (1, 0), [1, 0, 0], out);
                match link.clock {
                    Some(_) => ("spawn_children", &[SHOW, CHILDREN, sources!("inherit")]),
                    None => ("spawn_children", &[SHOW, CHILDREN, sources!("plain_birth")]),
                }
            }
            Task::Follow(emitter, link) => {
                let link = &program.plans[emitter].children[link];
                let child = ring_view(link.child);
                ring_view(emitter).write_follow(link, (child.plan, child.state), out);
                ("follow", &[SHOW, sources!("follow")])
            }
            Task::SelectChildren => {
                parts::write_cap(1, 0, 0, 0, out);
                ("select_children", &[])
            }
            Task::RetireChildren(emitter) => {
                ring_view(emitter).write_pool(out);
                parts::write_cap(1, 0, 0, 0, out);
                ("retire", &[POOL, sources!("retire")])
            }
            Task::Sweep(emitter) => {
                ring_view(emitter).write_pool(out);
                parts::write_shift(Vec3::ZERO, out);
                out.function(
                    "shift_path_places(at: u32)",
                    &program.plans[emitter].columns.path_places,
                    |column, out| {
                        out.code(&[&format!("    shift_place(at, {column}u);")]);
                    },
                );
                ("sweep", &[POOL, sources!("sweep")])
            }
            Task::Count(emitter) => {
                super::inspect::write_count(&ring_view(emitter), 0, out);
                ("count_live", &[POOL, sources!("count")])
            }
            Task::Inspect(emitter) => {
                layers::write_inspection(&ring_view(emitter), out);
                ("inspect", &[SHOW, PACK])
            }
            Task::FindCarriers(emitter, light) => {
                super::carriers::write_choice(&ring_view(emitter), self.carried_light(emitter, light), out);
                ("find_carriers", &[SHOW, PACK, sources!("carriers")])
            }
            Task::Zero => {
                out.record("zeroed", "Zeroed", |out| out.whole("first", 0).whole("count", 0));
                ("zero", &[sources!("zero")])
            }
            Task::Tally => {
                parts::write_tally([0; 2], 0, out);
                ("tally", &[sources!("tally")])
            }
            Task::Pack(layer) => {
                let plan = &program.layer_plans[layer];
                layers::write_pack(&of_layer(layer), plan, [0; 2], &View::default(), out);
                match plan.form.strip() {
                    Some(_) => ("build_strip", &[SHOW, PACK, sources!("strips")]),
                    None => ("pack", &[SHOW, PACK]),
                }
            }
            Task::StepAndPack(layer) => {
                write_step(of_layer(layer), out);
                layers::write_pack(&of_layer(layer), &program.layer_plans[layer], [0; 2], &View::default(), out);
                ("step_and_pack", &[SHOW, PACK, STEP, sources!("step_and_pack")])
            }
            Task::List(layer) => {
                layers::write_list(&of_layer(layer), &program.layer_plans[layer], 0, &View::default(), out);
                ("list", &[SHOW, PACK])
            }
            Task::SortBlocks(_) | Task::SortChildren(_) => {
                Merging::default().write(out);
                ("sort_blocks", &[SORT])
            }
            Task::Merge(_) | Task::MergeChildren(_) => {
                Merging::default().write(out);
                ("merge_runs", &[SORT])
            }
            Task::Bucket(_, pass) => {
                Bucketing::default().write(out);
                (pass.function(), &[sources!("order" "buckets")])
            }
            Task::Gather(_) | Task::GatherDetails(_) => {
                sort::write_gathering([0; 2], 0, out);
                ("gather", &[sources!("gather")])
            }
            Task::Tile(_) => {
                layers::write_tiling(0, 1.0, false, out);
                ("tile", &[sources!("tile")])
            }
        }
    }
}
