//! A link from one emitter's particles to another's births.

use motefx_effect::model::{Inherit, Lod, Trigger};

use super::prelude::*;
use crate::random::{GOLDEN, hash, mix as mix_bits};
use crate::time::{Time, UNITS_PER_SECOND, decimal};
use crate::values::ChildClock;

#[derive(Clone, Debug)]
pub struct SubEmitter {
    /// The child's place in the effect's list.
    pub child: usize,
    pub trigger: Trigger,
    /// The most that one event gives.
    pub count: u32,
    /// The time between events along the path.
    pub interval: Time,
    pub collisions: u32,
    pub probability: Field,
    pub inherit_velocity: Field,
    pub inherit_color: bool,
    pub inherit_size: bool,
    pub align: bool,
    pub purpose: u32,
    pub own_clock: bool,
    pub attach: bool,
    /// When children take the parent's position, rotation and scale.
    pub inherit: [Inherit; 3],
    /// Whether the child is within a start of a group that is turned, and one that is scaled, as the parent is.
    pub hands_on: [bool; 2],
    /// Whether the rotation and the scale that it takes are that start's, in place of the parent's own.
    pub takes_from_start: [bool; 2],
    /// Those of the child's levels of detail that have thinned another of its parents, but not this one.
    pub lods: Vec<Lod>,
    /// The births of one event, if the child inherits a frame.
    pub clock: Option<ChildClock>,
}

impl SubEmitter {
    /// A link to each emitter that it starts. They share their draws, so that a group starts whole or not at all.
    pub fn all(link: &model::SubEmitter, context: &Context<'_>, fields: &mut Fields<'_>) -> Vec<Self> {
        let mut children = context.children.iter().filter(|&&(id, _)| Some(id) == link.emitter.0).peekable();
        if children.peek().is_none() {
            return Vec::new();
        }
        let shared = Self {
            child: 0,
            trigger: link.trigger,
            count: link.count,
            interval: Time::from_units((UNITS_PER_SECOND as f64 / decimal(link.rate) + 0.5) as i64),
            collisions: link.collisions,
            purpose: fields.stream("lineage", 1).take_purpose(),
            probability: fields.number(&link.probability, SHARE),
            inherit_velocity: fields.number(&link.inherit_velocity, [-10.0, 10.0]),
            inherit_color: link.inherit_color,
            inherit_size: link.inherit_size,
            align: link.align,
            own_clock: link.own_clock,
            attach: link.attach,
            inherit: link.inheritance(),
            hands_on: [false; 2],
            takes_from_start: [false; 2],
            lods: Vec::new(),
            clock: None,
        };
        children.map(|&(_, child)| Self { child, ..shared.clone() }).collect()
    }

    /// The share of its births that its own levels of detail keep.
    pub fn density(&self, quality: f32, distance: f32) -> f32 {
        self.lods.iter().map(|lod| lod.density(quality, distance)).product()
    }

    /// What the children of a parent's event with this number derive their keys and serials from. Keys come from keys
    /// alone, so that they repeat in a seamless loop although serials do not.
    #[inline]
    pub fn lineage(&self, key: u32, serial: u32, event: u32) -> [u32; 2] {
        let key = mix_bits(key.wrapping_add(self.purpose), event);
        [key, mix_bits(serial, key)]
    }

    /// The key, or the serial, of the child with this number. `seed` is the child emitter's.
    #[inline(always)]
    pub fn descendant(lineage: u32, number: u32, seed: u32) -> u32 {
        hash(lineage.wrapping_add(number.wrapping_mul(GOLDEN)) ^ seed)
    }
}
