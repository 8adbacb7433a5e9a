//! What the GPU's kernels need of an emitter's paths.

use super::super::prelude::*;
use super::PathPlan;
use crate::pose::Pose;

impl PathPlan {
    /// Writes the WGSL function `start_paths`.
    pub fn write_start(all: &[Self], scene: &Scene<'_>, out: &mut Writer<'_>) {
        let none = "fn start_paths(at: u32, newborn: Newborn, axes: mat3x3f) -> vec3f { return vec3f(0.0); }";
        Self::write_all(all, scene, out.once(if all.is_empty() { none } else { include_str!("start.wgsl") }));
    }

    /// Writes the WGSL function `follow_paths`.
    pub fn write_step(all: &[Self], scene: &Scene<'_>, out: &mut Writer<'_>) {
        let none = "fn follow_paths(at: u32, keep: bool) {}";
        Self::write_all(all, scene, out.once(if all.is_empty() { none } else { include_str!("follow.wgsl") }));
    }

    fn write_all(all: &[Self], scene: &Scene<'_>, out: &mut Writer<'_>) {
        if all.is_empty() {
            return;
        }
        out.once(include_str!("path.wgsl")).array("paths", "Path", 0..all.len(), |index, out| {
            out.index("first_point", all[..index].iter().map(Self::point_count).sum());
            all[index].write(scene, out);
            out
        });
        let point = |mut index: usize| {
            all.iter().find_map(|path| {
                let found = path.points.get(index).copied();
                index = index.wrapping_sub(path.points.len());
                found
            })
        };
        out.array("path_points", "PathPoint", 0..all.iter().map(Self::point_count).sum(), |index, out| {
            point(index).write("position", scene, out);
            out
        });
    }

    fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let pose = self.frame.map_or(&Pose::IDENTITY, |frame| scene.spaces.pool_from(frame));
        let circling = self.circling.as_ref();
        out.member("pose", "Pose", |out| out.pose(pose));
        self.curve.write("curve", scene, out);
        // A curve that is absent is not read, so any other can fill its place.
        self.by_length.as_ref().unwrap_or(&self.curve).write("by_length", scene, out);
        circling.map_or(&self.curve, |own| &own.curve).write("radius_curve", scene, out);
        self.start.write("start", scene, out);
        self.travel.write("travel", scene, out);
        circling.map(|own| own.radius).write("radius", scene, out);
        circling.map(|own| own.angle).write("angle", scene, out);
        circling.map(|own| own.spin).write("spin", scene, out);
        self.spread.write("spread", scene, out);
        out.whole("spread_purpose", self.spread_purpose).number("per_second", self.duration.per_second);
        out.number("scale", scene.scale()).index("points", self.points.len()).index("column", self.column);
        out.whole("has_frame", self.frame.is_some()).whole("bends", self.smooth).whole("closed", self.closed);
        out.whole("is_measured", self.by_length.is_some()).whole("circles", circling.is_some());
    }
}
