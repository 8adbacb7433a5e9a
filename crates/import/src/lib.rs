//! Converts Particle Designer, Godot, libGDX and Pixi effects to MoteFX.
