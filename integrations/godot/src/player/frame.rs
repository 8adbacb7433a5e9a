//! What a player does in each frame.

use godot::builtin::StringName;
use motefx_sim::DrawData;

use super::{Placed, Player};
use crate::place;

impl Player {
    /// Tells the manager what has become of the node since the last frame.
    pub fn follow_node(&mut self, in_editor: bool, particle_signals: &[StringName; 2]) {
        let (Some(placed), settings) = (&mut self.placed, &self.settings) else { return };
        let mut world = placed.world.borrow_mut();
        let Some(play) = world.manager.get_mut(placed.handle) else { return };
        if play.is_finished() {
            if in_editor && self.playing && !settings.paused {
                play.restart();
            }
            return;
        }
        play.set_paused(std::mem::take(&mut placed.sought) || settings.paused || !placed.host.can_process());
        play.set_reports_events(particle_signals.iter().any(|signal| placed.host.has_connections(signal)));
        play.set_speed(settings.speed);
        play.set_priority(settings.priority);
        play.set_layers(if placed.host.is_visible() { settings.layers } else { 0 });
        play.set_max_distance(if settings.max_distance > 0.0 { settings.max_distance } else { f32::INFINITY });

        let place = if placed.place.is_some() { placed.host.drawn_place() } else { placed.host.place() };
        match placed.place.replace(place) {
            Some(last) if last == place => {}
            Some(_) if in_editor && settings.paused => {
                place::jump_to(play, place);
                play.seek(play.time());
            }
            Some(_) => place::move_to(play, place),
            None => place::jump_to(play, place),
        }
        let program = self.file.as_ref().filter(|_| self.one_shot).and_then(|file| file.program());
        if program.is_some_and(|program| program.looping() && play.time() >= program.duration()) {
            play.stop();
        }
    }

    /// Has it jump to its node's next place, with nothing born on the way.
    pub fn teleport(&mut self) {
        if let Some(placed) = &mut self.placed {
            placed.place = None;
        }
    }

    /// Draws a 2D node. A world draws all its 3D nodes together.
    pub fn draw(&mut self, data: &mut DrawData) {
        if let Some(Placed { host, world, handle, list: Some(list), .. }) = &mut self.placed {
            world.borrow().draw_alone(*handle, host, list, data);
        }
    }
}
