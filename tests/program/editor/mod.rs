//! The editor, driven as a user drives it.

mod dialogs;
mod direct;
mod edits;
mod emitters;
mod faults;
mod files;
mod history;
mod inspector;
mod random;
mod session;
