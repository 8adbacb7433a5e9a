//! Each format's rules, worked by hand and compared with what the imported effect does when it plays.

mod bad_input;
mod designer;
mod effekseer;
mod first_birth;
mod fuzz;
mod gdx;
mod godot;
mod pixi;
mod support;
mod unity;
