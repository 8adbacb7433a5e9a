//! Particle Designer's one emitter, as Cocos and Starling each play it.

mod look;
mod read;

use motefx_effect::Value;
use motefx_effect::model::{Gravity, ModuleKind, Orbit, RadialAcceleration, Space, TangentialAcceleration};

use crate::curves::Band;
use crate::draft::{Axes, Draft, Schedule};
use crate::error::Result;
use crate::fields::Fields;
use crate::job::Job;
use crate::pool::{Demand, FRAME};
use crate::span::Span;
use crate::{Format, shapes};

/// What only places the emitter on its author's screen, or belongs to the mode that is not chosen.
const IRRELEVANT: &[&str] = &[
    "sourcePosition*",
    "configName",
    "absolutePosition",
    "speed*",
    "gravity*",
    "radialAccel*",
    "tangentialAccel*",
    "maxRadius*",
    "minRadius*",
    "rotatePerSecond*",
    "rotationIsDir",
];

struct Source {
    fields: Fields,
    cocos: bool,
    axes: Axes,
}

pub fn convert(format: Format, file: &[u8], text: &str, job: &mut Job) -> Result<Vec<Draft>> {
    let fields = read::read(format, file, text, &mut job.report)?;
    let cocos = format == Format::Cocos;
    let flipped = fields.number("yCoordFlipped", f32::from(cocos))?;
    let y_up = flipped > 0.0 || (cocos && flipped == 0.0);
    if !cocos {
        let way = if y_up { "up, as yCoordFlipped is 1" } else { "down, as in Starling" };
        job.report.assumed(format!("Y points {way}; flip the import if it is upside down"));
    }
    let source = Source { fields, cocos, axes: job.axes(y_up) };
    let mut draft = Draft::new(&job.name, true);
    let lifetime = source.emission(&mut draft, job)?;
    match source.fields.whole("emitterType", 0)? {
        0 => source.gravity_mode(&mut draft, cocos && !y_up)?,
        1 => source.radius_mode(&mut draft, lifetime, job)?,
        _ => return Err(source.fields.expected("emitterType", "0 for gravity mode or 1 for radius mode")),
    }
    source.look(&mut draft, job)?;
    if source.fields.whole("positionType", 0)? != 0 {
        draft.emitter.space = Space::Local;
    }
    source.fields.pass_over(IRRELEVANT);
    job.report.unread(&source.fields.unread());
    Ok(vec![draft])
}

impl Source {
    fn varied_by(&self, key: &str, variance: &str) -> Result<Span> {
        Ok(Span::around(self.fields.number(key, 0.0)?, self.fields.number(variance, 0.0)?))
    }

    fn varied(&self, key: &str) -> Result<Span> {
        self.varied_by(key, &format!("{key}Variance"))
    }

    /// Cocos reads an end of -1 as "the same as the start".
    fn end_or(&self, key: &str, start: Span) -> Result<Option<Span>> {
        let end = self.varied(key)?;
        let keeps = self.cocos && self.fields.number(key, 0.0)? == -1.0;
        Ok((!keeps && (end != start || end.varies())).then_some(end))
    }

    /// Returns the lifetimes of the particles that are not dead at birth.
    fn emission(&self, draft: &mut Draft, job: &mut Job) -> Result<Span> {
        let most = if self.cocos { f32::MAX } else { 16_383.0 };
        let pool = self.fields.required_number("maxParticles")?.trunc().clamp(0.0, most);
        let lifespan = self.fields.number("particleLifespan", 0.0)?.max(if self.cocos { 0.0 } else { 0.01 });
        let drawn = Span::around(lifespan, self.fields.number("particleLifespanVariance", 0.0)?);
        let (lifetime, born_alive) = (Span::new(drawn.low.max(0.0), drawn.high), drawn.share_above(0.0));
        let nominal = if self.cocos { pool / lifespan } else { (pool - 1.0).max(0.0) / lifespan };
        // With no lifespan, every free place is refilled each frame.
        let rate = born_alive * if lifespan > 0.0 { nominal } else { pool / FRAME };
        let given = self.fields.number("emissionRate", 0.0)?;
        if given > 0.0 && (given - nominal).abs() > 0.01 * given {
            job.report.not_needed(format!("emissionRate {given}, which Cocos2d-x and Starling also ignore"));
        }
        draft.emitter.lifetime = lifetime.into();
        draft.emitter.emission.rate = Value::constant(rate);
        let demand = Demand { rate: &|_| rate, lifetime: &|_| lifetime, pool: Span::new(0.0, pool) };
        let duration = self.fields.number("duration", if self.cocos { 0.0 } else { -1.0 })?;
        if duration < 0.0 {
            demand.limit_endless(draft, &mut job.report);
        } else {
            let length = duration.max(FRAME);
            draft.schedule = Schedule::Once { delay: 0.0, length };
            if lifespan == 0.0 && duration <= FRAME {
                draft.emitter.emission.rate = Value::constant(0.0);
                draft.burst(pool * born_alive);
            } else {
                demand.limit_cycle(length, draft, &mut job.report);
            }
        }
        Ok(lifetime)
    }

