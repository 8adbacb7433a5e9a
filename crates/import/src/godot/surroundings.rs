//! The colliders and attractors that a particle node deals with.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use motefx_assets::MeshData;
use motefx_effect::model::{
    Collider, Frame, ModuleKind, Response, Solid, SolidBox, SolidMesh, SolidSphere, Transform, VectorField, Volume,
};
use motefx_effect::{Asset, Grid, Lattice, Samples, Value};

use super::layout::{Place, transform_through};
use super::project::{Node, Scene};
use super::values::{range, vector};
use super::{Converter, Source};
use crate::draft::Draft;
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::Report;

/// The most colliders and attractors that are looked at, and that one emitter takes, nearest first.
const MOST_IN_SCENE: usize = 1024;
const MOST_FOR_EMITTER: usize = 16;
/// An occluder with more corners than this collides as the box round it.
const MOST_CORNERS: usize = 256;
/// The samples along each side of an attractor.
const SAMPLES: u32 = 13;

pub fn neighbours(scene: &Scene, report: &mut Report) -> Vec<usize> {
    let mut found: Vec<_> = (0..scene.nodes.len()).filter(|&index| scene.nodes[index].acts_on_particles()).collect();
    if found.len() > MOST_IN_SCENE {
        report.left_out(format!("the colliders and attractors after the first {MOST_IN_SCENE}"));
        found.truncate(MOST_IN_SCENE);
    }
    found
}

/// The full extent of a 3D collider or attractor. Early versions of Godot 4 saved half of it.
fn extent(fields: &Fields) -> Result<Vec3> {
    if fields.class.contains("Sphere") {
        return Ok(Vec3::splat(2.0 * fields.number("radius", 1.0)?.abs()));
    }
    Ok(vector(fields, "size", 2.0 * vector(fields, "extents", Vec3::ONE)?)?.abs())
}

fn mask(fields: &Fields, key: &str, default: u64) -> Result<u64> {
    Ok(match fields.get(key) {
        Some(Datum::Text(digits)) => digits.parse().unwrap_or(default),
        Some(_) => fields.number(key, 0.0)? as u64,
        None => default,
    })
}

/// In 3D a neighbour acts only if it shares a layer with the node and overlaps its `visibility_aabb`.
fn reaches(fields: &Fields, place: Affine3A, source: &Source<'_>) -> Result<bool> {
    let is_2d = fields.class.ends_with("2D");
    if is_2d || source.two_d || !fields.flag("visible", true)? {
        return Ok(is_2d && source.two_d && fields.flag("sdf_collision", true)? && fields.flag("visible", true)?);
    }
    let (corner, size) = match source.node.numbers("visibility_aabb")? {
        Some(&[x, y, z, width, height, depth]) => (Vec3::new(x, y, z), Vec3::new(width, height, depth)),
        _ => (Vec3::splat(-4.0), Vec3::splat(8.0)),
    };
    let half = |transform: Affine3A, size: Vec3| transform.matrix3.abs() * size.abs() / 2.0;
    let apart = source.place.transform_point3(corner + size / 2.0) - Vec3::from(place.translation);
    let overlaps = apart.abs().cmplt(half(source.place, size) + half(place, extent(fields)?)).all();
    Ok(overlaps && mask(fields, "cull_mask", u64::MAX)? & mask(source.node, "layers", 1)? != 0)
}

