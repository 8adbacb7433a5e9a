//! A cap on a sub-emitter's child: the GPU's form of cpu/child_cap.rs.
//!
//! Only the last `cap` of a tick's children are born. With no room to list them all, the parents go over their events
//! once for each byte of a child's rank, and a histogram narrows down the rank of the first that is kept. Those are then
//! born and sorted, and each writes its time into the child that it retires.

use super::parts::write_cap;
use super::record::Recorder;
use super::sort::Merging;
use super::{Dispatch, Task};
use crate::compile::{Plan, Program};
use crate::play::{EmitterState, Tick};

/// The bytes of a rank: two for the time within the tick, and four for the key.
pub const RANK_BYTES: u32 = 6;

impl Recorder {
    /// Adds the tick's children of all the parents, which have been stepped.
    pub(super) fn add_capped_children(
        &mut self,
        program: &Program,
        child: &Plan,
        emitters: &[EmitterState],
        tick: &Tick,
    ) {
        let (Some(cap), counter) = (child.cap, self.layout.cap_counter(child.index)) else { return };
        let parents = program.order.iter().map(|&index| &program.plans[index]).filter(|plan| self.is_occupied(plan));
        let links: Vec<_> = parents
            .flat_map(|plan| (0..plan.children.len()).map(move |number| (plan, number)))
            .filter(|&(plan, number)| plan.children[number].child == child.index && plan.children[number].count > 0)
            .collect();
        if links.is_empty() {
            return;
        }
        for pass in 0..=RANK_BYTES {
            for &(parent, number) in &links {
                self.add_children(program, (parent, number), emitters, tick, pass);
            }
            if pass < RANK_BYTES {
                self.add(Task::SelectChildren, Dispatch::threads(1), |out| write_cap(cap, counter, pass, 0, out));
            }
        }
        self.tally_ring(child, tick);
        let tasks = [Task::SortChildren(child.index), Task::MergeChildren(child.index)];
        let sorted =
            self.merge_sort(tasks, Merging { counter, stride: 1, source: 0, destination: cap, run: 1 }, 0, cap);
        let ring_view = self.in_tick(child, &emitters[child.index], tick);
        self.add(Task::RetireChildren(child.index), Dispatch::threads(cap), |out| {
            ring_view.write_pool(out);
            write_cap(cap, counter, RANK_BYTES, sorted, out);
        });
    }
}