    /// Where Cocos flips Y in this mode, it negates X as well.
    fn gravity_mode(&self, draft: &mut Draft, negate_x: bool) -> Result<()> {
        let number = |key| self.fields.number(key, 0.0);
        let across = if negate_x { -1.0 } else { 1.0 };
        let (half_width, half_height) = (number("sourcePositionVariancex")?, number("sourcePositionVariancey")?);
        draft.emitter.shape = shapes::rectangle(2.0 * half_width, 2.0 * half_height);
        let headings = self.axes.turn(self.varied("angle")?);
        draft.fan(if negate_x { headings.times(-1.0).shifted(180.0) } else { headings });
        draft.emitter.speed = self.varied("speed")?.into();
        let gravity = self.axes.point(across * number("gravityx")?, number("gravityy")?);
        if gravity != [0.0; 3] {
            draft.add(ModuleKind::Gravity(make!(Gravity { acceleration: Value::constant(gravity) })));
        }
        // These two are found from the place after the negation, and their results are then negated.
        let radial = self.varied_by("radialAcceleration", "radialAccelVariance")?.times(across);
        if radial != Span::ZERO {
            draft.add(ModuleKind::RadialAcceleration(make!(RadialAcceleration { acceleration: radial.into() })));
        }
        let tangential = self.axes.turn(self.varied_by("tangentialAcceleration", "tangentialAccelVariance")?);
        if tangential != Span::ZERO {
            let (axis, acceleration) = (Value::constant([0.0, 0.0, 1.0]), tangential.into());
            draft.add(ModuleKind::TangentialAcceleration(make!(TangentialAcceleration { axis, acceleration })));
        }
        Ok(())
    }

    fn radius_mode(&self, draft: &mut Draft, lifetime: Span, job: &mut Job) -> Result<()> {
        let drawn = self.varied("maxRadius")?;
        let end = self.end_or("minRadius", drawn)?;
        // A negative radius is the same distance on the other side.
        let unsigned = |span: Span| Span::new(span.low.max(-span.high).max(0.0), span.high.max(-span.low));
        let start = unsigned(drawn);
        // A particle's place is minus the cosine and sine of its phase.
        let phases = self.axes.turn(self.varied("angle")?).shifted(if drawn.middle() < 0.0 { 0.0 } else { 180.0 });
        // Even from the centre, it needs a side to leave by.
        let start = if start.high > 0.0 { start } else { Span::exactly(0.01) };
        draft.emitter.shape = shapes::ring(start, 2.0 * phases.reach());
        if phases.reach() < 180.0 {
            draft.turn_shape(phases.low);
        }
        if !self.cocos {
            draft.emitter.space = Space::Local;
        }
        let (axis, speed) = (Value::constant([0.0, 0.0, 1.0]), self.axes.turn(self.varied("rotatePerSecond")?).into());
        let mut orbit = make!(Orbit { axis, speed });
        match end.map(unsigned) {
            // A factor on the radius ends where it should whatever the lifetime, but cannot grow from nothing.
            Some(end) if end.high <= start.middle() * if start.varies() { 2.0 } else { 100.0 } => {
                orbit.radius = Band::ramp(Span::exactly(1.0), end.times(1.0 / start.middle())).profile();
                if start.varies() && end != Span::ZERO {
                    job.report.approximated("a particle's end radius is in proportion to its starting one");
                }
            }
            Some(end) => {
                orbit.outward = end.plus(start.times(-1.0)).times(1.0 / lifetime.middle().max(FRAME)).into();
                if start.varies() || lifetime.varies() {
                    job.report.approximated("particles spread at the average pace, so some miss the end radius");
                }
            }
            None => {}
        }
        if start.varies() {
            job.report.nearly("starting radii fill their ring evenly by area");
        }
        draft.add(ModuleKind::Orbit(orbit));
        Ok(())
    }
}
