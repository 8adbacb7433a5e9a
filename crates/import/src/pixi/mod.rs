//! Pixi's particle emitter, in all three generations of its configuration.

mod config;
pub mod expression;
mod spawn;
mod textures;

use motefx_effect::model::{Blend, Frame, Gravity, ModuleKind, Sort, SpeedLimit, SpinOverLife};
use motefx_effect::{Value, limits};

use crate::curves::{self, Band};
use crate::draft::{Draft, Schedule, direction};
use crate::error::{Error, Result};
use crate::fields::{Datum, Fields};
use crate::job::Job;
use crate::pool::{Demand, FRAME};
use crate::report::plain;
use crate::span::Span;
use config::Config;

pub fn convert(text: &str, job: &mut Job) -> Result<Vec<Draft>> {
    let json = Datum::parse_json(text)?;
    let root = json.as_record().filter(|root| root.has("lifetime"));
    let root = root.ok_or_else(|| Error::new("expected one emitter, in { }, with a lifetime among its own keys"))?;
    let config = Config::read(root, &mut job.report)?;
    let mut draft = Draft::new(&job.name, true);
    let (lifetime, wave) = emission(root, &mut draft, job)?;
    let headings = spawn::place(&config, config::point(root, "pos")?, wave, &mut draft, job);
    forces(&config, headings, lifetime, &mut draft, job);
    look(&config, lifetime, &mut draft, job);
    rotation(&config, headings, &mut draft, job);
    if let (true, Some(material)) = (root.flag("addAtBack", false)?, draft.emitter.renderer.material_mut()) {
        material.sort = Sort::Oldest;
    }
    root.pass_over(&["emit", "autoUpdate"]);
    job.report.unread(&root.unread());
    Ok(vec![draft])
}

/// Returns the lifetime and the particles in a wave.
fn emission(root: &Fields, draft: &mut Draft, job: &mut Job) -> Result<(Span, u32)> {
    let positive = |key, default| root.number(key, default).map(|number| if number > 0.0 { number } else { default });
    let lifetime = config::min_and_max(root, "lifetime")?.held_to(0.0, f32::MAX);
    let (interval, wave) = (positive("frequency", 1.0)?, positive("particlesPerWave", 1.0)?.ceil());
    let (chance, pool) = (positive("spawnChance", 1.0)?.min(1.0), Span::new(0.0, positive("maxParticles", 1000.0)?));
    let born = (wave * chance).min(pool.high);
    let rate = born / interval;
    draft.emitter.lifetime = lifetime.into();
    draft.emitter.emission.rate = Value::constant(rate);
    if chance < 1.0 {
        job.report.nearly("spawnChance thins births evenly, not at random");
    }
    let demand = Demand { rate: &|_| rate, lifetime: &|_| lifetime, pool };
    // Waves that come a frame apart, or one particle at a time, are a stream.
    let pulses = born >= 2.0 && interval > FRAME;
    let seconds = positive("emitterLifetime", 0.0)?;
    if seconds == 0.0 {
        let limited = demand.limit_endless(draft, &mut job.report);
        if pulses {
            let period = if limited { born * lifetime.middle() / pool.high } else { interval };
            draft.schedule = Schedule::Repeating { delay: 0.0, length: period, period };
            draft.emitter.emission.rate = Value::constant(0.0);
            draft.burst(born);
        }
    } else {
        // The wave that uses up the emitter's life is not emitted.
        let waves = (seconds / interval - 1e-4).ceil() - 1.0;
        if waves < 1.0 {
            job.report.assumed("one wave is emitted, though emitterLifetime is too short for Pixi to emit any");
        }
        let waves = waves.max(1.0);
        let length = waves * interval;
        draft.schedule = Schedule::Once { delay: 0.0, length };
        let limited = waves * born > pool.high && demand.limit_cycle(length, draft, &mut job.report);
        if !limited && (pulses || born == 1.0) && waves <= limits::BURSTS as f32 {
            draft.emitter.emission.rate = Value::constant(0.0);
            draft.burst(born);
            for burst in &mut draft.emitter.emission.bursts {
                (burst.repeats, burst.interval) = (waves as u32 - 1, interval);
            }
        }
    }
    Ok((lifetime, wave as u32))
}

