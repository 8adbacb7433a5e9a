//! Moves frames onto flashes that would otherwise fall between them.

use super::activity::{Activity, Episode};

/// A flash is caught by a frame that has this share of its peak.
const CAUGHT: f32 = 0.5;

/// The times between which a frame catches one of an emitter's episodes.
struct Flash {
    emitter: usize,
    start: f64,
    end: f64,
}

/// Moves each of the evenly spaced `times` as little as it can, so that every flash within `span` is caught. Returns
/// the emitters that still show in no frame.
pub(super) fn catch(activity: &Activity, span: [f64; 2], times: &mut [f64]) -> Vec<usize> {
    let frame_seconds = (span[1] - span[0]) / times.len() as f64;
    let mut flashes = flashes(activity, span, times);
    flashes.sort_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
    // Where each frame may be, given the flashes that depend on it.
    let mut allowed = vec![[f64::NEG_INFINITY, f64::INFINITY]; times.len()];
    let mut missed = Vec::new();
    for flash in flashes {
        let distance = |frame: usize| (times[frame] - times[frame].clamp(flash.start, flash.end)).abs();
        let narrowed = |frame: usize| [allowed[frame][0].max(flash.start), allowed[frame][1].min(flash.end)];
        let near = (0..times.len()).filter(|&frame| distance(frame) <= 1.5 * frame_seconds);
        let free = near.filter(|&frame| narrowed(frame)[0] <= narrowed(frame)[1]);
        match free.min_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
            Some(frame) => allowed[frame] = narrowed(frame),
            None => missed.push(flash.emitter),
        }
    }
    times.iter_mut().zip(allowed).for_each(|(time, [start, end])| *time = time.clamp(start, end));
    times.sort_by(f64::total_cmp);

    missed.sort_unstable();
    missed.dedup();
    missed.retain(|&emitter| is_unseen(activity, emitter, times));
    missed
}

/// The emitters that flash within `span` and show at none of `times`, which cannot move.
pub(super) fn unseen(activity: &Activity, span: [f64; 2], times: &[f64]) -> Vec<usize> {
    let mut emitters: Vec<_> = flashes(activity, span, times).iter().map(|flash| flash.emitter).collect();
    emitters.dedup();
    emitters.retain(|&emitter| is_unseen(activity, emitter, times));
    emitters
}

fn is_unseen(activity: &Activity, emitter: usize, times: &[f64]) -> bool {
    let mut episodes = activity.episodes.iter().filter(|episode| episode.emitter == emitter);
    episodes.all(|episode| strengths_at(activity, episode, times).next().is_none())
}

fn flashes(activity: &Activity, [start, end]: [f64; 2], times: &[f64]) -> Vec<Flash> {
    let peak_strength = |episode: &Episode| episode.strength(episode.peak());
    let mut episodes: Vec<_> = activity.episodes.iter().collect();
    episodes.retain(|episode| (start..end).contains(&activity.times[episode.peak()]));
    episodes.sort_by_key(|episode| episode.emitter);
    let by_emitter = episodes.chunk_by(|a, b| a.emitter == b.emitter);
    // An emitter that twinkles would take over every frame and look busier than it is, so only its strongest counts.
    let counted = by_emitter.flat_map(|own| match own.len() <= times.len().div_ceil(2) {
        true => own.to_vec(),
        false => Vec::from_iter(own.iter().copied().max_by(|a, b| peak_strength(a).total_cmp(&peak_strength(b)))),
    });
    let flash = |episode: &Episode| {
        let (peak, least) = (episode.peak(), peak_strength(episode) * CAUGHT);
        let well_shown = strengths_at(activity, episode, times).filter(|&strength| strength >= least).count() > 1;
        let strong = |sample: &usize| episode.strength(*sample) >= least;
        let first = (episode.first..=peak).rev().take_while(strong).last()?;
        let last = (peak..episode.samples().end).take_while(strong).last()?;
        (!well_shown).then(|| Flash {
            emitter: episode.emitter,
            start: activity.times[first],
            end: activity.times[last],
        })
    };
    counted.filter_map(flash).collect()
}

/// An episode's strength at each of the times that fall within it.
fn strengths_at(activity: &Activity, episode: &Episode, times: &[f64]) -> impl Iterator<Item = f32> {
    let own = &activity.times[episode.samples()];
    let within = times.iter().filter(move |time| (own[0]..=own[own.len() - 1]).contains(*time));
    within.map(move |time| episode.strengths[own.partition_point(|sample| sample < time)])
}
