//! Godot 4's particle nodes, on the GPU and the CPU, in 2D and 3D.

mod color;
mod emission;
mod look;
mod material;
mod meshes;
mod motion;
mod parse;
mod project;
mod surroundings;
mod textures;
mod values;

use std::collections::HashSet;
use std::rc::Rc;

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec4};
use motefx_assets::Loader;
use motefx_effect::model::Space;
use motefx_effect::{Value, limits};

use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::fields::{Datum, Fields};
use crate::job::Job;
use crate::report::plain;
use crate::span::Span;
use project::{Base, Node, Project, Scene};

/// Settings of any node or resource that only concern Godot's editor, culling, or how finely it computes.
const IRRELEVANT: &[&str] = &[
    "metadata/*",
    "resource_*",
    "editor_description",
    "unique_name_in_owner",
    "process_mode",
    "physics_interpolation_mode",
    "visibility_*",
    "extra_cull_margin",
    "custom_aabb",
    "cast_shadow",
    "gi_mode",
    "layers",
    "light_mask",
    "fixed_fps",
    "interpolate",
    "fract_delta",
    "use_fixed_seed",
    "draw_passes",
    "trail_*",
    "collision_*",
    "sub_emitter_*",
    "turbulence_*",
    "emission_sphere_*",
    "emission_box_*",
    "emission_rect_*",
    "emission_ring_*",
    "emission_point*",
    "emission_normal*",
    "attractor_interaction_enabled",
];

struct Converter<'a, 'b> {
    job: &'a mut Job<'b>,
    project: Project,
    /// Mesh files, each read once.
    meshes: Loader,
}

/// One particle node.
struct Source<'a> {
    index: usize,
    node: &'a Fields,
    /// The process material, or for particles on the CPU, the node again.
    process: Rc<Fields>,
    on_cpu: bool,
    two_d: bool,
    /// Whether particles keep to the XY plane.
    planar: bool,
    /// Multiplies Godot's axes to give the effect's.
    signs: Vec3,
    /// The seconds that particles live at most.
    lifetime: f32,
    /// Where it is, in the effect's axes.
    place: Place,
    /// The colour that a 2D node and those above it multiply it by.
    modulate: Vec4,
}

/// A transform in the effect's axes.
#[derive(Clone, Copy)]
struct Place {
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Place {
    fn new(transform: Affine3A, signs: Vec3) -> Self {
        let mirror = Affine3A::from_scale(signs);
        let (scale, rotation, position) = (mirror * transform * mirror).to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
        Self { position, rotation, scale }
    }
}

/// Degrees about X, then Y, then Z.
fn angles(rotation: Quat) -> Value {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    Value::constant([x, y, z].map(|radians| (radians.to_degrees() * 1000.0).round() / 1000.0))
}

impl Source<'_> {
    /// Converts a turn that Godot measures from its +Y towards its +X.
    fn turn(&self, degrees: Span) -> Span {
        degrees.times(-self.signs.y)
    }
}

fn is_particles(node: &Node) -> bool {
    matches!(&*node.fields.class, "GPUParticles3D" | "GPUParticles2D" | "CPUParticles3D" | "CPUParticles2D")
}

pub fn convert(text: &str, job: &mut Job) -> Result<Vec<Draft>> {
    let mut converter =
        Converter { project: Project::around(job.folder.as_deref()), meshes: Loader::new(&[], ""), job };
    let scene = converter.scene(text)?;
    let transforms = scene.transforms()?;
    let indices: Vec<usize> = (0..scene.nodes.len()).filter(|&index| is_particles(&scene.nodes[index])).collect();
    if indices.is_empty() {
        return Err(Error::new("this Godot scene has no GPUParticles or CPUParticles node; choose one that has"));
    } else if indices.len() > limits::EMITTERS {
        return Err(Error::over_limit(limits::EMITTERS, "particle nodes"));
    }
    let animates = |node: &Node| {
        matches!(&*node.fields.class, "AnimationPlayer" | "AnimationTree" | "PathFollow2D" | "PathFollow3D")
    };
    if scene.nodes.iter().any(animates) {
        converter.job.report.left_out("the scene's animation; nodes stay as they were saved");
    }
    let (mut sources, mut drafts) = (Vec::new(), Vec::new());
    let neighbours = surroundings::neighbours(&scene, &transforms, &mut converter.job.report);
    for (&index, name) in indices.iter().zip(names(&scene, &indices)) {
        converter.job.report.emitter = Some(name.clone());
        let source = converter.source(&scene, index, transforms[index])?;
        let mut draft = Draft::new(&name, source.two_d);
        draft.emitter.id = drafts.len() as u32 + 1;
        converter.place(&source, &mut draft)?;
        converter.emission(&source, &mut draft)?;
        converter.motion(&source, &mut draft)?;
        converter.look(&source, &mut draft)?;
        converter.surroundings(&source, &neighbours, &mut draft)?;
        converter.project.budget.spend(source.node.weight())?;
        sources.push(source);
        drafts.push(draft);
    }
    converter.link_sub_emitters(&scene, &sources, &mut drafts)?;
    for (source, draft) in sources.iter().zip(&drafts) {
        converter.job.report.emitter = Some(draft.emitter.name.clone());
        converter.report_rest(source);
    }
    converter.job.inputs.extend(converter.project.files());
    Ok(drafts)
}

