//! The modules that move particles.

use glam::Vec3;
use motefx_effect::model::{
    CurlNoise, Drag, Force, Frame, LimitAxis, ModuleKind, NoiseField, Orbit, RadialVelocity, Space, SpeedLimit,
    SpeedOverLife, VelocityOverLife,
};
use motefx_effect::{Profile, Value};

use super::context::Context;
use super::node::Field;
use super::system::System;
use super::tree::mirrored;
use super::values::{self, band};
use crate::curves::Band;
use crate::span::Span;

/// How many times a second Unity takes its share of the excess speed.
const DAMPINGS: f32 = 30.0;

pub fn read(system: &mut System, context: &mut Context) {
    let fields = system.fields;
    // It multiplies all motion in Unity, and here only the particle's own, so the added velocities take it in.
    let factor = band(fields.module("VelocityModule").map_or(Field(None), |module| module.get("speedModifier")), 1.0);
    if let Some(module) = fields.module("VelocityModule") {
        read_velocity(module, &factor, system, context);
    }
    if let Some(module) = fields.module("ForceModule") {
        let (frame, redraw) = (frame_of(module), module.get("randomizePerFrame").flag(false));
        for (acceleration, curve) in terms(components(module, "", Vec3::new(1.0, 1.0, -1.0))) {
            let redraw = redraw && acceleration.max.is_some();
            system.add(ModuleKind::Force(make!(Force { frame, acceleration, curve, redraw })));
        }
    }
    if let Some(module) = fields.module("ClampVelocityModule") {
        read_limit(module, system);
    }
    if let Some(module) = fields.module("NoiseModule") {
        read_noise(module, &factor, system, context);
    }
    // Unity 5.2 and before had one number, among the start values.
    let old = fields.get("InitialModule").get("inheritVelocity");
    let inherit = fields.module("InheritVelocityModule");
    let share = band(inherit.map_or(old, |module| module.get("m_Curve")), 0.0);
    let follows = inherit.is_some_and(|module| module.get("m_Mode").whole(0) == 1);
    if system.emitter.space == Space::World && !share.is_zero() {
        system.emitter.inherit_velocity = if share.changes() { share.mean() } else { share.at(0.0) }.into();
        if follows || share.changes() {
            context.job.report.nearly("particles take on a moving emitter's velocity only at birth");
        }
    }
    for (name, note) in [
        ("ExternalForcesModule", "the game's wind zones and force fields do not act on it"),
        ("LifetimeByEmitterSpeedModule", "lifetimes do not go by the emitter's speed"),
    ] {
        if let Some(module) = fields.module(name) {
            module.pass_over("*");
            let is_felt = ["wind zones", "force fields"].iter().any(|kind| context.tree.others.contains(kind));
            if is_felt { context.job.report.approximated(note) } else { context.job.report.nearly(note) }
        }
    }
}

fn frame_of(module: Field) -> Frame {
    if module.get("inWorldSpace").flag(false) { Frame::World } else { Frame::Emitter }
}

/// The curves `x`, `y` and `z`, or with a prefix `prefixX` and so on, each times its factor.
fn components(module: Field, prefix: &str, factors: Vec3) -> [Band; 3] {
    let names = if prefix.is_empty() { ["x", "y", "z"] } else { ["X", "Y", "Z"] };
    [0, 1, 2].map(|axis| band(module.get(&format!("{prefix}{}", names[axis])), 0.0).times(factors[axis]))
}

/// Vectors, each with its curve, that add up to the three bands: one for all that are steady, and one for each other.
fn terms(bands: [Band; 3]) -> Vec<(Value, Profile)> {
    let vector = |spans: [Span; 3]| Value::range(spans.map(|span| span.low), spans.map(|span| span.high));
    let plain = |mut value: Value| {
        value.max.take_if(|max| *max == value.min);
        value
    };
    let steady = bands.each_ref().map(|band| if band.changes() { Span::ZERO } else { band.at(0.0) });
    let mut terms = Vec::from_iter((steady != [Span::ZERO; 3]).then(|| (plain(vector(steady)), Profile::flat(1.0))));
    for (axis, band) in bands.iter().enumerate().filter(|(_, band)| band.changes()) {
        let (span, curve) = band.split();
        let spans = std::array::from_fn(|other| if other == axis { span } else { Span::ZERO });
        terms.extend(curve.map(|curve| (plain(vector(spans)), curve)));
    }
    terms
}