impl Converter<'_, '_> {
    pub(super) fn surroundings(&mut self, source: &Source<'_>, all: &[usize], draft: &mut Draft) -> Result<()> {
        let (layout, collides) = (source.layout, source.process.whole("collision_mode", 0)? != 0);
        let attracted = source.process.flag("attractor_interaction_enabled", true)?;
        let mut near = Vec::new();
        for &index in all.iter().filter(|_| !source.on_cpu) {
            let fields = &layout.scene.nodes[index].fields;
            let attracts = fields.class.contains("Attractor");
            if !(if attracts { attracted } else { collides }) {
                continue;
            }
            self.project.budget.spend(layout.lineage(index).count() / 8)?;
            let place = layout.in_scene(index, source.signs, source.two_d, None);
            if reaches(fields, place, source)? {
                near.push((index, place.translation.distance(source.place.translation), attracts));
            }
        }
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        if near.len() > MOST_FOR_EMITTER {
            self.job.report.left_out(format!("all but the nearest {MOST_FOR_EMITTER} colliders and attractors"));
        }
        if collides && near.iter().all(|&(.., attracts)| attracts) {
            self.job.report.not_needed("collision, since this scene has no collider near it");
        }
        for (index, _, attracts) in near.into_iter().take(MOST_FOR_EMITTER) {
            match if attracts { self.attractor(source, index)? } else { self.collider(source, index)? } {
                Some(module) => draft.add(module),
                None => self
                    .job
                    .report
                    .left_out(format!("\"{}\", whose shape is baked or missing", layout.scene.nodes[index].name)),
            }
        }
        Ok(())
    }

    /// Where a point of a neighbour is, with keys if it moves, and the neighbour's scale.
    fn follow(&mut self, source: &Source<'_>, index: usize, point: Vec3) -> Result<(Transform, Vec3)> {
        let layout = source.layout;
        let place = |seconds| {
            Place::of(layout.in_scene(index, source.signs, source.two_d, seconds) * Affine3A::from_translation(point))
        };
        let tracks: Vec<_> = layout.lineage(index).flat_map(|at| layout.moving(at)).collect();
        let moments = source.moments(&tracks, &[]).unwrap_or_default();
        self.project.budget.spend(moments.len() * layout.lineage(index).count() / 8)?;
        let mut places: Vec<_> = moments.into_iter().map(|t| (t * source.time_scale, place(Some(t)))).collect();
        if places.is_empty() {
            places.push((0.0, place(None)));
        }
        Ok((transform_through(&places), place(None).scale))
    }

    /// Godot's pull fades to nothing at the attractor's edge, which only a field of vectors does here.
    fn attractor(&mut self, source: &Source<'_>, index: usize) -> Result<Option<ModuleKind>> {
        let fields = &source.layout.scene.nodes[index].fields;
        if fields.class.contains("VectorField") {
            return Ok(None);
        }
        let (Transform { position, rotation, .. }, scale) = self.follow(source, index, Vec3::ZERO)?;
        let size = (extent(fields)? * scale.abs()).max(Vec3::splat(1e-3));
        let (attenuation, directionality) = (fields.number("attenuation", 1.0)?, fields.number("directionality", 0.0)?);
        let push = |sample: u32| {
            let cell = Vec3::from([1, SAMPLES, SAMPLES * SAMPLES].map(|stride| (sample / stride % SAMPLES) as f32));
            let share = cell / (SAMPLES - 1) as f32 * 2.0 - 1.0;
            let distance = if fields.class.contains("Sphere") { share.length() } else { share.abs().max_element() };
            let strength = if distance > 1.0 { 0.0 } else { (1.0 - distance).powf(attenuation.max(0.0)) };
            let away = (share * size).normalize_or_zero().lerp(Vec3::Z, directionality).normalize_or_zero();
            (-away * strength * f32::from(i16::MAX)).to_array().map(|part| part as i16)
        };
        let unit = size / size.max_element();
        let lattice =
            Lattice { size: [SAMPLES; 3], origin: (-unit / 2.0).into(), cell: (unit / (SAMPLES - 1) as f32).into() };
        self.project.budget.spend(64)?;
        let Ok(grid) = Grid::new(lattice, Samples::Vectors, (0..SAMPLES.pow(3)).flat_map(push).collect()) else {
            return Ok(None);
        };
        // A field's strength has no unit, so the conversion of units leaves it alone.
        let factor = source.unscaled() * source.time_scale.powi(2);
        let tracks: Vec<_> = source.layout.animations.of(index, "strength").collect();
        let keyed = source.keyed_by(&tracks, &[], |t| tracks[0].at(t) * factor);
        let strength = keyed.unwrap_or(Value::constant(fields.number("strength", 1.0)? * factor));
        let (field, size) = (Asset::Grid(Arc::new(grid)), Value::constant(size.max_element()));
        Ok(Some(ModuleKind::VectorField(make!(VectorField {
            field,
            frame: Frame::Effect,
            position,
            rotation,
            size,
            strength
        }))))
    }

