//! What a player does in each frame.

use motefx_sim::DrawData;

use super::{Placed, Player};

impl Player {
    /// Tells the manager what has become of the node since the last frame.
    pub fn follow_node(&mut self, in_editor: bool) {
        let (Some(Placed { world, handle, node, .. }), settings) = (&mut self.placed, &self.settings) else { return };
        let mut world = world.borrow_mut();
        let Some(play) = world.manager.get_mut(*handle) else { return };
        if play.is_finished() {
            if in_editor && self.playing && !settings.paused {
                play.restart();
            }
            return;
        }
        // Godot tells a node of every change that matters here but a new listener. One that is culled is not worth
        // asking, since it has no events to look for.
        play.set_reports_events(!play.is_shown() || node.is_heard());
        if node.is_changed {
            node.pass_on(play, settings, in_editor);
        }
        let program = self.file.as_ref().filter(|_| self.one_shot).and_then(|file| file.program());
        if program.is_some_and(|program| program.looping() && play.time() >= program.duration()) {
            play.stop();
        }
    }

    /// Has it look at its node and its settings again in this frame.
    pub fn note_change(&mut self) {
        if let Some(placed) = &mut self.placed {
            placed.node.is_changed = true;
        }
    }

    /// Has it jump to its node's next place, with nothing born on the way.
    pub fn teleport(&mut self) {
        if let Some(placed) = &mut self.placed {
            placed.node.jump();
        }
    }

    /// Draws a 2D node. A world draws all its 3D nodes together.
    pub fn draw(&mut self, data: &mut DrawData) {
        if let Some(Placed { node, world, handle, list: Some(list) }) = &mut self.placed {
            world.borrow().draw_alone(*handle, &node.host, list, data);
        }
    }
}
