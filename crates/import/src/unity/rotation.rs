//! Particles' angles: at birth, over life and by speed.

use motefx_effect::Value;
use motefx_effect::model::{EulerOrder, ModuleKind, SpinBySpeed, SpinOverLife, TurnAxis};

use super::appearance::speeds;
use super::context::Context;
use super::node::Field;
use super::system::System;
use super::values::{self, band};
use crate::curves::Band;
use crate::span::Span;

/// How a particle's axes lie beside Unity's.
#[derive(Clone, Copy, PartialEq)]
pub enum Axes {
    /// A quad, on which Unity's Z angle is clockwise.
    Quad,
    Mesh,
    /// A mesh that has been turned so that its +Y is forward, to follow a direction.
    UprightMesh,
    /// A stretched quad, which no angle turns.
    Fixed,
}

/// Unity's three angles, in radians, as a rotation and a tilt in degrees.
fn angles(module: Field, keys: [&str; 3], switch: &str, axes: Axes) -> (Band, [Band; 3]) {
    let (has_three, none) = (module.get(switch).flag(false), || Band::steady(Span::ZERO));
    let [x, y, z] = keys.map(|key| band(module.get(key), 0.0).times(-1_f32.to_degrees()));
    let [x, y] = if has_three { [x, y] } else { [none(), none()] };
    match axes {
        Axes::Quad => (z, [x, y, none()]),
        Axes::Mesh => (z.times(-1.0), [x, y, none()]),
        Axes::UprightMesh => (z, [x, none(), y]),
        Axes::Fixed => (none(), [none(), none(), none()]),
    }
}

/// Returns whether anything turns particles about X or Y.
pub fn read(system: &mut System, axes: Axes, context: &mut Context) -> bool {
    let (fields, length) = (system.fields, system.length);
    let initial = fields.get("InitialModule");
    let reversed = initial.get("randomizeRotationDirection").number(0.0);
    // A share of the particles turns the other way.
    let mut either_way = |band: Band| {
        if reversed <= 0.0 || band.is_zero() {
            return band;
        } else if reversed >= 1.0 {
            return band.times(-1.0);
        }
        let span = band.at(0.0);
        if band.changes() || span.low > 0.0 || span.high < 0.0 {
            context
                .job
                .report
                .approximated("angles range between Unity's two directions, and are not one or the other");
        }
        let outer = if span.low.abs() > span.high.abs() { band.low } else { band.high };
        Band { low: crate::curves::rescaled(&outer, -1.0, 0.0), high: outer }
    };
    let (rotation, tilt) = angles(initial, ["startRotationX", "startRotationY", "startRotation"], "rotation3D", axes);
    let (rotation, tilt) = (either_way(rotation), tilt.map(&mut either_way));
    let mut is_tilted = !tilt.iter().all(Band::is_zero);
    system.emitter.rotation = values::over_cycle(&rotation, length);
    system.emitter.tilt = values::vector_over_cycle(&tilt, length);
    for (name, by_speed) in [("RotationModule", false), ("RotationBySpeedModule", true)] {
        let Some(module) = fields.module(name) else { continue };
        let (spin, [x, y, z]) = angles(module, ["x", "y", "curve"], "separateAxes", axes);
        let (speeds, mut steady) = (speeds(module.get("range")), [Span::ZERO; 4]);
        let rates = [(TurnAxis::X, x), (TurnAxis::Y, y), (TurnAxis::Z, z), (TurnAxis::Axis, spin)];
        for (index, (about, rate)) in rates.into_iter().enumerate().filter(|(_, (_, rate))| !rate.is_zero()) {
            let rate = either_way(rate);
            let (spin, curve) = values::split(&rate);
            is_tilted |= about != TurnAxis::Axis;
            if by_speed {
                system.add(ModuleKind::SpinBySpeed(make!(SpinBySpeed { about, speeds: speeds.clone(), spin, curve })));
            } else if rate.changes() {
                system.add(ModuleKind::SpinOverLife(make!(SpinOverLife { about, spin, curve })));
            } else {
                steady[index] = rate.at(0.0);
            }
        }
        if !by_speed {
            let [x, y, z, spin] = steady;
            system.emitter.tumble = values::vector_over_cycle(&[x, y, z].map(Band::steady), length);
            system.emitter.spin = spin.into();
        }
    }
    if axes == Axes::UprightMesh {
        system.emitter.orientation.axis = Value::constant([0.0, 1.0, 0.0]);
    } else if is_tilted {
        system.emitter.orientation.order = EulerOrder::Zxy;
    }
    is_tilted
}