fn read_velocity(module: Field, factor: &Band, system: &mut System, context: &mut Context) {
    let scaled = |bands: [Band; 3]| bands.map(|band| values::product(&band, factor));
    let frame = frame_of(module);
    for (velocity, curve) in terms(scaled(components(module, "", Vec3::new(1.0, 1.0, -1.0)))) {
        system.add(ModuleKind::VelocityOverLife(make!(VelocityOverLife { frame, velocity, curve })));
    }
    let offsets = components(module, "orbitalOffset", Vec3::ONE);
    let position = Value::constant(mirrored(offsets.each_ref().map(values::mean).into()).to_array());
    if offsets.iter().any(|offset| offset.changes() || offset.varies()) {
        context.job.report.approximated("the centre of the orbit is its mean place");
    }
    let rates = scaled(components(module, "orbital", Vec3::new(-1.0, -1.0, 1.0) * 1_f32.to_degrees()));
    let mut orbit = |axis: Vec3, rate: &Band| {
        if !rate.is_zero() {
            let ((speed, curve), axis) = (values::split(rate), Value::constant(axis.to_array()));
            let position = position.clone();
            system.add(ModuleKind::Orbit(make!(Orbit { position, axis, speed, curve, turns_velocity: false })));
        }
    };
    if rates.iter().any(|rate| rate.changes() || rate.varies()) {
        Vec3::AXES.into_iter().zip(&rates).for_each(|(axis, rate)| orbit(axis, rate));
    } else {
        let whole = Vec3::from(rates.each_ref().map(values::mean));
        orbit(whole.normalize_or_zero(), &Band::steady(Span::exactly(whole.length())));
    }
    let radial = values::product(&band(module.get("radial"), 0.0), factor);
    if !radial.is_zero() {
        let (speed, curve) = values::split(&radial);
        system.add(ModuleKind::RadialVelocity(make!(RadialVelocity { position, speed, curve })));
    }
    if factor.changes() || factor.at(0.0) != Span::exactly(1.0) {
        system.add(ModuleKind::SpeedOverLife(make!(SpeedOverLife { curve: factor.clone().profile() })));
    }
}

fn read_limit(module: Field, system: &mut System) {
    module.pass_over("x y z magnitude inWorldSpace separateAxis multiplyDrag*");
    let dampen = module.get("dampen").number(1.0);
    let softness = Value::constant(if dampen >= 1.0 { 0.0 } else { -1.0 / (DAMPINGS * (1.0 - dampen).ln()) });
    let (limits, frame): (&[_], _) = if module.get("separateAxis").flag(false) {
        (&[("x", LimitAxis::X), ("y", LimitAxis::Y), ("z", LimitAxis::Z)], frame_of(module))
    } else {
        (&[("magnitude", LimitAxis::All)], Frame::Emitter)
    };
    for &(key, axis) in limits.iter().filter(|_| dampen > 1e-6) {
        let ((limit, curve), softness) =
            (values::split(&values::magnitude(&band(module.get(key), 1.0))), softness.clone());
        system.add(ModuleKind::SpeedLimit(make!(SpeedLimit { limit, curve, softness, axis, frame })));
    }
    let drag = band(module.get("drag"), 0.0);
    if !drag.is_zero() {
        let [by_size, by_speed] =
            ["multiplyDragByParticleSize", "multiplyDragByParticleVelocity"].map(|key| module.get(key).flag(true));
        let growth = system.fields.module("SizeModule").filter(|_| by_size).map(|size| band(size.get("curve"), 1.0));
        let drag = growth.map_or(drag.clone(), |growth| values::product(&values::product(&drag, &growth), &growth));
        // Drag by speed is for each metre, so a faster clock must leave it as it is.
        let (coefficient, curve) = values::split(&drag.times(if by_speed { 1.0 / system.time_scale } else { 1.0 }));
        system.add(ModuleKind::Drag(make!(Drag { coefficient, curve, by_size, by_speed })));
    }
}

fn read_noise(module: Field, factor: &Band, system: &mut System, context: &mut Context) {
    module.pass_over("strengthY strengthZ quality remap* octaveMultiplier octaveScale");
    let waves = module.get("frequency").number(0.5).max(1e-4);
    let mut field =
        make!(NoiseField { scale: 1.0 / waves, octaves: module.get("octaves").whole(1).clamp(1, 4) as u32 });
    field.frequency = values::mean(&band(module.get("scrollSpeed"), 0.0)).abs() * waves;
    let mut strength = band(module.get("strength"), 1.0);
    if module.get("separateAxes").flag(false) {
        let strengths = ["strength", "strengthY", "strengthZ"].map(|key| band(module.get(key), 1.0));
        let peaks = Vec3::from(strengths.each_ref().map(values::peak));
        field.axes = Value::constant((peaks / peaks.max_element().max(1e-9)).to_array());
        strength = strengths[peaks.max_position()].clone();
    }
    let strength = strength.times(if module.get("damping").flag(true) { 1.0 } else { waves });
    let moving = values::product(&values::product(&strength, &band(module.get("positionAmount"), 1.0)), factor);
    if !moving.is_zero() {
        let (speed, curve) = values::split(&values::magnitude(&moving));
        system.add(ModuleKind::CurlNoise(make!(CurlNoise { speed, field, curve })));
        context.job.report.nearly("the noise has Unity's size and strength, and a pattern of its own");
    }
    let remaps = module.get("remapEnabled").flag(false);
    let acts = |key: &str| !band(module.get(key), 0.0).is_zero() && !strength.is_zero();
    for (is_used, what) in [
        (acts("rotationAmount"), "noise on rotation"),
        (acts("sizeAmount"), "noise on size"),
        (remaps, "the noise's remapping"),
    ] {
        if is_used {
            context.job.report.left_out(what);
        }
    }
}
