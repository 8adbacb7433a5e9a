//! The colliders' values for a GPU kernel.

use super::placement::Placement;
use super::{Collider, DistanceField, Form, Obstacles, response};
use crate::modules::prelude::*;

impl Obstacles<'_> {
    /// Writes the values of an emitter's colliders, and the WGSL that sweeps against them.
    pub fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        out.once(concat!(include_str!("surfaces.wgsl"), include_str!("response.wgsl")));
        out.switch(
            "HAS_SPHERES",
            self.colliders.iter().any(|own| matches!(own.form, Form::Sphere { .. } | Form::Games)),
        );
        out.switch("HAS_BOXES", self.colliders.iter().any(|own| matches!(own.form, Form::Box { .. } | Form::Games)));
        out.switch("HAS_CAPSULES", self.colliders.iter().any(Collider::is_games));
        let has_meshes = self.colliders.iter().any(|own| own.field.is_some());
        out.switch("HAS_MESHES", has_meshes);
        if !has_meshes {
            out.once("fn meet_mesh(own: Collider, a: vec3f, b: vec3f) -> SweepHit { return SweepHit(); }");
        }
        out.array("colliders", "Collider", self.each(), |(own, path), out| {
            own.surface.write("surface", scene, out);
            if has_meshes {
                DistanceField::write(own.field.as_ref(), out);
            }
            for (name, Placement { origin, axes, reach, margin }) in
                [("before", path.before), ("start", path.start), ("end", path.end)]
            {
                out.record(name, "Placement", |out| {
                    out.axes("axes", axes).vector("origin", origin).vector("reach", reach).number("margin", margin)
                });
            }
            out.number("skin", path.skin).whole("moves", path.moves).whole("jumped", path.jumped);
            out.whole("releases", path.releases)
                .whole("form", path.kind as u32)
                .whole("hollow", own.hollow)
                .whole("solid", own.solid)
        });
        // As a value, the bound keeps compilers from unrolling the loop over contacts.
        out.record("sweep", "Sweep", |out| {
            out.index("most_contacts", response::MOST_CONTACTS).number("per_second", self.ticks_per_second)
        });
    }
}
