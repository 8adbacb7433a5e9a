//! When each emitter has something to draw, found by simulating alone. That is far cheaper than drawing, so it can look
//! often enough to catch the shortest flash.

use std::ops::Range;

use motefx_effect::model::Blend;
use motefx_sim::{Batch, DrawData, Geometry, Program, View};

use crate::frame_renderer::FrameRenderer;
use crate::progress::Progress;
use crate::{Error, Player};

/// The usual number of samples. There are more if some particles live for less than four of them.
const SAMPLES: f64 = 512.0;
/// The number of samples for an effect that is dear to play.
const FEWEST_SAMPLES: f64 = 32.0;
/// The most work of a scan, in draw records.
const MOST_RECORDS: f64 = 5e7;
/// What a sample costs besides its records, when it has none and when it has some.
const SAMPLE_COSTS: [f64; 2] = [100.0, 4000.0];
/// Once a scan has moved particles through this many ticks, it seeks to its remaining samples if that is much cheaper.
const MOST_STEPS: f64 = 2e7;
/// An effect that may take more steps than this to seek in is first tried against the limit on a seek.
const SAFE_STEPS: f64 = 1e8;
/// How many records of a batch stand for all of them.
const RECORDS_READ: usize = 48;

/// A run of samples in which one emitter has something to draw.
pub(super) struct Episode {
    pub emitter: usize,
    /// The place of its first sample.
    pub first: usize,
    /// A rough measure of how much it shows, at each of its samples.
    pub strengths: Vec<f32>,
}

impl Episode {
    pub fn samples(&self) -> Range<usize> {
        self.first..self.first + self.strengths.len()
    }

    pub fn strength(&self, sample: usize) -> f32 {
        self.strengths[sample - self.first]
    }

    /// The first sample at which it is strongest.
    pub fn peak(&self) -> usize {
        self.samples().rev().max_by(|&a, &b| self.strength(a).total_cmp(&self.strength(b))).unwrap_or(self.first)
    }
}

/// Samples over a stretch of time, with both of its ends.
pub(super) struct Activity {
    pub times: Vec<f64>,
    /// The strength of all emitters at each sample. It is 0 only where there is nothing to draw.
    pub totals: Vec<f32>,
    pub episodes: Vec<Episode>,
}

impl Activity {
    pub fn scan(renderer: &FrameRenderer, [start, end]: [f64; 2], progress: &mut Progress<'_>) -> Result<Self, Error> {
        let (program, length) = (&renderer.program, end - start);
        let tick_rate = f64::from(program.effect().tick_rate);
        let (finest_step, longest_step) =
            ((length / SAMPLES).min(shortest_life(program) / 4.0), length / FEWEST_SAMPLES);
        let seeking_is_cheaper = longest_step > 2.0 * program.linger();

        let mut player = Player::new(program, &renderer.playback.on_cpu())?;
        if program.capacity() as f64 * program.linger() * tick_rate > SAFE_STEPS {
            // An effect that is past the limit on a seek is refused now, and not once most of it has been played.
            let times = (0..=FEWEST_SAMPLES as u32).map(|sample| start + longest_step * f64::from(sample));
            player.seek(times.max_by_key(|&time| player.seek_cost(time)).unwrap_or(start))?;
        }
        let mut activity = Self { times: Vec::new(), totals: Vec::new(), episodes: Vec::new() };
        let mut latest_episodes = vec![None; program.emitters().len()];
        let (mut time, mut steps) = (start, 0.0);
        loop {
            player.advance_to(time)?;
            let data = player.draw_data(&View::default()).on_cpu();
            activity.add(time, data, &mut latest_episodes);
            if time >= end {
                return Ok(activity);
            }
            let records = data.particles().len() + data.strip_points().len();
            let cost = SAMPLE_COSTS[usize::from(records > 0)] + records as f64;
            let step = match seeking_is_cheaper && steps > MOST_STEPS && records > 0 {
                true => longest_step,
                false => finest_step.max(length * cost / MOST_RECORDS).min(longest_step),
            };
            steps += records as f64 * step.min(program.linger()) * tick_rate;
            time = (time + step).max(time.next_up()).min(end);
            if records > 0 {
                progress.check()?;
            }
        }
    }

