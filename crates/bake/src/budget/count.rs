//! Playing an effect through, and counting what each emitter costs at each moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use motefx_effect::model::Camera;
use motefx_render::frame_bounds;
use motefx_sim::{Instance, Lens, Program, Transform};

use super::meter::{FRAME_RATE, Meter};
use super::{Budget, Cost, Measure};
use crate::{Error, Playback, framing, timing};

/// The most work of a count, in live particles over all of its moments. Past that it skips frames.
const MOST_WORK: f64 = 2e7;
/// What a moment costs with nothing alive, likewise.
const EMPTY_WORK: f64 = 20.0;
/// However large the effect, it is looked at this often.
const FEWEST_MOMENTS: f64 = 32.0;
/// The metres a second at which an effect that emits by distance is carried along X.
const SPEED: f64 = 10.0;
/// The most moments that are kept. Beyond that, each stands for some neighbours that cost less.
const MOST_KEPT: f64 = 1024.0;

/// What an effect costs at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// In seconds.
    pub time: f64,
    /// That of each of the program's emitters, with its trail.
    pub emitters: Vec<Cost>,
    /// Their sum.
    pub total: Cost,
}

impl Moment {
    /// The emitters that have any of `measure`, by their places in the program, with the dearest first.
    pub fn dearest(&self, measure: Measure) -> Vec<(usize, u64)> {
        let counts = self.emitters.iter().map(|cost| cost[measure]).enumerate();
        let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}

/// What an effect costs from its start until it is over or, if it loops, has been full for a whole repeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    /// What they were counted for.
    pub budget: Budget,
    /// The pixels that are shaded in a frame, on average over the whole time.
    pub mean_pixels: f64,
    /// The emitters that have room for a game to emit from, but had no particle in the count.
    pub uncounted: Vec<usize>,
    peaks: [Moment; Measure::ALL.len()],
    moments: Vec<Moment>,
    /// When the count ends, and how long a repeat is if the effect goes on after that.
    end: f64,
    repeat: Option<f64>,
}

impl Costs {
    /// The first moment with the most of `measure`.
    pub fn peak(&self, measure: Measure) -> &Moment {
        &self.peaks[measure as usize]
    }

    /// The measures whose limits are passed at some moment.
    pub fn over(&self) -> impl Iterator<Item = Measure> {
        Measure::ALL.into_iter().filter(|&measure| self.peak(measure).total[measure] > self.budget.limits[measure])
    }

    /// The measure that comes nearest to its limit, or goes furthest past it.
    pub fn tightest(&self) -> Measure {
        let share = |measure: &Measure| self.budget.share(self.peak(*measure).total, *measure);
        Measure::ALL.into_iter().rev().max_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or(Measure::Pixels)
    }

    /// The moment that was counted nearest to `time`. Past the end of a loop's count, it is one at the same place in
    /// the last repeat.
    pub fn at(&self, time: f64) -> &Moment {
        let time = match self.repeat {
            Some(repeat) if time > self.end => self.end - (self.end - time).rem_euclid(repeat),
            _ => time,
        };
        let next = self.moments.partition_point(|moment| moment.time < time);
        let near = self.moments[next.saturating_sub(1)..].iter().take(2).chain(&self.peaks);
        near.min_by(|a, b| (a.time - time).abs().total_cmp(&(b.time - time).abs())).unwrap_or(&self.peaks[0])
    }
}

