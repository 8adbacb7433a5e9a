//! The other nodes that a particle node deals with: colliders, attractors and sub-emitters.

use glam::{Affine3A, Vec3};
use motefx_effect::model::{
    Attractor, Collider, EmitterRef, Frame, Gravity, ModuleKind, Response, Shape, Solid, SolidBox, SolidSphere,
    SubEmitter, Trigger, Volume,
};
use motefx_effect::{Value, limits};

use super::project::{Node, Scene};
use super::values::vector;
use super::{Converter, Place, Source, angles};
use crate::draft::{Draft, Schedule};
use crate::error::Result;
use crate::fields::Fields;
use crate::report::Report;

/// The most colliders and attractors that are looked at, and that one emitter takes, nearest first.
const MOST_IN_SCENE: usize = 1024;
const MOST_FOR_EMITTER: usize = 16;

pub struct Neighbour<'a> {
    node: &'a Node,
    transform: Affine3A,
}

pub fn neighbours<'a>(scene: &'a Scene, transforms: &[Affine3A], report: &mut Report) -> Vec<Neighbour<'a>> {
    let acts = |class: &str| {
        class.starts_with("GPUParticlesCollision")
            || class.starts_with("GPUParticlesAttractor")
            || class == "LightOccluder2D"
    };
    let nodes = scene.nodes.iter().zip(transforms).filter(|(node, _)| acts(&node.fields.class));
    let mut found: Vec<_> = nodes.map(|(node, &transform)| Neighbour { node, transform }).collect();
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

/// In 3D a neighbour acts only if it shares a layer with the node and overlaps its `visibility_aabb`.
fn reaches(neighbour: &Neighbour<'_>, source: &Source<'_>) -> Result<bool> {
    let fields = &neighbour.node.fields;
    let is_2d = fields.class.ends_with("2D");
    if is_2d || source.two_d {
        return Ok(is_2d && source.two_d && fields.flag("sdf_collision", true)?);
    }
    // Masks with high bits set do not fit a float exactly, and are taken to hold every layer.
    let mask = Some(fields.number("cull_mask", f32::MAX)? as u32).filter(|&mask| mask < 1 << 24).unwrap_or(u32::MAX);
    let (corner, size) = match source.node.numbers("visibility_aabb")? {
        Some(&[x, y, z, width, height, depth]) => (Vec3::new(x, y, z), Vec3::new(width, height, depth)),
        _ => (Vec3::splat(-4.0), Vec3::splat(8.0)),
    };
    let place = source.place;
    let own = Affine3A::from_scale_rotation_translation(place.scale, place.rotation, place.position);
    let half = |transform: Affine3A, size: Vec3| transform.matrix3.abs() * size.abs() / 2.0;
    let apart = own.transform_point3(corner + size / 2.0) - Vec3::from(neighbour.transform.translation);
    let overlaps = apart.abs().cmplt(half(own, size) + half(neighbour.transform, extent(fields)?)).all();
    Ok(overlaps && mask & source.node.number("layers", 1.0)? as u32 != 0)
}

