//! The emission module, and the limit on particles.

use motefx_effect::model::{Burst, Emission, WhenFull};
use motefx_effect::{Channel, Value, limits};

use super::context::Context;
use super::node::Field;
use super::system::System;
use super::values::{self, band};
use crate::span::Span;

/// The bursts that files of Unity 5.5 and before have room for.
const OLD_SLOTS: i64 = 4;

pub fn read(system: &mut System, context: &mut Context) {
    system.emitter.emission = make!(Emission { rate: Value::constant(0.0) });
    if let Some(module) = system.fields.module("EmissionModule") {
        read_rates(module, system, context);
        read_bursts(module, system, context);
    }
    let most = system.fields.get("InitialModule").get("maxNumParticles").whole(1000).clamp(0, limits::PARTICLES as i64);
    let (has_room, emission) = (most_alive(system) <= most as f32, &mut system.emitter.emission);
    if most == 0 {
        *emission = make!(Emission { rate: Value::constant(0.0) });
    } else if system.fields.get("ringBufferMode").whole(0) != 0 {
        emission.cap = most as u32;
        context
            .job
            .report
            .approximated("particles die at the end of their lives, where Unity's ring buffer keeps them");
    } else if !has_room {
        (emission.cap, emission.when_full) = (most as u32, WhenFull::StopBirths);
    }
}

pub fn highest(value: &Value) -> f32 {
    value.channels().map(Channel::extent).map(|(_, high)| high[0]).fold(0.0, f32::max)
}

pub fn emits(emission: &Emission) -> bool {
    highest(&emission.rate) > 0.0 || emission.per_metre > 0.0 || !emission.bursts.is_empty()
}

pub fn last_burst(emission: &Emission) -> f32 {
    emission.bursts.iter().map(|burst| burst.time + burst.repeats as f32 * burst.interval).fold(0.0, f32::max)
}

/// A bound on the particles that a still emitter has at once.
pub fn most_alive(system: &System) -> f32 {
    let (emission, life) = (&system.emitter.emission, system.longest_life());
    let cycles = if system.is_looping { (life / system.length).ceil().max(1.0) } else { 1.0 };
    let each = |burst: &Burst| (burst.count as f32 + burst.random_count as f32) * (burst.repeats + 1) as f32;
    let steady = highest(&emission.rate) * if system.is_looping { life } else { life.min(system.length) };
    steady + cycles * emission.bursts.iter().map(each).sum::<f32>()
}

fn read_rates(module: Field, system: &mut System, context: &mut Context) {
    let (old, by_distance) = (module.get("rate"), module.get("m_Type").whole(0) == 1);
    let rate = |key: &str, is_old: bool| band(module.get(key).or(Field(old.0.filter(|_| is_old))), 0.0);
    let (each_second, each_metre) = (rate("rateOverTime", !by_distance), rate("rateOverDistance", by_distance));
    // Unity draws a random rate afresh in each frame, which comes to its mean.
    system.emitter.emission.rate = values::over_cycle(&values::middle(&each_second), system.length);
    system.emitter.emission.per_metre = values::mean(&each_metre).max(0.0);
    if each_metre.changes() {
        context.job.report.approximated("the rate over distance is its mean, where Unity's follows a curve");
    }
}

fn read_bursts(module: Field, system: &mut System, context: &mut Context) {
    module.pass_over("time* cnt*");
    let (count, length) = (module.get("m_BurstCount").whole(i64::MAX).max(0), system.length);
    let mut bursts = Vec::new();
    let mut add = |burst: Burst, counts: Span| {
        let [least, most] = [counts.low, counts.high].map(|count| count.round() as u32);
        if most > 0 && burst.time < length && burst.probability > 0.0 {
            let mut burst = burst;
            (burst.count, burst.random_count) = (least, most - least);
            bursts.push(burst);
        }
    };
    for listed in module.get("m_Bursts").items().take(count as usize) {
        let (time, curve) = (listed.get("time").number(0.0).max(0.0), listed.get("countCurve"));
        let mut burst = make!(Burst { time, probability: listed.get("probability").number(1.0) });
        let interval = listed.get("repeatInterval").number(0.01).max(1e-4);
        let fitting = (((length - time) / interval - 1e-3).floor() as u32).min(limits::BURSTS as u32);
        burst.repeats = match listed.get("cycleCount").whole(1) {
            ..=0 => fitting,
            cycles => (cycles - 1).min(fitting.into()) as u32,
        };
        if burst.repeats > 0 {
            burst.interval = interval;
        }
        let counts = band(curve, 0.0);
        if !curve.exists() {
            add(burst, Span::new(listed.get("minCount").number(0.0), listed.get("maxCount").number(0.0)));
        } else if counts.changes() {
            for time in (0..=burst.repeats.min(255)).map(|repeat| time + repeat as f32 * interval) {
                add(make!(Burst { time, probability: burst.probability }), counts.at(time / length));
            }
        } else {
            add(burst, counts.at(0.0));
        }
    }
    for slot in (0..count.min(OLD_SLOTS)).filter(|_| !module.get("m_Bursts").exists()) {
        let number = |name: &str, default: f32| module.get(&format!("{name}{slot}")).number(default);
        let least = number("cnt", 0.0);
        add(make!(Burst { time: number("time", 0.0).max(0.0) }), Span::new(least, number("cntmax", least)));
    }
    let mut room = limits::BURSTS as u32;
    for mut burst in bursts {
        if burst.repeats >= room {
            context.job.report.left_out(format!("bursts past the limit of {} in a cycle", limits::BURSTS));
            if room == 0 {
                break;
            }
            burst.repeats = room - 1;
        }
        room -= burst.repeats + 1;
        system.emitter.emission.bursts.push(burst);
    }
}
