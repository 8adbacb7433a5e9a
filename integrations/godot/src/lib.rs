//! The Godot 4 add-on, as a GDExtension. The project's `docs/runtime-godot.md` is its manual.
//!
//! Godot may load resources on any thread, and these bindings run only on the main one. So the effect's resource and
//! its loader are scripts in `addon/` that hold no more than a path, and the file is read here.

mod colliders;
mod draw;
mod editor;
mod library;
mod lights;
mod nodes;
mod place;
mod player;
mod scene;
mod server;
mod world;

use godot::prelude::*;

struct Extension;

// SAFETY: the entry point is a foreign interface, and Godot calls it as the bindings expect.
#[gdextension(entry_symbol = motefx_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_deinit(stage: InitStage) {
        // What is left refers to Godot's objects, so it cannot wait for the thread to end.
        if stage == InitStage::Scene {
            server::shut_down();
            scene::shut_down();
            library::shut_down();
        }
    }
}

/// Puts an error in Godot's log.
fn report(subject: impl std::fmt::Display, cause: impl std::fmt::Display) {
    godot_error!("MoteFX: {subject}: {cause}");
}
