//! Bringing back the particles that carry lights, for all instances in one wait.

use std::ops::Range;
use std::sync::Arc;

use motefx_sim::Instance;
use motefx_sim::gpu::{self, Store};
use wgpu::BufferUsages;

use super::instance::member;
use super::page::{Member, lock};
use super::pending::LaterWork;
use crate::error::guarded;
use crate::read_back::ReadBack;
use crate::{Error, resources};

/// An instance's place in the list and in its page, and the bytes of that page's counts that it needs.
type Wanted<'a> = (usize, &'a Member, Range<u64>);

/// The counts that hold the carriers of some instances.
#[derive(Debug, Default)]
pub(super) struct Carriers {
    words: Vec<u32>,
    /// Where each instance's are among those.
    parts: Vec<Range<usize>>,
}

impl Carriers {
    /// Submits the instances' recorded work and waits for the carriers, but only if any of them can have some. The
    /// counts of any that do not come stay at zero.
    pub(super) fn read(&mut self, instances: &[&mut Instance]) {
        self.words.clear();
        self.parts.clear();
        self.parts.resize(instances.len(), 0..0);
        let mut all: Vec<Wanted> = Vec::new();
        for (index, instance) in instances.iter().enumerate() {
            if let Some(counts) = gpu::carrier_counts(instance)
                && let Some(member) = member(instance).filter(|own| own.failure().is_none())
            {
                let byte = |count| member.start_of(Store::Counts) + 4 * u64::from(count);
                all.push((index, member, byte(counts.start)..byte(counts.end)));
            }
        }
        all.sort_by_key(|(_, member, bytes)| (member.order(), bytes.start));
        for wanted in all.chunk_by(|a, b| Arc::ptr_eq(&a.1.simulator.shared, &b.1.simulator.shared)) {
            if let Err(error) = self.read_together(wanted) {
                log::warn!("the lights of the effects on the GPU were left out: {error}");
            }
        }
    }

    /// Those of the instance at this place in the list.
    pub(super) fn of(&self, index: usize) -> &[u32] {
        &self.words[self.parts[index].clone()]
    }

    /// They must be of one simulator, and in order.
    fn read_together(&mut self, all: &[Wanted]) -> Result<(), Error> {
        let (simulator, mut copies, mut bytes) = (&all[0].1.simulator, Vec::new(), 0);
        for wanted in all.chunk_by(|a, b| Arc::ptr_eq(&a.1.page, &b.1.page)) {
            let span = wanted[0].2.start..wanted[wanted.len() - 1].2.end;
            let word = |byte: u64| self.words.len() + ((bytes + byte - span.start) / 4) as usize;
            for (index, _, own) in wanted {
                self.parts[*index] = word(own.start)..word(own.end);
            }
            copies.push((wanted[0].1.page.buffers().store(Store::Counts).clone(), span.clone(), bytes));
            bytes += span.end - span.start;
        }
        let words = self.words.len()..self.words.len() + bytes as usize / 4;
        self.words.resize(words.end, 0);
        let (device, spare) = (&simulator.device, &simulator.shared.read_back);
        let (buffer, commands) = guarded(device, || {
            let new = || resources::buffer(device, "lights", bytes.next_power_of_two(), BufferUsages::MAP_READ);
            let buffer = lock(spare).take().filter(|buffer| buffer.size() >= bytes).unwrap_or_else(new);
            let mut encoder = device.create_command_encoder(&Default::default());
            for (counts, span, at) in copies {
                encoder.copy_buffer_to_buffer(&counts, span.start, &buffer, at, span.end - span.start);
            }
            Ok((buffer, encoder.finish()))
        })?;
        simulator.submit_with(LaterWork { filling: None, commands: vec![commands] })?;
        let words: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words[words]);
        let read_back = guarded(device, || Ok(ReadBack::start(device, &buffer)))?;
        read_back.finish(|read| words.copy_from_slice(&read[..words.len()]))?;
        *lock(spare) = Some(buffer);
        Ok(())
    }
}
