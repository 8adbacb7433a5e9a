//! Where the particles are, for picking and framing.

use std::cell::Cell;
use std::collections::HashMap;

use glam::Vec3;
use motefx_effect::model::Sizing;
use motefx_sim::{DrawData, Geometry, View};

use super::playback::{Playback, Span};
use super::player::{self, Player};
use super::staged::Staged;
use super::stats::lineage;

/// The moments of a pass that are sampled, and about how many particles are kept from each.
const MOMENTS: u32 = 40;
const SAMPLES_A_MOMENT: usize = 400;
/// The slices of seeking that sampling a pass may take, besides the first of each moment.
const MOST_SLICES: u32 = 64;

/// Which particles are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Those in the picture. The GPU's are not read back, so those of the pass stand in for them.
    Drawn,
    /// Some from all through a pass.
    Pass,
}

/// A particle, or a point of a strip.
#[derive(Clone, Copy, Debug)]
pub struct ParticleSample {
    /// The id of its emitter, or of the document's part that this is in.
    pub emitter: u32,
    /// In the world.
    pub position: Vec3,
    /// In metres. It is 0 for what is sized in pixels.
    pub radius: f32,
}

pub(super) fn all_of(data: &DrawData) -> impl Iterator<Item = ParticleSample> {
    data.batches().iter().flat_map(move |batch| {
        let emitter = lineage(&batch.program, batch.layer().emitter)[0];
        let geometry = &batch.layer().geometry;
        let is_strip = matches!(geometry, Geometry::Strip { .. });
        let in_pixels =
            matches!(geometry, Geometry::Point | Geometry::Line | Geometry::Sprite { sizing: Sizing::Pixels, .. });
        batch.records.clone().map(|record| record as usize).map(move |record| {
            let (position, width) = if is_strip {
                (data.strip_points()[record].position, data.strip_points()[record].width)
            } else {
                (data.particles()[record].position, if in_pixels { 0.0 } else { data.particles()[record].size })
            };
            ParticleSample { emitter, position: position.into(), radius: width.abs() / 2.0 }
        })
    })
}

/// The middle of the particles of each item, and of each group, by its id.
pub(super) fn centres(data: &DrawData) -> HashMap<u32, Vec3> {
    let mut sums: HashMap<u32, (Vec3, f32)> = HashMap::new();
    for batch in data.batches().iter().filter(|batch| !batch.records.is_empty()) {
        let is_strip = matches!(batch.layer().geometry, Geometry::Strip { .. });
        let records = batch.records.clone().step_by(batch.records.len().div_ceil(SAMPLES_A_MOMENT));
        let places = records.map(|record| match is_strip {
            true => Vec3::from(data.strip_points()[record as usize].position),
            false => Vec3::from(data.particles()[record as usize].position),
        });
        let (sum, count) = places.fold((Vec3::ZERO, 0.0), |(sum, count), place| (sum + place, count + 1.0));
        for id in lineage(&batch.program, batch.layer().emitter) {
            let total = sums.entry(id).or_default();
            *total = (total.0 + sum, total.1 + count);
        }
    }
    sums.into_iter().map(|(id, (sum, count))| (id, sum / count)).filter(|(_, centre)| centre.is_finite()).collect()
}

pub(super) fn some_of(data: &DrawData) -> impl Iterator<Item = ParticleSample> {
    all_of(data).step_by(1 + (data.particles().len() + data.strip_points().len()) / SAMPLES_A_MOMENT)
}

/// Some particles from all through a pass, or from as much of one as a bounded amount of work reaches. There are none
/// if it is no longer `wanted`.
pub(super) fn of_pass(staged: &Staged, playback: &Playback, wanted: &dyn Fn() -> bool) -> Option<Vec<ParticleSample>> {
    log::debug!("sampling a pass");
    let (mut data, mut found) = (DrawData::new(), Vec::new());
    let program = &staged.program;
    let Ok(mut player) = Player::on_cpu(staged, &playback.inputs, player::all_threads()) else { return Some(found) };
    // A looping effect is followed until it is full.
    let span = Span::of(program, playback.stop_time());
    let seconds = span.seconds + if span.endless { program.linger() } else { 0.0 };
    let evenly = (1..=MOMENTS).map(|moment| seconds * f64::from(moment) / f64::from(MOMENTS));
    // A heavy effect has work for few moments. The first is cheap, and at the second the oldest have gone furthest.
    let slices = Cell::new(0);
    let keep_going = || slices.replace(slices.get() + 1) < MOST_SLICES && wanted();
    for time in [span.seconds.min(0.5 * program.linger()), 0.9 * program.linger()].into_iter().chain(evenly) {
        if !(wanted() && player.go_to(time, &keep_going).unwrap_or(false)) {
            break;
        }
        player.fill_from_cpu(&mut data, &View::default());
        found.extend(some_of(&data));
    }
    wanted().then_some(found)
}
