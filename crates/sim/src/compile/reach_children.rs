//! What parents add to the bounds of their children.

use glam::Vec3;
use motefx_effect::model::Inherit;

use super::Plan;
use crate::modules::{Setting, SubEmitter};

/// A frame's own motion counts towards a velocity over as little time as this, in seconds.
const SHORTEST_MOVE: f32 = 4e-5;

/// The greatest distance, speed and size of some particles. The size is before any scale.
#[derive(Clone, Copy, Default)]
pub struct Greatest {
    pub distance: f32,
    pub speed: f32,
    pub size: f32,
}

/// The most that any parent gives an emitter's particles.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    /// The distance of the event, the speed that they are launched with, and the factor on their size.
    pub at_birth: Greatest,
    /// What a parent's size scales them by.
    scale: f32,
    /// What it scales the start of their group by.
    start_scale: f32,
    /// How fast a frame that follows the parent goes, and whether it also turns or grows.
    frame_speed: f32,
    frame_changes: bool,
    /// If they are in the space of a local emitter that moves or is scaled unevenly: its furthest offset, and the ratio
    /// of its scales.
    moving_pool: Option<[f32; 2]>,
}

impl Inherited {
    /// Takes in a parent, whose own inheritance was `above`, and whose particles are bounded by `own` and `axes`.
    pub fn add(&mut self, link: &SubEmitter, (setting, above): (&Setting<'_>, &Self), own: Greatest, axes: Vec3) {
        let ([position, rotation, scale], at_birth) = (link.inherit, &mut self.at_birth);
        at_birth.distance = at_birth.distance.max(own.distance);
        // The start's scale is in the parent's size, and acts on the child only once.
        let size = own.size / if link.takes_from_start[1] { above.start_scale.max(1e-30) } else { 1.0 };
        at_birth.size = at_birth.size.max(if link.inherit_size { size } else { 1.0 });
        let given = match scale {
            Inherit::Never => 1.0,
            _ if link.takes_from_start[1] => above.start_scale,
            _ => own.size * axes.max_element(),
        };
        self.scale = self.scale.max(given);
        self.start_scale = self.start_scale.max(if link.hands_on[1] { above.start_scale } else { given });
        if link.attach {
            self.frame_speed = if position == Inherit::Always { own.speed } else { 0.0 };
            self.frame_changes = rotation == Inherit::Always || scale == Inherit::Always;
            let distorts = setting.local && (setting.moves || setting.scale_ratio > 1.0);
            self.moving_pool = above.moving_pool.or(distorts.then_some([setting.offset, setting.scale_ratio]));
        } else {
            at_birth.speed = at_birth.speed.max(own.speed * setting.ranges.most(link.inherit_velocity));
        }
    }

    /// What multiplies the offsets and speeds that particles are launched with.
    pub fn launch_scale(&self, plan: &Plan) -> f32 {
        if plan.role.scales && plan.role.attached_to.is_none() { self.scale } else { 1.0 }
    }

    /// Takes the bounds of particles from within their frames, if they have them, to the effect.
    pub fn place(&self, plan: &Plan, setting: &Setting<'_>, mut own: Greatest) -> Greatest {
        own.size *= if plan.role.scales { self.scale } else { 1.0 };
        if plan.role.is_framed() {
            let scale = if plan.role.attached_to.is_some() { self.scale } else { 1.0 };
            let swing = if self.frame_changes { 2.0 * own.distance / SHORTEST_MOVE } else { 0.0 };
            own.speed = (own.speed + swing) * scale + self.frame_speed;
            own.distance = own.distance * scale + self.at_birth.distance.max(setting.offset);
        }
        match self.moving_pool {
            Some([offset, ratio]) => Greatest {
                distance: offset + (own.distance + offset) * ratio,
                speed: own.speed * ratio,
                size: own.size * ratio,
            },
            None => own,
        }
    }
}