/// Counts what an effect costs through `camera`, which is usually its saved one, or else through one that frames all of
/// it. It plays on the CPU at the budget's quality, with the seed, the parameters and the distance of `playback`. One
/// that emits by distance also plays on the move, with the camera following.
///
/// # Errors
/// If it cannot be played, or `keep_going` returns false.
pub fn count(
    program: &Arc<Program>,
    camera: Option<&Camera>,
    budget: &Budget,
    playback: &Playback,
    keep_going: &dyn Fn() -> bool,
) -> Result<Costs, Error> {
    let (end, stop_time, repeat) = timing::whole_play(program);
    let playback = Playback { quality: Some(budget.quality), stop_time, ..playback.clone() };
    let play = |speed, visit: &mut Visit<'_>| each_moment(program, (&playback, speed), end, keep_going, visit);
    let camera = camera.cloned().map_or_else(|| framing_camera(program, budget, |visit| play(0.0, visit)), Ok)?;

    let (mut peaks, mut mean_pixels) = (<[Moment; Measure::ALL.len()]>::default(), 0.0_f64);
    let (mut kept, mut has_lived) = (BTreeMap::<usize, Moment>::new(), vec![false; program.emitters().len()]);
    for speed in [0.0].into_iter().chain(waits_to_be_moved(program).then_some(SPEED)) {
        let (mut meter, mut mean) = (Meter::new(program, budget), 0.0);
        play(speed, &mut |instance, time, seconds| {
            let mut following = camera.clone();
            following.target[0] += (speed * time) as f32;
            let moment = meter.read(instance, time, &Lens::orbit(&following, budget.size[1]))?;
            mean += moment.total[Measure::Pixels] as f64 * seconds / end;
            for (measure, peak) in Measure::ALL.into_iter().zip(&mut peaks) {
                if peak.emitters.is_empty() || moment.total[measure] > peak.total[measure] {
                    peak.clone_from(&moment);
                }
            }
            has_lived.iter_mut().zip(&moment.emitters).for_each(|(lived, cost)| *lived |= cost[Measure::Particles] > 0);
            let place = (time / end * MOST_KEPT) as usize;
            if kept.get(&place).is_none_or(|known| budget.load(moment.total) > budget.load(known.total)) {
                kept.insert(place, moment);
            }
            Ok(())
        })?;
        mean_pixels = mean_pixels.max(mean);
    }
    let is_fed = |index: &usize| {
        !has_lived[*index]
            && program.emitter_capacity(*index) > 0
            && program.emitters()[*index].emitter.emission.budget > 0
    };
    let uncounted = (0..has_lived.len()).filter(is_fed).collect();
    Ok(Costs { budget: *budget, mean_pixels, uncounted, peaks, moments: kept.into_values().collect(), end, repeat })
}

/// Whether an emitter goes by distance, and has no keys or parent to move it.
fn waits_to_be_moved(program: &Program) -> bool {
    program.emitters().iter().any(|flat| {
        let mut transforms = flat.above.iter().map(|level| &level.transform).chain([&flat.emitter.transform]);
        flat.emits() && flat.emitter.emission.per_metre > 0.0 && !transforms.any(|own| own.position.is_keyed())
    })
}

/// Is given an instance, the time that it shows, and the seconds that this stands for.
type Visit<'a> = dyn FnMut(&Instance, f64, f64) -> Result<(), Error> + 'a;

/// Plays it to `end`, carried along X at `speed`.
fn each_moment(
    program: &Arc<Program>,
    (playback, speed): (&Playback, f64),
    end: f64,
    keep_going: &dyn Fn() -> bool,
    visit: &mut Visit<'_>,
) -> Result<(), Error> {
    let mut instance = Instance::new(program)?;
    instance.set_seed(playback.seed.unwrap_or(program.effect().seed));
    instance.set_stop_time(playback.stop_time);
    instance.set_quality(playback.quality.unwrap_or(1.0));
    instance.set_distance(playback.distance);
    for (name, value) in &playback.parameters {
        instance.set_parameter(name, value)?;
    }
    let (frames, mut frame) = (end * FRAME_RATE, 0.0);
    while frame <= frames {
        if !keep_going() {
            return Err(Error::Cancelled);
        }
        if speed > 0.0 {
            instance.set_transform(Transform::at([(speed * frame / FRAME_RATE) as f32, 0.0, 0.0]))?;
        }
        instance.advance_to(frame / FRAME_RATE);
        instance.refusal().map_or(Ok(()), Err)?;
        let live: usize = (0..program.emitters().len()).map(|emitter| instance.stats(emitter).live).sum();
        let step = (frames * (EMPTY_WORK + live as f64) / MOST_WORK).min(frames / FEWEST_MOMENTS).ceil().max(1.0);
        visit(&instance, frame / FRAME_RATE, step.min(frames - frame) / FRAME_RATE)?;
        frame += step;
    }
    Ok(())
}

/// A camera that sees every vertex of every moment.
fn framing_camera(
    program: &Program,
    budget: &Budget,
    play: impl Fn(&mut Visit<'_>) -> Result<(), Error>,
) -> Result<Camera, Error> {
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    play(&mut |instance, _, _| {
        if let Some(bounds) = instance.bounds() {
            (min, max) = (min.min(bounds.min.into()), max.max(bounds.max.into()));
        }
        Ok(())
    })?;
    let aspect = budget.size[0] as f32 / budget.size[1] as f32;
    let mut camera = frame_bounds(&framing::camera_for(program.effect()), min.into(), max.into(), aspect);
    // Framing uses the system's sines, whose last bits differ between machines.
    camera.distance = f32::from_bits(camera.distance.to_bits() & !0x3fff);
    Ok(camera)
}
