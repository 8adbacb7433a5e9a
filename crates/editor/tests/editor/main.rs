//! The editor, driven as a user drives it.

mod bakes;
mod clipboard;
mod cost;
mod dialogs;
mod direct;
#[cfg(target_os = "linux")]
mod disks;
mod edits;
mod emitters;
mod faults;
mod files;
mod graph;
mod history;
mod imports;
mod inspector;
mod keyboard;
mod languages;
mod live_link;
mod outside;
mod parts;
mod pictures;
mod project;
mod random;
mod session;
mod tree;
mod unused;
mod variants;
