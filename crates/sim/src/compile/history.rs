//! The past positions that a pool keeps for a trail.

use motefx_effect::model::{Emitter, ModuleKind, Trail};

use crate::time::{Time, Timebase};
use crate::values::{Columns, History};

/// The emitter's trail, with its module's id.
pub fn trail_of(emitter: &Emitter) -> Option<(u32, &Trail)> {
    emitter.active_modules().find_map(|module| match &module.kind {
        ModuleKind::Trail(trail) => Some((module.id, trail)),
        _ => None,
    })
}

pub fn history(trail: &Trail, timebase: &Timebase, columns: &mut Columns) -> History {
    let duration = Time::from_file(trail.duration);
    let mut stride: i64 = (duration - Time::UNIT) / (timebase.tick * i64::from(trail.segments)) + 1;
    if timebase.seamless {
        let ticks = timebase.duration / timebase.tick;
        stride = (stride..=2 * stride).chain((1..stride).rev()).find(|stride| ticks % stride == 0).unwrap_or(1);
    }
    // One more sample may be newer than the time drawn, and one must be older than the tail.
    let interval = timebase.tick * stride;
    let samples = ((duration + timebase.tick - Time::UNIT) / interval + 3) as usize;
    History { column: columns.add(3 * samples), samples, stride, interval, duration }
}
