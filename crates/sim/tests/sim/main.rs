//! The simulator, against closed forms and statistical expectations.

mod allocation;
mod appearance;
mod caps;
mod children;
mod collision;
mod damaged_files;
mod dependencies;
mod drawing;
mod emission;
mod exactness;
mod imports;
mod manager;
mod motion;
mod order;
mod random_effects;
mod reach;
mod ribbons;
mod runtime;
mod seamless;
mod seeking;
mod shapes;
mod support;
mod triangles;
mod widths;
mod world;
