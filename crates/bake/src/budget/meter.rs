//! Counting what each emitter costs in one frame after another.

use motefx_sim::{DrawData, Instance, Lens, PixelCounter, Program};

use super::{Budget, Cost, Measure, Moment};
use crate::Error;

/// The frames in a second.
pub(super) const FRAME_RATE: f64 = 60.0;
/// What an emitter draws is counted at least this many times in the life of a particle, or else in every frame.
const COUNTS_IN_LIFE: f32 = 16.0;
/// The most frames that a count stands for.
const LONGEST_PERIOD: u64 = 8;
/// It is also counted whenever its particles have grown or shrunk by this part.
const CHANGE: u64 = 8;

/// What an emitter cost when it was last drawn.
#[derive(Clone, Copy)]
struct Reading {
    cost: Cost,
    frame: Option<u64>,
    /// A power of two, so that emitters fall due together.
    period: u64,
}

pub(super) struct Meter {
    budget: Budget,
    data: DrawData,
    counter: PixelCounter,
    readings: Vec<Reading>,
}

impl Meter {
    pub fn new(program: &Program, budget: &Budget) -> Self {
        let readings = program.emitters().iter().map(|flat| {
            let life = flat.emitter.lifetime.channels().map(|life| life.extent().0[0]).fold(f32::INFINITY, f32::min);
            let period = ((life * FRAME_RATE as f32 / COUNTS_IN_LIFE) as u64).clamp(1, LONGEST_PERIOD);
            Reading { cost: Cost::default(), frame: None, period: 1 << period.ilog2() }
        });
        Self { budget: *budget, data: DrawData::new(), counter: PixelCounter::new(), readings: readings.collect() }
    }

    /// What `instance` costs at `time`, which it shows.
    pub fn read(&mut self, instance: &Instance, time: f64, lens: &Lens) -> Result<Moment, Error> {
        let frame = (time * FRAME_RATE).round() as u64;
        let (mut live, mut due) = (Vec::new(), Vec::new());
        for (emitter, reading) in self.readings.iter_mut().enumerate() {
            let (now, before) = (instance.stats(emitter).live as u64, reading.cost[Measure::Particles]);
            let period = if now == 0 { LONGEST_PERIOD } else { reading.period };
            let is_old = reading.frame.is_none_or(|counted| counted / period < frame / period);
            let is_due = is_old || now.abs_diff(before) * CHANGE > before;
            if is_due {
                (reading.frame, reading.cost) = (Some(frame), Cost([0, now, 0, 0]));
            }
            live.push(now);
            due.push(is_due);
        }
        if due.contains(&true) {
            self.draw(instance, &due, lens)?;
        }
        let mut moment = Moment { time, ..Moment::default() };
        for (&Reading { mut cost, .. }, live) in self.readings.iter().zip(live) {
            cost[Measure::Particles] = live;
            moment.emitters.push(cost);
            moment.total += cost;
        }
        Ok(moment)
    }

    /// Adds what the emitters that are `due` draw to their readings.
    fn draw(&mut self, instance: &Instance, due: &[bool], lens: &Lens) -> Result<(), Error> {
        self.data.fill([instance], &lens.view());
        if let Some(failure) = self.data.failure() {
            return Err(Error::failed(failure));
        }
        let ([width, height], mut is_halved) = (self.budget.size, false);
        for batch in self.data.batches() {
            let (layer, follows_halved) = (batch.layer(), is_halved);
            is_halved = self.budget.half_resolution && layer.is_half_resolution();
            if due.get(layer.emitter) != Some(&true) {
                continue;
            }
            let mut pixels = self.counter.count(&self.data, batch, lens, width)?;
            if is_halved {
                // Each run of them is then laid over the whole screen.
                pixels = pixels / 4.0 + if follows_halved { 0.0 } else { f64::from(width) * f64::from(height) };
            }
            let triangles = batch.records.len() * layer.shader.base_mesh.triangle_count();
            self.readings[layer.emitter].cost += Cost([pixels.round() as u64, 0, triangles as u64, 1]);
        }
        Ok(())
    }
}
