//! Puts the systems on one clock, and in groups as their objects are.

use glam::{Quat, Vec3};
use motefx_effect::model::{
    BlendSpace, Burst, Emission, Emitter, EmitterRef, Group, Item, ModuleKind, Phase, Transform,
};
use motefx_effect::{Effect, Value, limits};

use super::children::Link;
use super::context::Context;
use super::emission::{emits, highest, last_burst};
use super::shape;
use super::system::System;
use super::tree::{Branch, Pose, angles_of, rounded};
use super::values;
use crate::finish::{convert_units, tidy};

/// The shortest cycle that an effect or an emitter may have.
const SHORTEST: f32 = 0.01;

pub fn effect(mut systems: Vec<System>, links: &[Link], branches: &[Branch], context: &mut Context) -> Effect {
    let mut effect = Effect::default();
    effect.display.blend_space = if context.is_linear { BlendSpace::Linear } else { BlendSpace::Srgb };
    start_scripted(&mut systems, links, context);
    set_clock(&mut effect, &systems);
    set_orders(&mut systems);
    let (mut emitters, mut ids) = (Vec::new(), 1..);
    for (index, system) in systems.iter_mut().enumerate() {
        context.about(Some(&system.source.name));
        set_timing(system, &effect, context);
        let mut own =
            emitters_of(system, links.iter().any(|link| link.parent == index || link.child == index), context);
        for (emitter, id) in own.iter_mut().zip(&mut ids) {
            emitter.id = id;
            convert_units(emitter, 1.0, 1.0 / system.time_scale);
            let period = &mut emitter.timing.period;
            *period = if *period == 0.0 || (tidy(*period) == effect.duration && !system.is_child) {
                0.0
            } else {
                period.max(SHORTEST)
            };
        }
        emitters.push(own);
    }
    context.about(None);
    for link in links {
        let children: Vec<u32> = emitters[link.child].iter().map(|child| child.id).collect();
        let parents = emitters[link.parent].iter_mut().take(1 + systems[link.parent].other_meshes.len());
        for parent in parents {
            for &child in &children {
                let mut settings = link.settings.clone();
                settings.emitter = EmitterRef(Some(child));
                parent.modules.push(ModuleKind::SubEmitter(settings).into());
            }
        }
    }
    effect.emitters = match branches {
        // The effect itself stands for a prefab's root.
        [root] if root.pose.position() == Vec3::ZERO => members(root, &Pose::ORIGIN, 0, &mut emitters),
        _ => branches.iter().flat_map(|branch| items(branch, &Pose::ORIGIN, 0, &mut emitters)).collect(),
    };
    // A child is born where its parent is, wherever its own object was left.
    let children: Vec<_> = effect.all_emitters().flat_map(Emitter::active_links).map(|link| link.emitter.0).collect();
    for child in effect.all_emitters_mut().filter(|emitter| children.contains(&Some(emitter.id))) {
        child.transform.position = Value::constant([0.0; 3]);
    }
    effect
}

/// An effect that is all sub-emitters of a system that only a script fires would show nothing.
fn start_scripted(systems: &mut [System], links: &[Link], context: &mut Context) {
    let parent = links.iter().map(|link| link.parent).find(|&parent| !systems[parent].is_child);
    if let Some(parent) = parent.filter(|_| !systems.iter().any(plays_alone)) {
        context.about(Some(&systems[parent].source.name));
        context.job.report.assumed("it has no rate and no bursts, so one particle stands for what a script would emit");
        systems[parent].emitter.emission.bursts.push(make!(Burst { count: 1 }));
    }
}

/// Whether it emits with no parent.
fn plays_alone(system: &System) -> bool {
    !system.is_child && system.emitter.enabled && emits(&system.emitter.emission)
}

/// How long one that does not loop is worth playing: past its last birth, it has nothing to do.
fn active_time(system: &System) -> f32 {
    let emission = &system.emitter.emission;
    let is_steady = highest(&emission.rate) > 0.0 || emission.per_metre > 0.0;
    if is_steady {
        system.length
    } else {
        system.length.min(last_burst(emission) + system.longest_life().max(SHORTEST))
    }
}

fn set_clock(effect: &mut Effect, systems: &[System]) {
    let playing = || systems.iter().filter(|system| plays_alone(system));
    effect.looping = playing().any(|system| system.is_looping);
    effect.prewarm = playing().any(|system| system.is_prewarmed);
    let end = |system: &System| {
        let timing = &system.emitter.timing;
        let seconds =
            if system.is_looping { system.length } else { timing.delay + timing.random_delay + active_time(system) };
        seconds / system.time_scale
    };
    let longest =
        playing().filter(|system| system.is_looping == effect.looping).map(end).reduce(f32::max).unwrap_or(1.0);
    // A very short cycle is shown several times over.
    let cycles = if effect.looping { (1.0 / longest).ceil() } else { 1.0 };
    effect.duration = tidy(longest * cycles).clamp(SHORTEST, limits::SECONDS);
}