    fn add(&mut self, time: f64, data: &DrawData, latest_episodes: &mut [Option<usize>]) {
        let (sample, mut total) = (self.times.len(), 0.0);
        for batch in data.batches().iter().filter(|batch| !batch.records.is_empty() && !batch.layer().distorts) {
            let (emitter, strength) = (batch.layer().emitter, strength(data, batch));
            let running = latest_episodes[emitter].filter(|&index| self.episodes[index].samples().end >= sample);
            let index = running.unwrap_or_else(|| {
                self.episodes.push(Episode { emitter, first: sample, strengths: Vec::new() });
                self.episodes.len() - 1
            });
            latest_episodes[emitter] = Some(index);
            let episode = &mut self.episodes[index];
            episode.strengths.resize(sample - episode.first + 1, 0.0);
            episode.strengths[sample - episode.first] += strength;
            total += strength;
        }
        self.times.push(time);
        self.totals.push(total);
    }

    pub fn is_empty_at(&self, sample: usize) -> bool {
        self.totals[sample] == 0.0
    }

    /// The samples that have something to draw.
    pub fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.times.len()).filter(|&sample| !self.is_empty_at(sample))
    }

    /// About `count` of the active samples, evenly spread, with the first, the last and the peaks. They are in order.
    pub fn highlights(&self, count: usize) -> Vec<usize> {
        let active: Vec<_> = self.active().collect();
        let peaks: Vec<_> = self.episodes.iter().map(Episode::peak).collect();
        let spread = |samples: &[usize]| {
            let spaced = samples.iter().step_by(samples.len().div_ceil(count).max(1));
            spaced.chain(samples.last()).copied().collect::<Vec<_>>()
        };
        let mut chosen = [spread(&active), spread(&peaks)].concat();
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    /// A time in the longest stretch with nothing to draw, if the samples are taken as a cycle.
    pub fn longest_pause(&self) -> Option<f64> {
        let active: Vec<_> = self.active().collect();
        let (Some(&first), Some(&last)) = (active.first(), active.last()) else { return Some(self.times[0]) };
        let end = self.times.len() - 1;
        let inner = active.windows(2).filter(|pair| pair[1] > pair[0] + 1);
        let inner = inner.map(|pair| (self.times[pair[1]] - self.times[pair[0]], pair[1] - 1));
        let round_the_ends = self.times[first] - self.times[0] + self.times[end] - self.times[last];
        let outer = first.checked_sub(1).or((last < end).then(|| last + 1)).map(|sample| (round_the_ends, sample));
        inner.chain(outer).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sample)| self.times[sample])
    }

    /// The last time at which the effect is weakest.
    pub fn weakest(&self) -> f64 {
        let samples = self.times.iter().zip(&self.totals).rev();
        samples.min_by(|a, b| a.1.total_cmp(b.1)).map_or(0.0, |(&time, _)| time)
    }
}

/// How long the longest-lived particles of the shortest-lived emitter last.
fn shortest_life(program: &Program) -> f64 {
    let lives = program.layers().iter().map(|layer| {
        let lifetime = &program.emitters()[layer.emitter].emitter.lifetime;
        lifetime.channels().map(|channel| channel.extent().1[0]).fold(0.0, f32::max)
    });
    lives.filter(|&life| life > 0.0).fold(f32::INFINITY, f32::min).into()
}

/// About the area that a batch covers, times its opacity and its light. It is never 0.
fn strength(data: &DrawData, batch: &Batch) -> f32 {
    let (layer, above_floor) = (batch.layer(), batch.program.effect().display.floor);
    let is_additive = layer.material.blend == Blend::Additive;
    let weigh = |position: [f32; 3], area: f32, [red, green, blue, alpha]: [u16; 4]| {
        let light = if is_additive { f32::from(red.max(green).max(blue)) * batch.shading.intensity } else { 1.0 };
        let is_hidden = above_floor && position[1] < -area.sqrt();
        if is_hidden { 0.0 } else { area * light * f32::from(alpha) }
    };
    let records = batch.records.start as usize..batch.records.end as usize;
    let stride = records.len().div_ceil(RECORDS_READ);
    let sum: f32 = if matches!(layer.geometry, Geometry::Strip { .. }) {
        let points = data.strip_points()[records].iter().step_by(stride);
        points.map(|point| weigh(point.position, point.width * point.width, point.color)).sum()
    } else {
        let area = |size: f32| if layer.geometry.has_area() { size * size } else { 1e-4 };
        let particles = data.particles()[records].iter().step_by(stride);
        particles.map(|particle| weigh(particle.position, area(particle.size), particle.color)).sum()
    };
    let full_scale = if is_additive { f32::from(u16::MAX).powi(2) } else { f32::from(u16::MAX) };
    (sum * stride as f32 / full_scale).max(f32::MIN_POSITIVE)
}