impl Converter<'_, '_> {
    pub(super) fn surroundings(&mut self, source: &Source<'_>, all: &[Neighbour<'_>], draft: &mut Draft) -> Result<()> {
        let collides = source.process.whole("collision_mode", 0)? != 0;
        let attracted = source.process.flag("attractor_interaction_enabled", true)?;
        let mut near = Vec::new();
        for neighbour in all.iter().filter(|_| !source.on_cpu) {
            let attracts = neighbour.node.fields.class.contains("Attractor");
            if (if attracts { attracted } else { collides }) && reaches(neighbour, source)? {
                near.push((neighbour.node, Place::new(neighbour.transform, source.signs), attracts));
            }
        }
        let distance = |place: &Place| place.position.distance(source.place.position);
        near.sort_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)));
        if near.len() > MOST_FOR_EMITTER {
            self.job.report.left_out(format!("all but the nearest {MOST_FOR_EMITTER} colliders and attractors"));
        }
        if collides && near.iter().all(|&(.., attracts)| attracts) {
            self.job.report.left_out("collision, since this scene has no collider near it");
        }
        for (node, place, attracts) in near.into_iter().take(MOST_FOR_EMITTER) {
            let module = if attracts { self.attractor(node, place)? } else { self.collider(source, node, place)? };
            match module {
                Some(module) => draft.add(module),
                None => self.job.report.left_out(format!("\"{}\", whose shape is baked or missing", node.name)),
            }
        }
        Ok(())
    }

    fn attractor(&mut self, node: &Node, place: Place) -> Result<Option<ModuleKind>> {
        let fields = &node.fields;
        if fields.class.contains("VectorField") {
            return Ok(None);
        }
        let strength = fields.number("strength", 1.0)?;
        if fields.number("directionality", 0.0)? > 0.5 {
            self.job.report.approximated(format!("\"{}\" pushes everywhere, at half its strength", node.name));
            let acceleration = Value::constant((place.rotation * Vec3::NEG_Z * strength / 2.0).to_array());
            return Ok(Some(ModuleKind::Gravity(make!(Gravity { acceleration }))));
        }
        self.job.report.approximated(format!("the pull of \"{}\" fades with distance and has no edge", node.name));
        let range = Value::constant((extent(fields)? * place.scale.abs()).max_element() / 6.0);
        let (position, strength) = (Value::constant(place.position.to_array()), Value::constant(strength));
        Ok(Some(ModuleKind::Attractor(make!(Attractor { frame: Frame::Effect, position, strength, range }))))
    }

    fn collider(&mut self, source: &Source<'_>, node: &Node, place: Place) -> Result<Option<ModuleKind>> {
        let (fields, process) = (&node.fields, &*source.process);
        let (centre, size) = match &*fields.class {
            "GPUParticlesCollisionBox3D" | "GPUParticlesCollisionSphere3D" => (Vec3::ZERO, extent(fields)?),
            "LightOccluder2D" => {
                let Some(occluder) = self.resource(fields, "occluder") else { return Ok(None) };
                let corners = occluder.numbers("polygon")?.unwrap_or_default().as_chunks().0.iter();
                let corners = corners.map(|&[x, y]| Vec3::new(x, y, 0.0) * source.signs).map(|at| (at, at));
                let Some((low, high)) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return Ok(None) };
                self.job.report.approximated("occluders collide as the boxes round them");
                (low.midpoint(high), (high - low).with_z((high - low).max_element()))
            }
            _ => return Ok(None),
        };
        let size = size * place.scale.abs();
        let shape = match fields.class.contains("Sphere") {
            true => Solid::Sphere(make!(SolidSphere { radius: Value::constant(size.max_element() / 2.0) })),
            false => Solid::Box(make!(SolidBox { size: Value::constant(size.to_array()) })),
        };
        let position = Value::constant((place.position + place.rotation * (place.scale * centre)).to_array());
        let friction = process.number("collision_friction", 0.0)?;
        if friction > 0.0 {
            self.job.report.approximated("friction grows with how hard a particle hits");
        }
        Ok(Some(ModuleKind::Collider(make!(Collider {
            volume: make!(Volume { shape, position, rotation: angles(place.rotation) }),
            response: if process.whole("collision_mode", 0)? == 2 { Response::Die } else { Response::Bounce },
            bounce: Value::constant(process.number("collision_bounce", 0.0)?),
            friction: Value::constant(friction),
            margin: Value::constant(source.node.number("collision_base_size", if source.two_d { 1.0 } else { 0.01 })?),
        }))))
    }

    pub(super) fn link_sub_emitters(
        &mut self,
        scene: &Scene,
        sources: &[Source<'_>],
        drafts: &mut [Draft],
    ) -> Result<()> {
        let mut children = Vec::new();
        for source in sources {
            let path = source.node.text("sub_emitter")?;
            let target = scene.follow(source.index, path).filter(|_| !path.is_empty());
            children.push(sources.iter().position(|other| Some(other.index) == target));
        }
        for (parent, source) in sources.iter().enumerate() {
            self.job.report.emitter = Some(drafts[parent].emitter.name.clone());
            let mut chain = std::iter::successors(children[parent], |&child| children[child]);
            if chain.nth(limits::SUB_EMITTER_DEPTH).is_some() {
                self.job.report.left_out("the sub-emitter, which leads round in a circle or nests too deeply");
                children[parent] = None;
            } else if let Some(child) = children[parent] {
                self.link(source, &sources[child], [parent, child], drafts)?;
            } else if !source.node.text("sub_emitter")?.is_empty() {
                self.job.report.left_out("the sub-emitter, which is not a particle node of this scene");
            }
        }
        for (index, source) in sources.iter().enumerate() {
            if !source.node.flag("emitting", true)? && !children.contains(&Some(index)) {
                self.job.report.emitter = Some(drafts[index].emitter.name.clone());
                self.job.report.assumed("it waits for a script in Godot, and emits from the start here");
            }
        }
        Ok(())
    }

    fn link(
        &mut self,
        source: &Source<'_>,
        target: &Source<'_>,
        [parent, child]: [usize; 2],
        drafts: &mut [Draft],
    ) -> Result<()> {
        let process = &*source.process;
        let mode = process.whole("sub_emitter_mode", 0)?;
        let (trigger, count) = match mode {
            1 => (Trigger::Path, 1.0),
            3 => (Trigger::Collision, process.number("sub_emitter_amount_at_collision", 1.0)?),
            4 => (Trigger::Birth, process.number("sub_emitter_amount_at_start", 1.0)?),
            _ => (Trigger::Death, process.number("sub_emitter_amount_at_end", 1.0)?),
        };
        let mut sub =
            make!(SubEmitter { emitter: EmitterRef(Some(drafts[child].emitter.id)), trigger, count: count as u32 });
        let mut each = count;
        if trigger == Trigger::Path {
            sub.rate = process.number("sub_emitter_frequency", 4.0)?;
            each = sub.rate * source.lifetime;
        }
        let wanted = source.node.number("amount", 8.0)? * each * (target.lifetime / source.lifetime);
        let room = target.node.number("amount", 8.0)? / wanted;
        if room < 0.95 && drafts[parent].schedule.is_endless() {
            sub.probability = Value::constant(room);
            self.job.report.approximated("the sub-emitter's amount is too small for every event, so some are skipped");
        }
        // A child starts exactly where its parent is, whatever its own place and shape.
        let born = &mut drafts[child];
        (born.schedule, born.prewarm) = (Schedule::Child, false);
        born.emitter.emission = Default::default();
        born.emitter.shape = Shape::Point(Default::default());
        born.emitter.transform.position = Value::constant([0.0; 3]);
        if process.flag("sub_emitter_keep_velocity", false)? {
            (sub.inherit_velocity, born.emitter.speed) = (Value::constant(1.0), Value::constant(0.0));
        }
        drafts[parent].add(ModuleKind::SubEmitter(sub));
        if let Some(module) = drafts[parent].emitter.modules.last_mut() {
            module.enabled = mode != 0;
        }
        Ok(())
    }
}