fn set_timing(system: &mut System, effect: &Effect, context: &mut Context) {
    let (active, is_alone) = (active_time(system), plays_alone(system));
    let timing = &mut system.emitter.timing;
    if system.is_looping {
        timing.period = system.length;
    } else if effect.looping && !system.is_child {
        (timing.phase, timing.period) = (Phase::Start, system.length);
    } else {
        timing.length = active;
    }
    if is_alone && system.is_looping && effect.prewarm && !system.is_prewarmed {
        context.job.report.approximated("it starts already full, since other systems of the effect do");
    } else if is_alone && system.is_prewarmed && system.longest_life() > system.length {
        context.job.report.approximated("it starts full, where Unity prewarms one cycle");
    }
}

/// Unity's sorting keys become ranks, where they differ.
fn set_orders(systems: &mut [System]) {
    let is_drawn = |system: &&System| system.order != [0.0; 5] && emits(&system.emitter.emission);
    let mut keys: Vec<[f32; 5]> = systems.iter().filter(is_drawn).map(|system| system.order).collect();
    keys.sort_by(|one, other| one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal));
    keys.dedup();
    for system in systems {
        let rank = keys.iter().position(|key| *key == system.order).unwrap_or(0) as f32;
        let others = system.other_meshes.iter_mut().map(|(mesh, _)| mesh).chain(&mut system.ribbon);
        for material in others.chain([&mut system.emitter.renderer]).filter_map(|renderer| renderer.material_mut()) {
            material.order = rank;
        }
        for module in &mut system.emitter.modules {
            if let ModuleKind::Trail(trail) = &mut module.kind {
                trail.material.order = rank;
            }
        }
    }
}

/// One emitter for each mesh, with its share of the births, and one for a ribbon beside the particles.
fn emitters_of(system: &System, is_linked: bool, context: &mut Context) -> Vec<Emitter> {
    let emission = &system.emitter.emission;
    if !emits(emission) {
        if system.source.has_systems_below && !is_linked {
            return Vec::new();
        }
        context.job.report.nearly("it has no rate and no bursts, so it emits only when the game asks");
    } else if highest(&emission.rate) == 0.0 && emission.bursts.is_empty() {
        context.job.report.nearly("it emits by distance, so it shows only while the effect moves");
    }
    let named = |end: &str| {
        let mut emitter = system.emitter.clone();
        emitter.name = format!("{} {end}", emitter.name);
        emitter
    };
    let (mut emitters, mut before) = (vec![system.emitter.clone()], 0.0);
    for (index, (mesh, share)) in system.other_meshes.iter().enumerate() {
        let mut emitter = named(&(index + 2).to_string());
        emitter.renderer = mesh.clone();
        take_share(&mut emitter.emission, before, before + share);
        before += share;
        emitters.push(emitter);
    }
    if before > 0.0 {
        take_share(&mut emitters[0].emission, before, 1.0);
    }
    emitters.extend(system.ribbon.clone().map(|ribbon| {
        let mut emitter = named("ribbon");
        emitter.renderer = ribbon;
        emitter.modules.retain(|module| !matches!(module.kind, ModuleKind::Light(_)));
        emitter
    }));
    emitters
}

/// Keeps the births between two shares of them all, so that shares that meet lose none to rounding.
fn take_share(emission: &mut Emission, from: f32, to: f32) {
    let part = |count: u32| ((count as f32 * to).round() - (count as f32 * from).round()) as u32;
    values::scale(&mut emission.rate, to - from);
    emission.per_metre *= to - from;
    emission.cap = part(emission.cap).max(emission.cap.min(1));
    for burst in &mut emission.bursts {
        (burst.count, burst.random_count) = (part(burst.count), part(burst.random_count));
    }
    emission.bursts.retain(|burst| burst.count + burst.random_count > 0);
}

/// Groups only move and turn their members, since each system has its own rule for scale.
fn place(transform: &mut Transform, pose: &Pose, turn: Quat, within: &Pose) {
    let back = within.rotation.inverse();
    let position = rounded(back * (pose.position() - within.position()));
    transform.position = Value::constant(position);
    transform.rotation = Value::constant(angles_of(back * pose.rotation * turn));
}

/// The emitters of a branch's own system, and the items of its children.
fn members(branch: &Branch, within: &Pose, depth: usize, emitters: &mut [Vec<Emitter>]) -> Vec<Item> {
    let mut own = branch.source.map(|source| std::mem::take(&mut emitters[source])).unwrap_or_default();
    for emitter in &mut own {
        let turn = shape::take_turn(emitter);
        place(&mut emitter.transform, &branch.pose, turn, within);
    }
    let below = branch.children.iter().flat_map(|child| items(child, within, depth, emitters));
    own.into_iter().map(Item::from).chain(below).collect()
}

/// An object becomes a group if it holds more than one thing, and is not too deep.
fn items(branch: &Branch, within: &Pose, depth: usize, emitters: &mut [Vec<Emitter>]) -> Vec<Item> {
    let own = branch.source.map_or(0, |source| emitters[source].len());
    if own + branch.children.len() < 2 || depth + 1 >= limits::DEPTH {
        return members(branch, within, depth, emitters);
    }
    let mut group =
        make!(Group { name: branch.name.clone(), emitters: members(branch, &branch.pose, depth + 1, emitters) });
    place(&mut group.transform, &branch.pose, Quat::IDENTITY, within);
    vec![group.into()]
}
