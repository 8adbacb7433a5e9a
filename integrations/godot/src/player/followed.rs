//! A player's node, which is looked at only in the frames when it may have changed.

use godot::prelude::*;
use motefx_sim::Playing;

use super::Settings;
use crate::place::{self, Host};
use crate::world::PARTICLE_SIGNALS;

pub(super) struct FollowedNode {
    pub host: Host,
    /// Whether it may differ from what its play was last told.
    pub is_changed: bool,
    /// A frame in which it has sought shows just that time.
    pub sought: bool,
    /// Where its play was last told that it is, unless that is to jump to its next place.
    place: Option<Transform3D>,
    /// Asking these by the method's name is much quicker than asking the node.
    particle_signals: [Variant; 2],
    has_connections: StringName,
}

impl FollowedNode {
    pub fn new(mut host: Host) -> Self {
        host.ask_to_hear_of_moves();
        let particle_signals = PARTICLE_SIGNALS.map(|name| Signal::from_object_signal(&host.node(), name).to_variant());
        Self {
            host,
            is_changed: true,
            sought: false,
            place: None,
            particle_signals,
            has_connections: "has_connections".into(),
        }
    }

    /// Makes its next move a jump.
    pub fn jump(&mut self) {
        (self.place, self.is_changed) = (None, true);
    }

    /// Whether anything listens for its particles' deaths or collisions.
    pub fn is_heard(&self) -> bool {
        self.particle_signals.iter().any(|signal| signal.call(&self.has_connections, &[]).booleanize())
    }

    pub fn pass_on(&mut self, play: &mut Playing, settings: &Settings, in_editor: bool) {
        let sought = std::mem::take(&mut self.sought);
        play.set_paused(sought || settings.paused || !self.host.can_process());
        play.set_speed(settings.speed);
        play.set_priority(settings.priority);
        play.set_layers(if self.host.is_visible() { settings.layers } else { 0 });
        play.set_max_distance(if settings.max_distance > 0.0 { settings.max_distance } else { f32::INFINITY });

        let place = if self.place.is_some() { self.host.drawn_place() } else { self.host.place() };
        match self.place.replace(place) {
            // Between two physics ticks it goes on moving, and Godot says nothing of that.
            Some(last) if last == place => self.is_changed = sought || place != self.host.place(),
            Some(_) if in_editor && settings.paused => {
                place::jump_to(play, place);
                play.seek(play.time());
            }
            Some(_) => place::move_to(play, place),
            None => place::jump_to(play, place),
        }
    }
}
