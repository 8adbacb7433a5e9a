//! The simulator, against closed forms and statistical expectations.

mod allocation;
mod appearance;
mod children;
mod collision;
mod damaged_files;
mod dependencies;
mod drawing;
mod emission;
mod exactness;
mod motion;
mod random_effects;
mod runtime;
mod shapes;
mod support;
mod triangles;
