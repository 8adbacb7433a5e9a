//! Force fields, the ground, and the rules that remove particles by their place.

use glam::{Quat, Vec3};
use motefx_effect::model::{
    Attractor, Collider, CurlNoise, Drag, Falloff, Force, Frame, GameColliders, Gravity, KillVolume, ModuleKind,
    NoiseField, Orbit, RadialAcceleration, RadialVelocity, Solid, SolidBox, SolidSphere, Volume,
};
use motefx_effect::{Profile, Value};

use super::{from_zxy_angles, xyz_angles};
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;
use crate::effekseer::{FRAME_RATE, TARGET};
use crate::report::Report;

/// The typical speeds of Effekseer's two kinds of turbulence for each unit of power, in metres a second.
const TURBULENCE: [f32; 2] = [12.0, 6.0];
/// A pull that goes by the inverse of the distance is finite within this many metres.
const CORE: f32 = 0.1;

/// What acts on a particle's velocity.
#[derive(Clone, Copy, Default)]
pub struct Resistance {
    pub drag: f32,
    pub collides: bool,
}

#[derive(Default)]
pub struct Forces {
    pub modules: Vec<ModuleKind>,
    pub resistance: Resistance,
    /// Whether any acts in the parent's frame.
    pub are_local: bool,
}

fn vector(vector: Vec3) -> Value {
    Value::constant(vector.to_array().map(|part| (part * 1e5).round() / 1e5))
}

impl Forces {
    pub fn read(node: Field<'_>, life: &Life, report: &mut Report) -> Self {
        let (mut forces, values) = (Self::default(), node.at("LocationAbsValues"));
        for number in 1..=4 {
            forces.field(values.at(&format!("LocalForceField{number}")), life, report);
        }
        let old = values.at("Type").choice(0, 3);
        let field = values.branch(&["None", "Gravity", "AttractiveForce"], old);
        match old {
            1 => forces.gravity(field),
            2 => forces.attraction(field, field.at("Force").number(0.0), life, report),
            _ => {}
        }
        if forces.resistance.drag > 0.0 && forces.has_gravity() {
            report.approximated("its drag slows its fall too");
        }
        forces.ground(node.at("CollisionsValues"));
        forces.kill_rule(node.at("KillRulesValues"));
        forces
    }

    pub fn has_gravity(&self) -> bool {
        self.modules.iter().any(|module| matches!(module, ModuleKind::Gravity(_)))
    }

    fn field(&mut self, field: Field<'_>, life: &Life, report: &mut Report) {
        const KINDS: [&str; 10] =
            ["None", "Turbulence", "Force", "Wind", "Vortex", "None", "None", "Drag", "Gravity", "AttractiveForce"];
        let kind = field.at("Type").choice(0, KINDS.len());
        let (own, is_old) = (field.branch(&KINDS, kind), field.document.version < 1.6);
        let power = field.at("Power").number(1.0);
        let position = vector(field.at("Position").point(Vec3::ZERO));
        let axis = from_zxy_angles(field.at("Rotation").numbers([0.0; 3])) * Vec3::Y;
        let falloff = field.at("Falloff");
        let fades = falloff.at("Type").choice(0, 4) > 0;
        let range = Value::constant(if fades { falloff.at("MaxDistance").number(1.0).max(0.0) / 2.0 } else { 0.0 });
        falloff.skip();
        let module = match kind {
            1 => {
                let power = if is_old { 10.0 * own.at("Strength").number(0.1) } else { power };
                let speed =
                    Value::constant(power * TURBULENCE[own.at("TurbulenceType").choice(usize::from(is_old), 2)]);
                let octaves = own.at("Octave").number(1.0).clamp(1.0, 4.0) as u32;
                let scale = own.at("FieldScale").number(4.0).max(0.001);
                own.skip_all(&["Seed", "Strength"]);
                report.nearly("its turbulence has swirls of the same size and speed, in another pattern");
                ModuleKind::CurlNoise(make!(CurlNoise {
                    speed,
                    field: make!(NoiseField { scale, frequency: 0.0, octaves })
                }))
            }
            2 if own.at("Gravitation").flag(false) => {
                let (strength, range) = (Value::constant(-FRAME_RATE * power / CORE), Value::constant(CORE));
                ModuleKind::Attractor(make!(Attractor { position, strength, range, falloff: Falloff::Distance }))
            }
            2 => ModuleKind::Attractor(make!(Attractor {
                position,
                strength: Value::constant(-FRAME_RATE * power),
                range
            })),
            3 => {
                let mut wind = make!(Force { acceleration: vector(axis * FRAME_RATE * power), range });
                wind.position = if fades { position } else { wind.position };
                ModuleKind::Force(wind)
            }
            4 => {
                let (speed, mut orbit) =
                    (5.0 * power, make!(Orbit { position, axis: vector(axis), range, turns_velocity: false }));
                let [turning, tangential] =
                    [[speed.to_degrees(), 0.0], [0.0, speed]][own.at("VortexType").choice(0, 2)];
                (orbit.speed, orbit.tangential) = (Value::constant(turning), Value::constant(tangential));
                ModuleKind::Orbit(orbit)
            }
            7 => {
                self.resistance.drag += power.max(0.0);
                ModuleKind::Drag(make!(Drag { coefficient: Value::constant(power) }))
            }
            8 => return self.gravity(own),
            9 => return self.attraction(own, power, life, report),
            _ => return field.skip(),
        };
        if fades {
            report.approximated("a force field has no edge where its falloff ends");
        }
        self.are_local |= matches!(kind, 2..=4);
        self.modules.push(module);
    }

