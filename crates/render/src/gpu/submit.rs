//! Running the work of many instances in one submission, with one dispatch for the like jobs of a page.

use std::sync::{Arc, MutexGuard};

use motefx_sim::Instance;
use motefx_sim::gpu::{self, Batch, ComputeBackend, Dispatch, JOB_HEADER_WORDS, Store, Task};

use super::GpuSimulator;
use super::buffers::Buffers;
use super::page::Member;
use crate::error::guarded;
use crate::{Error, resources};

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
        run_together(&[(self, batch)]);
    }
}

/// Submits the work that is waiting in those of these instances that are on a card.
pub(super) fn submit_all(instances: &mut [&mut Instance]) {
    let mut batches: Vec<_> = instances.iter_mut().filter_map(|instance| gpu::recorded::<Member>(instance)).collect();
    let mut all: Vec<Work> = batches.iter().map(|(member, batch)| (*member, &**batch)).collect();
    all.retain(|(member, batch)| !batch.is_empty() && member.failure().is_none());
    // Pages are locked in this order too, so two threads cannot wait for each other.
    all.sort_by_key(|(member, _)| (Arc::as_ptr(&member.simulator.shared), Arc::as_ptr(&member.page)));
    all.chunk_by(|a, b| Arc::ptr_eq(&a.0.simulator.shared, &b.0.simulator.shared)).for_each(run_together);
    batches.iter_mut().for_each(|(_, batch)| batch.mark_run());
}

/// The work must be of one simulator, and in order of its pages.
fn run_together(all: &[Work]) {
    let Some((Member { simulator, .. }, _)) = all.first().filter(|(member, _)| member.failure().is_none()) else {
        return;
    };
    let submit = || {
        let mut encoder = simulator.device.create_command_encoder(&Default::default());
        let mut pass = resources::compute_pass(&mut encoder, simulator.timestamps.as_ref(), 0);
        let pages = all.chunk_by(|a, b| Arc::ptr_eq(&a.0.page, &b.0.page));
        let _locked = pages.map(|work| encode(simulator, work, &mut pass)).collect::<Result<Vec<_>, _>>()?;
        drop(pass);
        simulator.queue.submit([encoder.finish()]);
        Ok(())
    };
    if let Err(error) = guarded(&simulator.device, submit) {
        all.iter().for_each(|(member, _)| _ = member.page.failure.get_or_init(|| error.clone()));
    }
}

/// Uploads and records the work of one page, which must then stay locked until that is submitted.
fn encode<'a>(
    simulator: &GpuSimulator,
    all: &[Work<'a>],
    out: &mut wgpu::ComputePass,
) -> Result<MutexGuard<'a, Buffers>, Error> {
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
    Ok(buffers)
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
            debug_assert_eq!((at as u64 - pass.offset) % kernel.job_bytes, 0, "{:?}", pass.task);
        }
    }
}