    fn collider(&mut self, source: &Source<'_>, index: usize) -> Result<Option<ModuleKind>> {
        let (node, process) = (&source.layout.scene.nodes[index], &*source.process);
        let scale = Place::of(source.layout.in_scene(index, source.signs, source.two_d, None)).scale;
        let size = extent(&node.fields)? * scale.abs();
        let (centre, shape) = match &*node.fields.class {
            "GPUParticlesCollisionBox3D" => {
                (Vec3::ZERO, Solid::Box(make!(SolidBox { size: Value::constant(size.to_array()) })))
            }
            "GPUParticlesCollisionSphere3D" => {
                (Vec3::ZERO, Solid::Sphere(make!(SolidSphere { radius: Value::constant(size.max_element() / 2.0) })))
            }
            "LightOccluder2D" => match self.occluder(source, node, scale)? {
                Some(found) => found,
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        let (Transform { position, rotation, .. }, _) = self.follow(source, index, centre)?;
        let (friction, bounce) = (process.number("collision_friction", 0.0)?, process.number("collision_bounce", 0.0)?);
        let dies = process.whole("collision_mode", 0)? == 2;
        if friction > 0.0 && !dies {
            self.job.report.approximated("friction grows with how hard a particle hits");
        }
        let mut margin = source.node.number("collision_base_size", if source.two_d { 1.0 } else { 0.01 })?;
        if process.flag("collision_use_scale", false)? {
            margin *= range(process, "scale", 1.0)?.middle();
        }
        Ok(Some(ModuleKind::Collider(make!(Collider {
            volume: make!(Volume { shape, position, rotation }),
            response: if dies { Response::Die } else { Response::Bounce },
            bounce: Value::constant(bounce),
            // It takes the same share of the speed along the surface in a hit at 45 degrees.
            friction: Value::constant(friction / (1.0 + bounce.max(0.0))),
            margin: Value::constant(margin * source.unscaled()),
        }))))
    }

    /// The middle of an occluder's polygon, and the solid about that.
    fn occluder(&mut self, source: &Source<'_>, node: &Node, scale: Vec3) -> Result<Option<(Vec3, Solid)>> {
        let Some(occluder) = self.resource(&node.fields, "occluder") else { return Ok(None) };
        let corners = occluder.numbers("polygon")?.unwrap_or_default().as_chunks().0.iter();
        let corners: Vec<_> = corners.map(|&corner| Vec2::from(corner) * source.signs.truncate()).collect();
        let Some((low, high)) = corners.iter().map(|&at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok(None);
        };
        let (centre, size) = (low.midpoint(high), (high - low) * scale.truncate().abs());
        let on_box = |corner: &Vec2| (corner.cmpeq(low) | corner.cmpeq(high)).all();
        let longest = size.max_element();
        let is_box = corners.len() == 4 && corners.iter().all(on_box);
        if !is_box && corners.len() <= MOST_CORNERS && longest > 0.0 {
            self.project.budget.spend(4000)?;
            let (count, mut walls) = (corners.len() as u32, MeshData::default());
            for (at, corner) in (0..).zip(&corners) {
                let flat = (corner - centre) * scale.truncate() / longest;
                walls.positions.extend([flat.extend(-0.1), flat.extend(0.1)]);
                let (here, next) = (2 * at, 2 * ((at + 1) % count));
                if next > 0 || occluder.flag("closed", true)? {
                    walls.triangles.extend([[here, next, next + 1], [here, next + 1, here + 1]]);
                }
            }
            if let Ok(mesh) = walls.finish() {
                let (mesh, size) = (Asset::Mesh(Arc::new(mesh)), Value::constant(longest));
                return Ok(Some((centre.extend(0.0), Solid::Mesh(make!(SolidMesh { mesh, size, resolution: 32 })))));
            }
        }
        if !is_box {
            self.job.report.approximated(format!("\"{}\" collides as the box round it", node.name));
        }
        Ok(Some((
            centre.extend(0.0),
            Solid::Box(make!(SolidBox { size: Value::constant(size.extend(longest).to_array()) })),
        )))
    }
}
