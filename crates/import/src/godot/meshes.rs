//! The meshes that Godot draws 3D particles with.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use motefx_assets::MeshData;
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Track};

use super::look::Pass;
use super::values::vector;
use super::{Converter, Source, array_mesh, primitives};
use crate::error::{Found, Result};
use crate::fields::{Datum, Fields};
use crate::report::plain;

/// The most meshes and surfaces that one node is drawn with.
const MOST_PASSES: usize = 8;

/// How finely a mesh is divided or stored, and what only lightmaps and shadows use.
const IRRELEVANT: &[&str] = &[
    "material",
    "resource_*",
    "metadata/*",
    "ring*",
    "radial_*",
    "subdivide_*",
    "section_*",
    "cap_*",
    "shape",
    "custom_aabb",
    "_*",
    "surfaces/*",
    "shadow_mesh",
    "blend_shape_mode",
    "lightmap_*",
    "add_uv2",
    "uv2_padding",
];

pub enum Geometry {
    /// It faces +Z.
    Quad {
        size: Vec2,
        centre: Vec2,
    },
    Solid {
        mesh: Asset,
        size: Vec3,
    },
    Trail {
        width: f32,
        along: Option<Track>,
    },
    Point,
}

/// A shape, with its material if it has one.
type Drawn = (Geometry, Option<Found<Rc<Fields>>>);

impl Converter<'_, '_> {
    /// What a 3D node draws. There is always at least one.
    pub(super) fn passes(&mut self, source: &Source<'_>) -> Result<Vec<Pass>> {
        let count = if source.on_cpu { 0 } else { source.node.whole("draw_passes", 1)?.clamp(1, 4) };
        let keys = (1..=count).map(|pass| format!("draw_pass_{pass}")).chain(source.on_cpu.then(|| "mesh".into()));
        let mut keys: Vec<_> = keys.collect();
        if keys.iter().any(|key| source.node.has(key)) {
            keys.retain(|key| source.node.has(key));
        } else {
            keys.truncate(1);
        }
        let overriding = self.project.resource(source.node, "material_override");
        let mut drawn = Vec::new();
        for key in keys {
            drawn.extend(self.mesh(source, &key, overriding.as_ref())?.unwrap_or_else(|cause| {
                self.job.report.stand_in(format!("{key}: {cause}; a quad takes its place"));
                vec![(Geometry::Quad { size: Vec2::ONE, centre: Vec2::ZERO }, Some(Err("the mesh has none".into())))]
            }));
        }
        if drawn.len() > MOST_PASSES {
            self.job.report.left_out(format!("the surfaces of its meshes after the first {MOST_PASSES}"));
        }
        let mut pass = |(geometry, material): Drawn| {
            Ok(Pass { surface: self.surface(source, &geometry, overriding.clone().or(material))?, geometry })
        };
        drawn.into_iter().take(MOST_PASSES).map(&mut pass).collect()
    }

    fn mesh(
        &mut self,
        source: &Source<'_>,
        key: &str,
        overriding: Option<&Found<Rc<Fields>>>,
    ) -> Result<Found<Vec<Drawn>>> {
        if let Some(Datum::Link(link)) = source.node.get(key)
            && !link.written.ends_with("res")
        {
            return Ok(self.project.locate(link).and_then(|path| {
                let file = Asset::File(path.to_string_lossy().into_owned());
                self.job.inputs.insert(path);
                let mesh = self.meshes.load(&file, Kind::Mesh).map_err(|error| error.to_string())?;
                Ok(vec![(
                    Geometry::Solid { mesh, size: Vec3::ONE },
                    Some(Err("those in a model's file are not read".into())),
                )])
            }));
        }
        let mesh = match self.project.resource(source.node, key).unwrap_or(Err("it is not set".into())) {
            Ok(mesh) => mesh,
            Err(cause) => return Ok(Err(cause)),
        };
        let drawn = if &*mesh.class == "ArrayMesh" {
            self.surfaces(&mesh)?
        } else {
            let material = self.project.resource(&mesh, "material");
            let is_mapped = |fields: &Rc<Fields>| fields.has("albedo_texture") || fields.has("shader");
            let is_mapped = overriding.or(material.as_ref()).is_some_and(|found| found.as_ref().is_ok_and(is_mapped));
            self.primitive(source, &mesh, is_mapped)?.map(|geometry| vec![(geometry, material)])
        };
        mesh.pass_over(IRRELEVANT);
        self.job.report.unread(&mesh.unread());
        Ok(drawn)
    }

