//! The meshes that Godot draws 3D particles with.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Track};

use super::values::vector;
use super::{Converter, Source};
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::plain;

/// The material, which is read apart, and how finely a mesh is divided or stored.
const IRRELEVANT: &[&str] = &[
    "material",
    "resource_*",
    "ring*",
    "radial_*",
    "subdivide_*",
    "section_*",
    "custom_aabb",
    "_*",
    "shadow_mesh",
    "blend_shape_mode",
    "lightmap_*",
];

pub enum Geometry {
    Quad { size: Vec2, normal: Vec3, centre: Vec2 },
    Solid { mesh: Asset, size: Vec3 },
    Trail { width: f32, along: Option<Track> },
    Point,
}

impl Geometry {
    const UNIT_QUAD: Self = Self::Quad { size: Vec2::ONE, normal: Vec3::Z, centre: Vec2::ZERO };

    fn builtin(name: &str, size: Vec3) -> Self {
        Self::Solid { mesh: Asset::builtin(name), size: size.abs() }
    }
}

impl Converter<'_, '_> {
    /// What a node draws, and the mesh resource that may hold its material.
    pub(super) fn geometry(&mut self, source: &Source<'_>) -> Result<(Geometry, Option<Rc<Fields>>)> {
        let key = if source.on_cpu { "mesh" } else { "draw_pass_1" };
        let found = match source.node.get(key) {
            Some(Datum::Link(link)) if !link.written.ends_with("res") => self.project.locate(link).and_then(|path| {
                let file = Asset::File(path.to_string_lossy().into_owned());
                self.job.inputs.insert(path);
                let mesh = self.meshes.load(&file, Kind::Mesh).map_err(|error| error.to_string())?;
                Ok((Geometry::Solid { mesh, size: Vec3::ONE }, None))
            }),
            _ => match self.project.resource(source.node, key) {
                Some(Ok(mesh)) => {
                    let geometry = self.primitive(source, &mesh)?;
                    mesh.pass_over(IRRELEVANT);
                    self.job.report.unread(&mesh.unread());
                    Ok((geometry, Some(mesh)))
                }
                Some(Err(cause)) => Err(cause),
                None => Err("it is not set".into()),
            },
        };
        Ok(found.unwrap_or_else(|cause| {
            self.job.report.stand_in(format!("{key}: {cause}; a quad takes its place"));
            (Geometry::UNIT_QUAD, None)
        }))
    }

    fn primitive(&mut self, source: &Source<'_>, mesh: &Fields) -> Result<Geometry> {
        let round = |radius: f32, height: f32| Vec3::new(2.0 * radius, height, 2.0 * radius);
        let mut like = |name: &str, size: Vec3| {
            self.job.report.approximated(format!("the {} becomes a {name} of its size", mesh.class));
            Geometry::builtin(name, size)
        };
        Ok(match &*mesh.class {
            class @ ("QuadMesh" | "PlaneMesh") => {
                let (side, facing) = if class == "QuadMesh" { (1.0, 2) } else { (2.0, 1) };
                let size = vector(mesh, "size", Vec3::splat(side))?.truncate().abs();
                let normal = Vec3::AXES[mesh.whole("orientation", facing)?.clamp(0, 2) as usize];
                Geometry::Quad { size, normal, centre: vector(mesh, "center_offset", Vec3::ZERO)?.truncate() }
            }
            "PointMesh" => Geometry::Point,
            "BoxMesh" => Geometry::builtin("cube", vector(mesh, "size", Vec3::ONE)?),
            "SphereMesh" => {
                let name = if mesh.flag("is_hemisphere", false)? { "hemisphere" } else { "sphere" };
                Geometry::builtin(name, round(mesh.number("radius", 0.5)?, mesh.number("height", 1.0)?))
            }
            "CylinderMesh" => {
                let (top, bottom) = (mesh.number("top_radius", 0.5)?, mesh.number("bottom_radius", 0.5)?);
                let size = round(top.max(bottom), mesh.number("height", 2.0)?);
                let name = if top < bottom / 2.0 { "cone" } else { "cylinder" };
                if top == bottom || top == 0.0 { Geometry::builtin(name, size) } else { like(name, size) }
            }
            "CapsuleMesh" => like("sphere", round(mesh.number("radius", 0.5)?, mesh.number("height", 2.0)?)),
            "PrismMesh" => like("cone", vector(mesh, "size", Vec3::ONE)?),
            "TorusMesh" => like("torus", Vec3::splat(2.0 * mesh.number("outer_radius", 1.0)?)),
            class @ ("RibbonTrailMesh" | "TubeTrailMesh") => {
                let is_tube = class == "TubeTrailMesh";
                let width = if is_tube { 2.0 * mesh.number("radius", 0.5)? } else { mesh.number("size", 1.0)? };
                let length = mesh.number("sections", 5.0)? * mesh.number("section_length", 0.2)?;
                match (source.node.flag("trail_enabled", false)?, is_tube) {
                    (true, _) => {
                        self.job.report.approximated("the trail's mesh becomes a strip that faces the camera");
                        Geometry::Trail { width, along: self.curve(mesh, "curve")? }
                    }
                    (false, true) => like("cylinder", round(width / 2.0, length)),
                    (false, false) => {
                        self.job.report.approximated("a ribbon with no trail becomes a quad of its size");
                        Geometry::Quad { size: Vec2::new(width, length).abs(), normal: Vec3::Z, centre: Vec2::ZERO }
                    }
                }
            }
            class => {
                let size = match mesh.get("_surfaces") {
                    Some(Datum::List(surfaces)) => surfaces.first().and_then(Datum::as_record),
                    _ => None,
                };
                let size = size.and_then(|surface| surface.numbers("aabb").ok()??.get(3..6)).map(Vec3::from_slice);
                self.job.report.stand_in(format!("a {} cannot be read; a sphere takes its place", plain(class)));
                Geometry::builtin("sphere", size.unwrap_or(Vec3::ONE))
            }
        })
    }
}
