//! How libGDX's particles move. They keep no velocity: speed, heading, wind and gravity are each a curve over life.

use motefx_effect::Value;
use motefx_effect::model::{Frame, ModuleKind, Orbit, SpeedOverLife};

use super::over_life;
use super::read::Source;
use crate::curves::{self, Band};
use crate::draft::{Draft, direction};
use crate::error::Result;
use crate::job::Job;
use crate::span::Span;

/// What an aligned sprite points along.
pub enum Heading {
    Still(Span),
    /// `drifts` if wind or gravity takes it off its heading.
    Moving {
        drifts: bool,
    },
}

/// The widest fan whose bending is followed, as a half angle. Past it, speed along the fan's middle means little.
const NARROW: f32 = 60.0;

pub fn motion(source: &Source<'_>, on_rim: bool, lifetime: f32, draft: &mut Draft, job: &mut Job) -> Result<Heading> {
    let axes = job.axes(true);
    let written = source.scaled("Angle")?;
    let angle = written.band().times(axes.turn(Span::exactly(1.0)).low);
    let speed = over_life(source, "Velocity", job)?;
    let (wind, gravity) = (over_life(source, "Wind", job)?, over_life(source, "Gravity", job)?);
    // Without Velocity nothing moves, whatever the wind and gravity.
    if !source.scaled("Velocity")?.active {
        return Ok(Heading::Still(angle.at(0.0)));
    }
    draft.add_velocity(Frame::Effect, axes.point(1.0, 0.0), &wind);
    draft.add_velocity(Frame::Effect, axes.point(0.0, 1.0), &gravity);
    if speed.is_zero() {
        return Ok(Heading::Still(angle.at(0.0)));
    }
    if on_rim && written.curve.keys.len() == 1 {
        draft.set_speed(&speed);
    } else if !angle.changes() {
        draft.fan(angle.at(0.0));
        draft.set_speed(&speed);
    } else if curves::peak(|t| angle.at(t).reach()) <= NARROW {
        bend(&angle, &speed, draft);
        if angle.varies() || speed.varies() {
            job.report.approximated("the sideways part of a changing Angle is drawn apart from the speed");
        }
    } else {
        draft.fan(angle.mean());
        draft.set_speed(&speed);
        // On a path that turns steadily, the bearing from the start turns half as fast.
        let turn = |track| curves::at(track, 1.0) - curves::at(track, 0.0);
        let rate = Span::new(turn(&angle.low), turn(&angle.high)).times(0.5 / lifetime.max(0.001));
        draft.add(ModuleKind::Orbit(make!(Orbit { axis: Value::constant([0.0, 0.0, 1.0]), speed: rate.into() })));
        job.report.approximated("a wide Angle that changes over life becomes a steady turn about the emitter");
    }
    Ok(Heading::Moving { drifts: !wind.is_zero() || !gravity.is_zero() })
}

/// Splits the motion into a part along the first heading and a part across it.
fn bend(angle: &Band, speed: &Band, draft: &mut Draft) {
    let first = angle.at(0.0).middle();
    let off = |degrees: f32| (degrees - first).to_radians();
    let forward = |t| {
        let fan = angle.at(t);
        curves::mean(|share| off(fan.low + share * (fan.high - fan.low)).cos())
    };
    draft.fan(Span::exactly(first));
    draft.set_speed(speed);
    draft.add(ModuleKind::SpeedOverLife(make!(SpeedOverLife { curve: curves::traced(forward).into() })));
    let sideways = |track| curves::traced(|t| speed.at(t).middle() * off(curves::at(track, t)).sin());
    let across = Band { low: sideways(&angle.low), high: sideways(&angle.high) };
    draft.add_velocity(Frame::Effect, direction(first + 90.0), &across);
}