fn forces(config: &Config<'_>, headings: Span, lifetime: Span, draft: &mut Draft, job: &mut Job) {
    if let Some(config::Acceleration { vector: [x, y], top_speed, .. }) = config.acceleration {
        let acceleration = Value::constant(job.axes(false).point(x, y));
        draft.add(ModuleKind::Gravity(make!(Gravity { acceleration })));
        if top_speed > 0.0 {
            draft.add(ModuleKind::SpeedLimit(make!(SpeedLimit { limit: Value::constant(top_speed) })));
        }
    }
    if config.path.is_empty() {
        return;
    }
    let life = lifetime.middle().max(FRAME);
    let offset = |t: f32| {
        let distance = t * life * curves::mean(|share| config.speed.at(share * t).middle());
        expression::evaluate(config.path, distance)
    };
    if offset(0.5).is_none() {
        return job.report.left_out(format!("the path \"{}\", which is not plain arithmetic", plain(config.path)));
    }
    const STEP: f32 = 0.002;
    let sideways = |t: f32| offset(t + STEP).zip(offset(t)).map_or(0.0, |(to, from)| (to - from) / (STEP * life));
    let across = direction(headings.middle() + job.axes(false).turn(Span::exactly(90.0)).low);
    draft.add_velocity(Frame::Effect, across, &Band::product(Span::exactly(1.0), &curves::traced(sideways)));
    job.report.approximated("every particle weaves as the one with the average heading, speed and life does");
}

fn look(config: &Config<'_>, lifetime: Span, draft: &mut Draft, job: &mut Job) {
    let texture = config.art.texture(lifetime.high, job);
    let blend = match config.blend.trim().to_ascii_lowercase().as_str() {
        "" | "normal" | "normal_npm" => Blend::Alpha,
        "add" | "add_npm" => Blend::Additive,
        "multiply" => Blend::Multiply,
        "screen" | "screen_npm" => Blend::Screen,
        "subtract" => Blend::Subtract,
        "none" => Blend::Opaque,
        other => {
            job.report.approximated(format!("the blend mode \"{}\" becomes alpha", plain(other)));
            Blend::Alpha
        }
    };
    draft.set_sprite(&texture, blend, texture.aspect());
    draft.set_size(&config.scale.times(texture.size[0]));
    draft.set_colors(config.color.clone(), config.color.clone());
    draft.set_opacity(&Band::product(Span::exactly(1.0), &config.alpha));
}

fn rotation(config: &Config<'_>, headings: Span, draft: &mut Draft, job: &Job) {
    let axes = job.axes(false);
    let (speed, curved) = (config.speed.mean(), config.acceleration.is_some() || !config.path.is_empty());
    if config.acceleration.as_ref().is_some_and(|acceleration| acceleration.turns_sprite) {
        return draft.point_along_velocity(Span::ZERO);
    } else if let Some(angle) = config.upright {
        draft.emitter.rotation = axes.turn(Span::exactly(angle)).into();
    } else if headings.varies() && !curved && speed != Span::ZERO {
        draft.point_along_velocity(Span::exactly(if speed.middle() < 0.0 { 180.0 } else { 0.0 }));
    } else if headings.varies() && speed != Span::ZERO {
        draft.point_along_launch(Span::ZERO);
    } else {
        draft.emitter.rotation = headings.into();
    }
    draft.emitter.spin = axes.turn(config.spin).into();
    if config.spin_acceleration != 0.0 {
        let acceleration = axes.turn(Span::exactly(config.spin_acceleration)).into();
        draft.add(ModuleKind::SpinOverLife(make!(SpinOverLife { spin: Value::constant(0.0), acceleration })));
    }
}