    fn surfaces(&mut self, mesh: &Fields) -> Result<Found<Vec<Drawn>>> {
        let mut surfaces = mesh.records("_surfaces")?;
        surfaces
            .extend(mesh.all().filter(|(key, _)| key.starts_with("surfaces/")).filter_map(|(_, it)| it.as_record()));
        let mut drawn = Vec::new();
        for surface in surfaces.into_iter().take(MOST_PASSES + 1) {
            self.project.budget.spend(8 * surface.weight())?;
            match array_mesh::read(surface)?.and_then(solid) {
                Ok(geometry) => drawn.push((geometry, self.project.resource(surface, "material"))),
                Err(cause) => return Ok(Err(cause)),
            }
        }
        Ok(if drawn.is_empty() { Err("it has no surfaces".into()) } else { Ok(drawn) })
    }

    /// A mesh that `is_mapped` with a texture needs Godot's own layout of that.
    fn primitive(&mut self, source: &Source<'_>, mesh: &Fields, is_mapped: bool) -> Result<Found<Geometry>> {
        let is_flipped = mesh.flag("flip_faces", false)?;
        let builtin = |name, size: Vec3| Ok(Ok(Geometry::Solid { mesh: Asset::builtin(name), size: size.abs() }));
        let is_plain = !is_mapped && !is_flipped;
        let mut data = match &*mesh.class {
            class @ ("QuadMesh" | "PlaneMesh") => {
                let (side, facing) = if class == "QuadMesh" { (1.0, 2) } else { (2.0, 1) };
                let size = vector(mesh, "size", Vec3::splat(side))?.truncate().abs();
                let centre = vector(mesh, "center_offset", Vec3::ZERO)?;
                match mesh.whole("orientation", facing)? {
                    2 if centre.z == 0.0 && !is_flipped => {
                        return Ok(Ok(Geometry::Quad { size, centre: centre.truncate() }));
                    }
                    facing => primitives::plane(size, facing, centre),
                }
            }
            "PointMesh" => return Ok(Ok(Geometry::Point)),
            "BoxMesh" if is_plain => return builtin("cube", vector(mesh, "size", Vec3::ONE)?),
            "BoxMesh" => primitives::cuboid(vector(mesh, "size", Vec3::ONE)?),
            "SphereMesh" if is_plain && !mesh.has("is_hemisphere") && mesh.whole("radial_segments", 64)? >= 16 => {
                let width = 2.0 * mesh.number("radius", 0.5)?;
                return builtin("sphere", Vec3::new(width, mesh.number("height", 1.0)?, width));
            }
            "SphereMesh" => primitives::sphere(mesh)?,
            "CylinderMesh" => primitives::cylinder(mesh)?,
            "CapsuleMesh" => primitives::capsule(mesh)?,
            "PrismMesh" => primitives::prism(vector(mesh, "size", Vec3::ONE)?, mesh.number("left_to_right", 0.5)?),
            "TorusMesh" => primitives::torus(mesh)?,
            class @ ("RibbonTrailMesh" | "TubeTrailMesh") => {
                return self.trail_mesh(source, mesh, class == "TubeTrailMesh").map(Ok);
            }
            class => return Ok(Err(format!("a {} cannot be made outside Godot", plain(class)))),
        };
        if is_flipped {
            data.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            data.normals.iter_mut().for_each(|normal| *normal = -*normal);
        }
        Ok(solid(data))
    }

    fn trail_mesh(&mut self, source: &Source<'_>, mesh: &Fields, is_tube: bool) -> Result<Geometry> {
        let width = if is_tube { 2.0 * mesh.number("radius", 0.5)? } else { mesh.number("size", 1.0)? }.abs();
        let length = (mesh.number("sections", 5.0)? * mesh.number("section_length", 0.2)?).abs();
        let along = self.curve(mesh, "curve")?;
        if source.node.flag("trail_enabled", false)? {
            self.job.report.nearly("the trail's mesh becomes a strip that faces the camera");
            return Ok(Geometry::Trail { width, along });
        }
        self.job.report.approximated("a trail's mesh with no trail becomes a plain shape of its size");
        Ok(match is_tube {
            true => Geometry::Solid { mesh: Asset::builtin("cylinder"), size: Vec3::new(width, length, width) },
            false => Geometry::Quad { size: Vec2::new(width, length), centre: Vec2::ZERO },
        })
    }
}

/// The mesh is made one unit long, so that a particle's size is its real one.
fn solid(data: MeshData) -> Found<Geometry> {
    let (low, high) = data.bounds();
    let longest = (high - low).max_element().max(1e-6);
    let mesh = data.transformed(Affine3A::from_scale(Vec3::splat(1.0 / longest))).finish()?;
    Ok(Geometry::Solid { mesh: Asset::Mesh(Arc::new(mesh)), size: Vec3::splat(longest) })
}