    fn gravity(&mut self, field: Field<'_>) {
        let gravity = field.at("Gravity").point(Vec3::ZERO) * FRAME_RATE * FRAME_RATE;
        if gravity != Vec3::ZERO {
            self.modules.push(ModuleKind::Gravity(make!(Gravity { acceleration: vector(gravity) })));
        }
    }

    fn attraction(&mut self, field: Field<'_>, power: f32, life: &Life, report: &mut Report) {
        let (pull, control) = (power * FRAME_RATE * FRAME_RATE, field.at("Control").number(1.0));
        let (frame, mut position) = (Frame::Effect, vector(Vec3::ONE));
        position.parameter = Some(TARGET.into());
        field.at("Force").skip();
        if ["MinRange", "MaxRange"].map(|name| field.at(name).number(0.0)) != [0.0; 2] {
            report.approximated("the target attracts it from any distance");
        }
        // With any control to speak of, all the speed that the pull has given points at the target.
        self.modules.push(if control.abs() > 0.05 {
            let speed = Value::constant(-pull * life.seconds.middle());
            report.nearly("it settles on the target, where Effekseer's particles tremble about it");
            ModuleKind::RadialVelocity(make!(RadialVelocity { frame, position, speed, curve: Profile::ramp(0.0, 1.0) }))
        } else {
            ModuleKind::RadialAcceleration(make!(RadialAcceleration {
                frame,
                position,
                acceleration: Value::constant(-pull)
            }))
        });
    }

    fn ground(&mut self, values: Field<'_>) {
        let is_on = values.at("IsGroundCollisionEnabled").or(values.at("IsEnabled")).flag(false);
        let hits_scene = values.at("IsSceneCollisionWithExternal").flag(false);
        if !is_on && !hits_scene {
            return values.skip();
        }
        let [bounce, friction] =
            [("Bounce", 1.0), ("Friction", 0.0)].map(|(name, usual)| Value::from(values.at(name).random(usual)));
        let volume = make!(Volume { position: vector(Vec3::Y * values.at("Height").number(0.0)) });
        if hits_scene {
            let game = make!(GameColliders { bounce: bounce.clone(), friction: friction.clone() });
            self.modules.push(ModuleKind::GameColliders(game));
        }
        if is_on {
            self.modules.push(ModuleKind::Collider(make!(Collider { volume, bounce, friction })));
        }
        self.resistance.collides = true;
    }

    fn kill_rule(&mut self, values: Field<'_>) {
        let mut volume = Volume::default();
        let kind = values.at("Type").choice(0, 4);
        if kind == 2 {
            let side = values.at("PlaneAxis").choice(2, 6);
            let beyond = Vec3::AXES[side / 2] * if side.is_multiple_of(2) { 1.0 } else { -1.0 };
            volume.position = vector(beyond * values.at("PlaneOffset").number(1.0));
            volume.rotation = Value::constant(xyz_angles(Quat::from_rotation_arc(Vec3::NEG_Y, beyond)));
        } else {
            let name = if kind == 1 { "Box" } else { "Sphere" };
            volume.position = vector(values.at(&format!("{name}Center")).point(Vec3::ZERO));
            volume.hollow = !values.at(&format!("{name}IsKillInside")).flag(false);
            volume.shape = match kind {
                1 => Solid::Box(make!(SolidBox { size: vector(2.0 * values.at("BoxSize").point(Vec3::splat(0.5))) })),
                _ => {
                    Solid::Sphere(make!(SolidSphere { radius: Value::constant(values.at("SphereRadius").number(1.0)) }))
                }
            };
        }
        values.skip();
        if kind > 0 {
            self.modules.push(ModuleKind::KillVolume(make!(KillVolume { volume })));
        }
    }
}
