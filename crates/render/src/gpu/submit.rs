//! Recording the work of many instances in one pass, with one dispatch for the like jobs of a page.

use std::sync::Arc;

use motefx_sim::Instance;
use motefx_sim::gpu::{self, Batch, ComputeBackend, Dispatch, JOB_HEADER_WORDS, Store, Task};

use super::GpuSimulator;
use super::buffers::Buffers;
use super::page::Member;
use super::pending::{OpenPass, QueueLock, Recorded, fail};
use crate::Error;
use crate::error::guarded;

/// Any device can offset a binding by a multiple of this.
const ALIGNMENT: u64 = 256;

type Work<'a> = (&'a Member, &'a Batch);

/// One dispatch.
struct Pass<'a> {
    task: Task,
    dispatch: Dispatch,
    /// The number of each member that takes part, and its values.
    jobs: Vec<(u32, &'a [u32])>,
    /// The byte at which those begin in the buffer.
    offset: u64,
}

impl ComputeBackend for Member {
    fn run(&self, batch: &Batch) {
        if self.failure().is_none() {
            // A failure is left in its page.
            _ = self
                .simulator
                .submit_locked(&mut record_together(&self.simulator, &[(self, batch)]), Default::default());
        }
    }
}

/// Records the work of those of these instances that are on a card. It then waits in the simulators that are returned.
pub(super) fn record_all(instances: &mut [&mut Instance]) -> Vec<GpuSimulator> {
    let mut batches: Vec<_> = instances.iter_mut().filter_map(|instance| gpu::recorded::<Member>(instance)).collect();
    let mut all: Vec<Work> = batches.iter().map(|(member, batch)| (*member, &**batch)).collect();
    all.retain(|(member, batch)| !batch.is_empty() && member.failure().is_none());
    all.sort_by_key(|(member, _)| member.order());
    let record = |work: &[Work]| {
        let simulator = work[0].0.simulator.clone();
        drop(record_together(&simulator, work));
        simulator
    };
    let simulators =
        all.chunk_by(|a, b| Arc::ptr_eq(&a.0.simulator.shared, &b.0.simulator.shared)).map(record).collect();
    batches.iter_mut().for_each(|(_, batch)| batch.mark_run());
    simulators
}

/// Leaves the work waiting in its simulator. It must be in order of its pages.
fn record_together<'a>(simulator: &'a GpuSimulator, all: &[Work]) -> QueueLock<'a> {
    let (mut recorded, mut by_page) = (simulator.lock_queue(), all.chunk_by(|a, b| Arc::ptr_eq(&a.0.page, &b.0.page)));
    let pages: Vec<_> = by_page.clone().map(|work| Arc::downgrade(&work[0].0.page)).collect();
    let record = || {
        let timestamp_writes = simulator.timestamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut open = OpenPass::new(&simulator.device, timestamp_writes);
        by_page.try_for_each(|work| encode(simulator, work, &mut open.pass))?;
        Ok(open)
    };
    match guarded(&simulator.device, record) {
        Ok(open) => *recorded = Some(Recorded { open, pages }),
        Err(error) => fail(&pages, &error),
    }
    recorded
}

