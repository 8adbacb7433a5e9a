//! Sub-emitters. A system that another one names no longer emits by itself.

use motefx_effect::model::{Inherit, Space, SubEmitter, Trigger};
use motefx_effect::{Track, Value, limits};

use super::context::Context;
use super::emission::last_burst;
use super::node::Field;
use super::system::System;
use super::values;
use crate::curves::Band;
use crate::span::Span;

// What a child inherits.
const COLOR: i64 = 1;
const SIZE: i64 = 2;
const ROTATION: i64 = 4;
const LIFETIME: i64 = 8;
const DURATION: i64 = 16;

/// How many of a bouncing particle's collisions start a child.
const COLLISIONS: u32 = 4;
const MOST_LINKS: usize = 16;

/// A sub-emitter between two systems, by their places in the list.
pub struct Link {
    pub parent: usize,
    pub child: usize,
    pub settings: SubEmitter,
}

/// A row of the module.
struct Row<'a> {
    emitter: Field<'a>,
    event: i64,
    inherited: i64,
    probability: f32,
}

fn rows(module: Field<'_>) -> Vec<Row<'_>> {
    let listed = module.get("subEmitters").items().map(|row| Row {
        emitter: row.get("emitter"),
        event: row.get("type").whole(0),
        inherited: row.get("properties").whole(0),
        probability: row.get("emitProbability").number(1.0),
    });
    let old = ["Birth", "Collision", "Death"].into_iter().zip(0..).flat_map(|(name, event)| {
        let row =
            |end| Row { emitter: module.get(&format!("subEmitter{name}{end}")), event, inherited: 0, probability: 1.0 };
        ["", "1"].map(row)
    });
    listed.chain(old).filter(|row| row.emitter.reference().is_some()).collect()
}

/// Whether `to` is `from`, or one of its descendants.
fn leads(links: &[Link], from: usize, to: usize) -> bool {
    let mut reached = vec![from];
    let mut next = 0;
    while let Some(&parent) = reached.get(next) {
        for link in links.iter().filter(|link| link.parent == parent) {
            if !reached.contains(&link.child) {
                reached.push(link.child);
            }
        }
        next += 1;
    }
    reached.contains(&to)
}

pub fn link(systems: &mut [System], context: &mut Context) -> Vec<Link> {
    let mut links = Vec::new();
    for parent in 0..systems.len() {
        let (source, module) = (systems[parent].source, systems[parent].fields.module("SubModule"));
        context.about(Some(&source.name));
        for (index, row) in module.map(rows).unwrap_or_default().into_iter().enumerate() {
            let Some(named) = context.tree.scene.follow(source.system, row.emitter) else {
                context.job.report.left_out("a sub-emitter that is not in this file");
                continue;
            };
            // An inactive one does nothing in Unity either.
            let Some(child) = systems.iter().position(|system| system.source.system.id == named.id) else { continue };
            if leads(&links, child, parent) || index >= MOST_LINKS {
                context
                    .job
                    .report
                    .left_out(format!("a sub-emitter that leads back to itself, or is past the first {MOST_LINKS}"));
                continue;
            }
            let Ok([from, to]) = systems.get_disjoint_mut([parent, child]) else { continue };
            context.about(Some(&to.source.name));
            links.extend(start(&row, from, to, context).map(|settings| Link { parent, child, settings }));
            context.about(Some(&source.name));
        }
    }
    links
}

/// Makes `child` fit to be started by an event.
fn start(row: &Row, parent: &System, child: &mut System, context: &mut Context) -> Option<SubEmitter> {
    let trigger = match row.event {
        0 => Trigger::Birth,
        1 => Trigger::Collision,
        2 => Trigger::Death,
        _ => {
            context.job.report.nearly("a script or a trigger starts it, so it is hidden");
            child.emitter.enabled = child.is_child;
            return None;
        }
    };
    let inherits = |bit: i64| row.inherited & bit != 0;
    let mut link = make!(SubEmitter { trigger, own_clock: true, probability: Value::constant(row.probability) });
    (link.inherit_color, link.inherit_size) = (inherits(COLOR), inherits(SIZE));
    if trigger == Trigger::Collision {
        link.collisions = COLLISIONS;
    }
    if inherits(ROTATION) {
        link.inherit_rotation = Inherit::Birth;
    }
    let taken = &child.emitter.inherit_velocity;
    link.inherit_velocity =
        Value::constant(taken.channels().map(|end| end.sample(0.0)[0]).sum::<f32>() / taken.channels().count() as f32);
    child.emitter.enabled = true;
    if std::mem::replace(&mut child.is_child, true) {
        return Some(link);
    }
    // The parent's life, in the child's seconds.
    let life = (parent.mean_life() / parent.time_scale * child.time_scale).clamp(0.01, limits::SECONDS);
    let emission = &mut child.emitter.emission;
    if trigger != Trigger::Birth {
        (emission.rate, emission.per_metre) = (Value::constant(0.0), 0.0);
        (child.is_looping, child.length) = (false, last_burst(emission) + 0.01);
    }
    if inherits(DURATION) && trigger == Trigger::Birth {
        child.length = life;
    }
    if inherits(LIFETIME) && trigger == Trigger::Birth && (!child.is_looping || life <= child.length) {
        // A child's life is shortened by the share of its parent's that has passed.
        let left = Band::product(Span::exactly(1.0), &Track::linear([(0.0, 1.0), (life / child.length, 0.0)]));
        child.emitter.lifetime = values::over_cycle(&values::product(&child.lifetime, &left), child.length);
    } else if inherits(LIFETIME) {
        context
            .job
            .report
            .approximated("its particles keep their own lifetimes, which Unity shortens by the parent's age");
    }
    if child.emitter.emission.cap > 0 {
        context.job.report.approximated("its limit on particles is for each parent, and not for all together");
    }
    child.emitter.inherit_velocity = Value::constant(0.0);
    child.is_prewarmed = false;
    if parent.emitter.space == Space::World {
        child.emitter.space = Space::World;
    }
    Some(link)
}
