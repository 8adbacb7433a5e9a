//! The collision and trigger modules.

use glam::Vec3;
use motefx_effect::Value;
use motefx_effect::model::{
    Collider, GameColliders, KillVolume, ModuleKind, Response, Solid, SolidBox, SolidSphere, Volume,
};

use super::context::Context;
use super::node::Field;
use super::scene::{Object, class};
use super::system::System;
use super::tree::{angles_of, mirrored, rounded};
use super::values::{self, band};

/// The slots that old files have for planes and for triggers.
const SLOTS: usize = 6;
/// What a trigger does to a particle.
const KILL: i64 = 1;

/// The objects in a list, or in the numbered slots that old files have in its place.
fn listed<'a>(module: Field, list: &str, slot: &str, system: &System, context: &Context<'a, '_>) -> Vec<&'a Object> {
    let slots = (0..SLOTS).map(|number| module.get(&format!("{slot}{number}")));
    let (scene, fields) = (context.tree.scene, module.get(list).items().chain(slots));
    fields.filter_map(|field| scene.follow(system.source.system, field)).take(16).collect()
}

pub fn read(system: &mut System, context: &mut Context) {
    if let Some(module) = system.fields.module("CollisionModule") {
        read_collision(module, system, context);
    }
    if let Some(module) = system.fields.module("TriggerModule") {
        read_triggers(module, system, context);
    }
}

fn read_collision(module: Field, system: &mut System, context: &mut Context) {
    module.pass_over(
        "collisionMode colliderForce multiplyCollider* collidesWith* maxCollisionShapes quality voxelSize \
         collisionMessages interiorCollisions plane* m_Planes",
    );
    let share = |key: &str, old: &str, default: f32| band(module.get(key).or(module.get(old)), default);
    let lost = values::mean(&share("m_Dampen", "dampen", 0.0)).clamp(0.0, 1.0);
    let aging = values::mean(&share("m_EnergyLossOnCollision", "energyLossOnCollision", 0.0));
    let rebound = share("m_Bounce", "bounce", 1.0).times(1.0 - lost).at(0.0);
    let response = match (aging >= 1.0, lost >= 1.0) {
        (true, _) => Response::Die,
        (false, true) => Response::Stick,
        (false, false) => Response::Bounce,
    };
    let Collider { mut bounce, mut friction, .. } = Collider::default();
    if response == Response::Bounce {
        // The grip that takes this share of the speed along the surface from a particle that comes in at 45 degrees.
        (bounce, friction) = (rebound.into(), Value::constant(lost / (1.0 + rebound.middle()).max(1.0)));
    }
    let radius = module.get("radiusScale").number(1.0) * values::mean(&system.size).abs() / 2.0;
    let margin = Value::constant(module.get("particleRadius").number(radius));
    let kills = module.get("minKillSpeed").number(0.0) > 0.0 || module.get("maxKillSpeed").number(1e4) < 1e3;
    if response != Response::Die && (kills || aging > 0.0) {
        context.job.report.approximated("a collision neither shortens a life nor ends it by the particle's speed");
    }
    if module.get("type").whole(0) == 1 {
        system.add(ModuleKind::GameColliders(make!(GameColliders { response, bounce, friction, margin })));
        return context.job.report.nearly("it hits the colliders that the game gives, on any layer");
    }
    for pose in
        listed(module, "m_Planes", "plane", system, context).into_iter().filter_map(|it| context.tree.pose_of(it))
    {
        let [position, rotation] = [rounded(pose.position()), angles_of(pose.rotation)].map(Value::constant);
        let volume = make!(Volume { position, rotation });
        let (bounce, friction, margin) = (bounce.clone(), friction.clone(), margin.clone());
        system.add(ModuleKind::Collider(make!(Collider { volume, response, bounce, friction, margin })));
    }
}

fn read_triggers(module: Field, system: &mut System, context: &mut Context) {
    module.pass_over("radiusScale colliderQueryMode inside outside enter exit primitives collisionShape*");
    let kills = |keys: [&str; 2]| keys.iter().any(|key| module.get(key).whole(0) == KILL);
    let (within, beyond) = (kills(["inside", "enter"]), kills(["outside", "exit"]));
    let colliders = listed(module, "primitives", "collisionShape", system, context);
    if !(within || beyond) || colliders.is_empty() {
        return context
            .job
            .report
            .nearly("its triggers are for scripts, or need colliders that are not boxes or spheres of this file");
    }
    for collider in colliders {
        let Some(pose) = context.tree.pose_of(collider) else { continue };
        let scale = pose.scale().abs();
        let shape = if collider.class == class::SPHERE_COLLIDER {
            let radius = Value::constant(collider.get("m_Radius").number(0.5) * scale.max_element());
            Solid::Sphere(make!(SolidSphere { radius }))
        } else {
            let size = Value::constant((collider.get("m_Size").vector(Vec3::ONE).abs() * scale).to_array());
            Solid::Box(make!(SolidBox { size }))
        };
        let center = pose.matrix.transform_point3(mirrored(collider.get("m_Center").vector(Vec3::ZERO)));
        let [position, rotation] = [rounded(center), angles_of(pose.rotation)].map(Value::constant);
        let volume = make!(Volume { shape, position, rotation, hollow: !within });
        system.add(ModuleKind::KillVolume(make!(KillVolume { volume })));
    }
}
