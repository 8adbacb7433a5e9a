//! When and where libGDX's particles are born.

use glam::Vec3;
use motefx_effect::model::{Circle, Fill, Line, Rectangle, Shape};
use motefx_effect::{Channel, Track, Value};

use super::read::Source;
use crate::curves::{self, Band};
use crate::draft::{Draft, Schedule, direction};
use crate::error::Result;
use crate::job::Job;
use crate::pool::{Demand, FRAME};
use crate::shapes;
use crate::span::Span;

const MILLISECOND: f32 = 0.001;

pub struct Cycle {
    /// The seconds of emission.
    length: f32,
    /// Whether it is over within a frame, so that its curves are only ever read at their ends.
    instant: bool,
    /// The mean life of a particle.
    pub lifetime: f32,
}

impl Cycle {
    /// A value over the cycle. Unless each particle draws its own, it is the middle of what a cycle would draw.
    fn band(&self, source: &Source<'_>, title: &str, per_particle: bool, job: &mut Job) -> Result<Band> {
        let mut value = source.scaled(title)?;
        if self.instant {
            value.curve = curves::flat(curves::at(&value.curve, 1.0));
        }
        if !per_particle && value.band().varies() {
            job.report.approximated(format!("{title} takes the middle of its range in every cycle"));
            (value.low, value.high) = (Span::exactly(value.low.middle()), Span::exactly(value.high.middle()));
        }
        Ok(value.band())
    }

    fn value(&self, band: &Band) -> Value {
        if !band.changes() {
            return band.at(0.0).into();
        }
        let timed = |track: &Track| {
            let mut track = track.clone();
            track.keys.iter_mut().for_each(|key| key.t *= self.length);
            track
        };
        let mut value = Value::keyed(timed(&band.low));
        value.max = band.varies().then(|| Channel::Keyed(timed(&band.high)));
        value
    }
}

pub fn emission(source: &Source<'_>, draft: &mut Draft, job: &mut Job) -> Result<Cycle> {
    let (delay, duration) = (source.range("Delay")?.times(MILLISECOND), source.range("Duration")?.times(MILLISECOND));
    if delay.varies() || duration.varies() {
        job.report.approximated("Delay and Duration take the middle of their ranges in every cycle");
    }
    let (delay, length) = (delay.middle().max(0.0), duration.middle().max(FRAME));
    let mut cycle = Cycle { length, instant: duration.middle() <= FRAME, lifetime: 0.0 };

    let mut life = cycle.band(source, "Life", true, job)?.times(MILLISECOND);
    if life.varies() && !source.section("Life")?.flag("independent", false)? {
        job.report.approximated("each particle draws its own Life, where a whole cycle shares one draw");
    }
    let offset = source.scaled("Life Offset")?.band().mean().middle() * MILLISECOND;
    if offset > 0.0 {
        job.report.approximated("Life Offset shortens life, and curves still play from their start");
        let shorten = |track| curves::mapped(track, |[life, ..]| (life - offset).max(MILLISECOND));
        life = Band { low: shorten(&life.low), high: shorten(&life.high) };
    }
    draft.emitter.lifetime = cycle.value(&life);
    cycle.lifetime = life.mean().middle();

    let mut rate = cycle.band(source, "Emission", false, job)?;
    if !rate.changes() {
        rate = Band::steady(Span::exactly(rate.at(0.0).low.trunc()));
    }
    draft.emitter.emission.rate = cycle.value(&rate);
    let count = source.section("Count")?;
    let most = count.required_number("max")?.max(0.0);
    let pool = Span::new(count.required_number("min")?.clamp(0.0, most), most);
    let demand = Demand { rate: &|t| rate.at(t).low.max(0.0), lifetime: &|t| life.at(t), pool };

    let continuous = source.section("Options")?.flag("continuous", false)?;
    draft.schedule = match (continuous, delay > 0.0 || rate.changes() || life.changes()) {
        (false, _) => Schedule::Once { delay, length },
        (true, true) => Schedule::Repeating { delay, length, period: delay + length },
        (true, false) => Schedule::Steady,
    };
    let is_limited = match continuous && delay < cycle.lifetime.min(length) {
        true => demand.limit_endless(draft, &mut job.report),
        false => demand.limit_cycle(length, draft, &mut job.report),
    };
    // Starting an effect emits one particle, whatever the rate. A rate that is steady gets that when it is finished.
    let births = rate.mean().middle() * length;
    if !is_limited && most >= 1.0 && !continuous {
        draft.burst(1.0);
    } else if !is_limited && most >= 1.0 && rate.changes() && births >= 1.0 {
        // A burst comes in every cycle, so the rate makes up for it.
        draft.burst(1.0);
        draft.emitter.emission.rate = cycle.value(&rate.times(1.0 - 1.0 / births));
    }
    Ok(cycle)
}