/// Names that differ. A node that only has its class for a name takes its parent's.
fn names(scene: &Scene, indices: &[usize]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut name = |node: &Node| {
        let parent = node.parent.filter(|_| node.name.starts_with(&*node.fields.class));
        let stem = &parent.map_or(node, |parent| &scene.nodes[parent]).name;
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem} {count}")));
        candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
    };
    indices.iter().map(|&index| name(&scene.nodes[index])).collect()
}

impl Converter<'_, '_> {
    fn scene(&mut self, text: &str) -> Result<Scene> {
        let document = parse::parse(text, self.job.folder.clone(), &mut self.project.budget)?;
        let mut scene = Scene::default();
        match document.resource {
            Some(material) if &*material.class == "ParticleProcessMaterial" => {
                self.job.report.assumed("a material alone has no node, so the amount is 8 and the lifetime 1 s");
                let mut fields = Fields::default();
                let two_d = material.flag("particle_flag_disable_z", false)?;
                fields.class = if two_d { "GPUParticles2D" } else { "GPUParticles3D" }.into();
                fields.set("process_material", Datum::Record(material), None);
                scene.add(Node { name: self.job.name.clone(), path: String::new(), parent: None, fields });
            }
            Some(other) => {
                let class = plain(&other.class);
                return Err(Error::new(format!(
                    "this is a Godot {class}, not an effect; choose the scene that uses it"
                )));
            }
            None => self.project.instance(&document, &Base::default(), &mut scene, &mut self.job.report)?,
        }
        Ok(scene)
    }

    fn source<'a>(&mut self, scene: &'a Scene, index: usize, transform: Affine3A) -> Result<Source<'a>> {
        let node = &scene.nodes[index].fields;
        let (on_cpu, two_d) = (node.class.starts_with("CPU"), node.class.ends_with("2D"));
        let process = match self.project.resource(node, "process_material") {
            _ if on_cpu => Ok(Rc::new(node.clone())),
            Some(Ok(material)) if &*material.class == "ParticleProcessMaterial" => Ok(material),
            Some(Ok(material)) => Err(format!("the motion is a {}, whose code cannot be read", plain(&material.class))),
            Some(Err(cause)) => Err(format!("process_material: {cause}")),
            None => Err("the node has no process material".into()),
        };
        let process = process.unwrap_or_else(|cause| {
            self.job.report.stand_in(format!("{cause}; a new material's motion takes its place"));
            Rc::default()
        });
        let signs = Vec3::new(1.0, if two_d { self.job.axes(false).point(0.0, 1.0)[1] } else { 1.0 }, 1.0);
        let planar = process.flag("particle_flag_disable_z", false)? || two_d;
        let lifetime = node.number("lifetime", 1.0)?.max(0.001);
        let lineage = std::iter::successors(Some(index), |&at| scene.nodes[at].parent);
        let modulate =
            lineage.map(|at| values::color(&scene.nodes[at].fields, "modulate", Vec4::ONE)).product::<Result<_>>()?;
        let place = Place::new(transform, signs);
        Ok(Source { index, node, process, on_cpu, two_d, planar, signs, lifetime, place, modulate })
    }

    fn place(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (transform, Place { position, rotation, scale }) = (&mut draft.emitter.transform, source.place);
        let used = &scale.to_array()[..if source.two_d { 2 } else { 3 }];
        let mean = used.iter().map(|part| part.abs()).sum::<f32>() / used.len() as f32;
        transform.position = Value::constant(position.to_array());
        transform.rotation = angles(rotation);
        if used.iter().any(|part| (part - 1.0).abs() > 1e-3) {
            transform.scale = Value::constant([mean; 3]);
            self.job.report.approximated("the node's scale enlarges everything evenly, gravity included");
        }
        if source.node.flag("local_coords", false)? {
            draft.emitter.space = Space::Local;
        }
        if !source.node.flag("visible", true)? {
            self.job.report.assumed("the node is hidden, and is shown here");
        }
        Ok(())
    }

    fn report_rest(&mut self, source: &Source<'_>) {
        source.node.pass_over(IRRELEVANT);
        source.process.pass_over(IRRELEVANT);
        let (mut node, process) = (source.node.unread(), source.process.unread());
        if source.on_cpu {
            let unread: HashSet<_> = process.into_iter().collect();
            node.retain(|key| unread.contains(key));
        } else {
            node.extend(process);
        }
        self.job.report.unread(&node);
    }
}
