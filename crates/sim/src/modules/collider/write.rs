//! The colliders' values for a GPU kernel.

use super::placement::Placement;
use super::{Collider, Form, Obstacles, response};
use crate::modules::prelude::*;

impl Obstacles<'_> {
    /// Writes the values of an emitter's colliders, and the WGSL that sweeps against them.
    pub fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let form = |collider: &Collider| match collider.form {
            Form::Plane => 0,
            Form::Sphere { .. } => 1,
            Form::Box { .. } => 2,
        };
        out.once(concat!(include_str!("surfaces.wgsl"), include_str!("response.wgsl")));
        out.switch("HAS_SPHERES", self.colliders.iter().any(|own| matches!(own.form, Form::Sphere { .. })));
        out.switch("HAS_BOXES", self.colliders.iter().any(|own| matches!(own.form, Form::Box { .. })));
        out.array("colliders", "Collider", self.colliders.iter().zip(self.paths), |(own, path), out| {
            own.surface.write("surface", scene, out);
            for (name, Placement { origin, axes, reach }) in
                [("before", path.before), ("start", path.start), ("end", path.end)]
            {
                out.record(name, "Placement", |out| {
                    out.axes("axes", axes).vector("origin", origin).vector("reach", reach)
                });
            }
            out.number("skin", path.skin).whole("moves", path.moves).whole("jumped", path.jumped);
            out.whole("form", form(own)).whole("hollow", own.hollow).whole("solid", own.solid)
        });
        // As a value, the bound keeps compilers from unrolling the loop over contacts.
        out.record("sweep", "Sweep", |out| {
            out.index("most_contacts", response::MOST_CONTACTS).number("per_second", self.ticks_per_second)
        });
    }
}