/// Returns whether particles start on an ellipse's rim.
pub fn shape(source: &Source<'_>, cycle: &Cycle, draft: &mut Draft, job: &mut Job) -> Result<bool> {
    let fields = source.section("Spawn Shape")?;
    let kind = fields.text("shape")?;
    let (x, y) = (source.range("X Offset")?, source.range("Y Offset")?);
    let mut place = Vec3::from(job.axes(true).point(x.middle(), y.middle()));
    let mut extent = |title| match kind {
        "point" => source.scaled(title).map(|_| Band::steady(Span::ZERO)),
        _ => cycle.band(source, title, false, job),
    };
    let (width, height) = (extent("Spawn Width")?, extent("Spawn Height")?);
    let size = [width.mean().middle(), height.mean().middle()];
    let scattered = x.varies() || y.varies();
    let (mut keeps_changes, mut on_rim) = (false, false);
    match kind {
        "point" => draft.emitter.shape = shapes::rectangle(2.0 * x.reach(), 2.0 * y.reach()),
        "square" => {
            let side = |band: &Band| cycle.value(&band.times(band.mean().middle().signum()));
            draft.emitter.shape = Shape::Rectangle(make!(Rectangle { width: side(&width), depth: side(&height) }));
            keeps_changes = true;
        }
        "line" => {
            let end = Vec3::from(job.axes(true).point(size[0], size[1]));
            draft.emitter.shape = Shape::Line(make!(Line { length: Value::constant(end.length()) }));
            draft.turn_shape(end.y.atan2(end.x).to_degrees());
            place += end / 2.0;
        }
        "ellipse" => {
            on_rim = fields.flag("edges", false)?;
            // "top" is the half below the centre.
            let angles = match fields.text("side")? {
                "top" if on_rim => job.axes(true).turn(Span::new(-180.0, 0.0)),
                "bottom" if on_rim => job.axes(true).turn(Span::new(0.0, 180.0)),
                _ => Span::new(0.0, 360.0),
            };
            if width.low == height.low {
                let radius = cycle.value(&width.times(0.5_f32.copysign(size[0])));
                let fill = if on_rim { Fill::Surface } else { Fill::Volume };
                let arc = Value::constant(2.0 * angles.reach());
                draft.emitter.shape = Shape::Circle(make!(Circle { radius, fill, arc }));
                draft.turn_shape(angles.low);
                keeps_changes = true;
            } else {
                draft.emitter.shape = ellipse(size, angles, on_rim);
            }
        }
        _ => return Err(fields.expected("shape", "point, line, square or ellipse")),
    }
    if !keeps_changes && (width.changes() || height.changes()) {
        job.report.approximated("the spawn shape keeps its average size");
    }
    if scattered && kind != "point" {
        job.report.approximated("X Offset and Y Offset take the middle of their ranges");
    }
    draft.emitter.transform.position = Value::constant(place.to_array());
    Ok(on_rim)
}

fn ellipse([width, height]: [f32; 2], angles: Span, on_rim: bool) -> Shape {
    const SIDES: usize = 32;
    let corner = |index: usize| {
        let angle = angles.low + 2.0 * angles.reach() * index as f32 / SIDES as f32;
        Vec3::from(direction(angle)) * Vec3::new(width.abs(), height.abs(), 0.0) / 2.0
    };
    let sides: Vec<_> = (0..SIDES).map(|index| [corner(index), corner(index + 1)]).collect();
    let shape = if on_rim {
        shapes::outline(&sides)
    } else {
        shapes::surface(sides.iter().map(|&[from, to]| ([Vec3::ZERO, from, to], from + to)))
    };
    // An ellipse with no width or no height is a line.
    shape.unwrap_or_else(|| shapes::rectangle(width, height))
}