/// Uploads and records the work of one page.
fn encode(simulator: &GpuSimulator, all: &[Work], out: &mut wgpu::ComputePass) -> Result<(), Error> {
    let (page, queue) = (&all[0].0.page, &simulator.queue);
    let mut buffers = page.buffers();
    let zeroed: Vec<_> = all.iter().map(|(_, batch)| [batch.zeroed.start, batch.zeroed.len() as u32, 0, 0]).collect();
    let mut passes = merged(all);
    if buffers.is_shared() {
        let jobs = all.iter().zip(&zeroed).filter(|(_, [_, count, ..])| *count > 0);
        let jobs: Vec<_> = jobs.map(|((member, _), values)| (member.number, &values[..])).collect();
        let most = jobs.iter().map(|(_, values)| values[1]).max();
        passes.splice(
            ..0,
            most.map(|most| Pass { task: Task::Zero, dispatch: Dispatch::threads(most), jobs, offset: 0 }),
        );
    } else if let [first, count @ (1..), ..] = zeroed[0] {
        queue.write_buffer(buffers.store(Store::Counts), 4 * u64::from(first), &vec![0; 4 * count as usize]);
    }

    let (mut written, mut bound) = (0_u64, 0);
    for pass in &mut passes {
        buffers.prepare(simulator, &page.layout, pass.task)?;
        let job_bytes = buffers.kernels[&pass.task].job_bytes;
        pass.offset = written.next_multiple_of(ALIGNMENT);
        written = pass.offset + job_bytes * pass.jobs.len() as u64;
        bound = bound.max(pass.offset + job_bytes * u64::from(buffers.capacity));
    }
    buffers.reserve_values(simulator, &page.layout, bound);
    upload_values(queue, &buffers, &passes, written);
    for (member, Batch { points, .. }) in all.iter().filter(|(_, batch)| !batch.points.is_empty()) {
        queue.write_buffer(buffers.store(Store::Points), member.start_of(Store::Points), bytemuck::cast_slice(points));
    }

    for Pass { task, dispatch, jobs, offset } in passes {
        let (kernel, [x, y]) = (&buffers.kernels[&task], dispatch.groups());
        out.set_pipeline(&kernel.pipeline);
        out.set_bind_group(0, &kernel.group, &[offset as u32]);
        match dispatch.arguments.filter(|_| !buffers.is_shared()) {
            Some(offset) => out.dispatch_workgroups_indirect(buffers.store(Store::Arguments), offset),
            None => out.dispatch_workgroups(x, y, jobs.len() as u32),
        }
        simulator.watcher.iter().for_each(|watcher| watcher.dispatched(out, task));
    }
    Ok(())
}

/// One list that holds each instance's jobs in their order. A job joins the next pass of its task, or else makes one.
fn merged<'a>(all: &[Work<'a>]) -> Vec<Pass<'a>> {
    let mut all = all.to_vec();
    // The others mostly fit within the longest.
    all.sort_by_key(|(_, batch)| std::cmp::Reverse(batch.jobs.len()));
    let mut passes = Vec::<Pass>::new();
    for (member, batch) in &all {
        let mut next = 0;
        for job in &batch.jobs {
            match passes[next..].iter().position(|pass| pass.task == job.task) {
                Some(skipped) => next += skipped,
                None => {
                    let jobs = Vec::with_capacity(all.len());
                    passes.insert(next, Pass { task: job.task, dispatch: job.dispatch, jobs, offset: 0 });
                }
            }
            let pass = &mut passes[next];
            pass.dispatch.threads = pass.dispatch.threads.max(job.dispatch.threads);
            pass.jobs.push((member.number, &batch.values[job.values.clone()]));
            next += 1;
        }
    }
    passes
}

fn upload_values(queue: &wgpu::Queue, buffers: &Buffers, passes: &[Pass], bytes: u64) {
    // A failure is reported to the caller's error scope.
    let staged = wgpu::BufferSize::new(bytes).and_then(|size| queue.write_buffer_with(&buffers.values, 0, size));
    let Some(mut staged) = staged else { return };
    for pass in passes {
        let kernel = &buffers.kernels[&pass.task];
        for (&(member, values), mut at) in
            pass.jobs.iter().zip((pass.offset as usize..).step_by(kernel.job_bytes as usize))
        {
            let mut write = |words: &[u32]| {
                staged.slice(at..at + 4 * words.len()).copy_from_slice(bytemuck::cast_slice(words));
                at += 4 * words.len();
            };
            if buffers.is_shared() {
                let mut header = [0; JOB_HEADER_WORDS];
                header.iter_mut().zip(kernel.part_words).for_each(|(start, words)| *start = member * words);
                write(&header);
            }
            write(values);
            debug_assert!(
                kernel.least_bytes <= 4 * values.len() && 4 * values.len() as u64 <= kernel.job_bytes,
                "{:?}",
                pass.task
            );
        }
    }
}
