//! The effect file: what it declares, how it is read and written, and what is refused.

mod bad_input;
mod cost;
mod declarations;
mod editing;
mod fuzz;
mod graphs;
mod links;
mod ordinary_files;
mod round_trip;
mod support;
mod tracks;
mod tree;
