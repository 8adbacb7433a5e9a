//! Unused settings of shapes, and of how particles leave them.

use super::UnusedSettings;
use crate::model::{Aim, Emitter, Fill, Shape, Sweep, SweepMode};

const OUTSIDE_ALONE: &str = "only the outside of the shape emits";

pub(super) fn mark(unused: &mut UnusedSettings, emitter: &Emitter) {
    let launch = &emitter.launch;
    unused.mark(launch.aim != Aim::Given, "launch.direction", "the aim is taken from the shape");
    if let Some(own) = &launch.sweep {
        sweep(unused, own);
    }
    match &emitter.shape {
        Shape::Cone(cone) => {
            let unseen = launch.aim == Aim::Given && cone.length.as_constant() == Some([0.0; 4]);
            unused.mark(unseen, "shape.angle", "the direction is given; use spread to scatter it");
            unused.mark(cone.fill == Fill::Surface, "shape.thickness", OUTSIDE_ALONE);
            unused.mark(launch.flat, "shape.arc", "a flat cone is a fan");
        }
        Shape::Circle(circle) => unused.mark(circle.fill == Fill::Surface, "shape.inner_radius", OUTSIDE_ALONE),
        Shape::Cylinder(cylinder) => {
            unused.mark(cylinder.fill == Fill::Surface, "shape.inner_radius", OUTSIDE_ALONE);
            unused.mark(launch.flat, "shape.height", "a flat cylinder is a circle");
        }
        Shape::Sphere(ball) | Shape::Hemisphere(ball) => {
            unused.mark(ball.fill == Fill::Surface, "shape.thickness", OUTSIDE_ALONE);
            unused.mark(launch.flat, "shape.min_angle shape.max_angle", "a flat ball is a circle");
            let is_half = launch.flat && matches!(emitter.shape, Shape::Hemisphere(_));
            unused.mark(is_half, "shape.arc", "a flat hemisphere is half a circle");
        }
        Shape::Torus(torus) => unused.mark(torus.fill == Fill::Surface, "shape.thickness", OUTSIDE_ALONE),
        Shape::Mesh(mesh) => unused.mark(!mesh.use_color, "shape.texture", "the mesh's colour is not used"),
        Shape::Point(_) | Shape::Line(_) | Shape::Rectangle(_) | Shape::Box(_) | Shape::Image(_) => {}
    }
}

fn sweep(unused: &mut UnusedSettings, sweep: &Sweep) {
    unused.mark(true, "launch.spacing launch.steps", "the sweep picks the places");
    let is_timed = matches!(sweep.mode, SweepMode::Loop | SweepMode::PingPong);
    unused.mark(!is_timed, "launch.sweep.speed launch.sweep.phase", "the sweep does not go by time");
    unused.mark(sweep.mode == SweepMode::Random, "launch.sweep.reverse", "the places are taken at random");
}
