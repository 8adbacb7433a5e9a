//! Where the keys of an emitter and of its groups take it, for births by distance.

use glam::Vec3;
use motefx_effect::Channel;
use motefx_effect::model::{Phase, Timing, Transform};

use super::flatten::FlatEmitter;
use crate::pose::Chain;
use crate::time::Time;

/// The transforms between the effect and the emitter, each with the timing that its keys go by. A group has the
/// times of its steps too.
pub struct KeyedPath<'a> {
    groups: Vec<(&'a Transform, &'a Timing, Vec<Time>)>,
    own: (&'a Transform, &'a Timing),
}

impl<'a> KeyedPath<'a> {
    pub fn new(flat: &FlatEmitter<'a>) -> Self {
        let levels = flat.source.above.iter().skip(flat.source.started.unwrap_or(0));
        let groups = levels.map(|level| (&level.transform, &level.timing, jumps(&[&level.transform])));
        Self { groups: groups.collect(), own: (&flat.emitter.transform, &flat.emitter.timing) }
    }

    pub fn moves(&self) -> bool {
        self.groups.iter().any(|(transform, ..)| transform.is_keyed()) || self.own.0.position.is_keyed()
    }

    /// Where it is at this time on the emitter's clock. `cycle` is the period of a clock that gives none, if it repeats.
    pub fn at(&self, seconds: f32, cycle: f32) -> Vec3 {
        let mut chain = Chain::default();
        for (transform, timing, _) in &self.groups {
            let time = (seconds + self.lead(timing)) % period(timing, cycle);
            let [position, rotation, scale] = [&transform.position, &transform.rotation, &transform.scale];
            chain.push([position, rotation, scale].map(|value| Vec3::from_slice(&value.min.sample(time))));
        }
        let own = Vec3::from_slice(&self.own.0.position.min.sample(seconds));
        if self.groups.is_empty() { own } else { chain.pose().point(own) }
    }

    /// Whether a group's transform jumps after the first of these times, up to and including the second.
    pub fn group_jumps(&self, [from, to]: [f32; 2], cycle: f32) -> bool {
        self.groups.iter().filter(|(transform, ..)| transform.is_keyed()).any(|(_, timing, steps)| {
            let [from, to] = [from, to].map(|seconds| (seconds + self.lead(timing)) % period(timing, cycle));
            let next = steps.get(steps.partition_point(|time| time.seconds() as f32 <= from));
            to < from || next.is_some_and(|time| time.seconds() as f32 <= to)
        })
    }

    fn lead(&self, group: &Timing) -> f32 {
        (self.own.1.delay - group.delay).max(0.0)
    }
}

fn period(timing: &Timing, cycle: f32) -> f32 {
    match timing.phase == Phase::Loop {
        true if timing.period > 0.0 => timing.period,
        true => cycle,
        false => f32::INFINITY,
    }
}

/// The times at which a step key moves or turns the emitter.
pub fn jumps(transforms: &[&Transform]) -> Vec<Time> {
    let channels = transforms.iter().flat_map(|own| [&own.position.min, &own.rotation.min]);
    let tracks = channels.filter_map(|channel| if let Channel::Keyed(track) = channel { Some(track) } else { None });
    let steps = tracks.flat_map(|track| track.pieces()).filter(|piece| piece.from == piece.to);
    let mut times: Vec<_> = steps.map(|piece| Time::from_file(piece.to)).collect();
    motefx_effect::sort_compactly(&mut times, Time::cmp);
    times
}
