//! The particle nodes of Godot 3 and 4, on the GPU and the CPU, in 2D and 3D.

mod animation;
mod array_mesh;
mod color;
mod flipbook;
mod gradient;
mod keys;
mod launch;
mod layout;
mod look;
mod material;
mod meshes;
mod motion;
mod noise;
mod parse;
mod primitives;
mod project;
mod schedule;
mod settings;
mod shader;
mod source;
mod sub_emitters;
mod surroundings;
mod textures;
mod tree;
mod upgrade;
mod values;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use motefx_assets::Loader;
use motefx_effect::model::Space;
use motefx_effect::{Effect, limits};

use crate::draft::{Draft, Schedule};
use crate::error::{Error, Result};
use crate::fields::{Datum, Fields};
use crate::job::Job;
use crate::report::plain;
use crate::{Format, finish};
use project::{Base, Node, Project, Scene};
use settings::Settings;
use source::Source;

/// Settings of any node or resource that only concern Godot's editor, culling, or how finely it computes, and those
/// of a mode that may not be selected.
const IRRELEVANT: &[&str] = &[
    "metadata/*",
    "__meta__",
    "resource_*",
    "editor_description",
    "unique_name_in_owner",
    "process_mode",
    "pause_mode",
    "physics_interpolation_mode",
    "visibility_*",
    "extra_cull_margin",
    "ignore_occlusion_culling",
    "custom_aabb",
    "cast_shadow",
    "gi_*",
    "lod_bias",
    "layers",
    "light_mask",
    "texture_repeat",
    "fixed_fps",
    "interpolate",
    "fract_delta",
    "use_fixed_seed",
    "draw_pass*",
    "anim_*",
    "flatness",
    "velocity_pivot",
    "trail_section*",
    "trail_lifetime",
    "collision_*",
    "sub_emitter_*",
    "turbulence_*",
    "emission_sphere_*",
    "emission_box_*",
    "emission_rect_*",
    "emission_ring_*",
    "emission_point*",
    "emission_normal*",
    "emission_color*",
    "scale_curve_*",
    "attractor_interaction_enabled",
];

struct Converter<'a, 'b> {
    job: &'a mut Job<'b>,
    project: Project,
    settings: Settings,
    /// Mesh files, each read once.
    meshes: Loader,
    /// Noise textures by the address of their resource and whether their greys are light, each made once.
    noises: HashMap<(usize, bool), textures::SizedPicture>,
}

/// Whether a scene has particle nodes of its own, inherits from one that has, or is too damaged to tell. One that only
/// instances effects, as a level does, is not an effect.
pub fn should_hold_effect(text: &str, path: &Path) -> bool {
    let has_own = ["type=\"GPUParticles", "type=\"CPUParticles", "type=\"Particles"].iter().any(|start| {
        text.match_indices(start)
            .any(|(at, _)| ["2D\"", "3D\"", "\""].iter().any(|end| text[at + start.len()..].starts_with(end)))
    });
    match text.lines().find(|line| line.starts_with("[node ")) {
        Some(root) if !has_own && root.contains("instance=") => crate::import_file(path, &Default::default()).is_ok(),
        Some(_) => has_own,
        None => true,
    }
}

pub fn convert(text: &str, job: &mut Job) -> Result<Effect> {
    let (project, meshes) = (Project::around(job.folder.as_deref()), Loader::new(&[], ""));
    let mut converter = Converter { project, settings: Settings::default(), meshes, noises: HashMap::new(), job };
    let mut scene = converter.scene(text)?;
    let indices: Vec<usize> = (0..scene.nodes.len()).filter(|&index| scene.nodes[index].is_particles()).collect();
    if indices.is_empty() {
        return Err(Error::new("this Godot scene has no GPUParticles or CPUParticles node; choose one that has"));
    } else if indices.len() > limits::EMITTERS {
        return Err(Error::over_limit(limits::EMITTERS, "particle nodes"));
    }
    let animations = converter.animations(&mut scene)?;
    let layout = converter.layout(&scene, &animations)?;
    let neighbours = surroundings::neighbours(&scene, &mut converter.job.report);
    let (mut sources, mut drafts) = (Vec::new(), Vec::new());
    for (&index, label) in indices.iter().zip(labels(&scene, &indices)) {
        converter.job.report.emitter = Some(label.clone());
        let mut source = converter.source(&layout, index, label)?;
        source.drafts.start = drafts.len();
        let own = converter.drafts(&source, &neighbours)?;
        drafts.extend(own);
        source.drafts.end = drafts.len();
        sources.push(source);
    }
    converter.link_sub_emitters(&sources, &mut drafts)?;
    for source in &sources {
        converter.job.report.emitter = Some(source.label.clone());
        converter.report_rest(source);
        for child in drafts[source.drafts.clone()].iter_mut().filter(|draft| draft.schedule == Schedule::Child) {
            source.keep_keys_in_time(child);
        }
    }
    converter.job.inputs.extend(converter.project.files());
    let mut effect = finish::assemble(Format::Godot, drafts, converter.job);
    converter.arrange(&layout, &sources, &mut effect)?;
    animations.finish(&scene, &mut effect, &mut converter.job.report);
    converter.display(&scene, &sources, &mut effect)?;
    Ok(effect)
}

/// What the report calls each node. Where several have one name, it is their path.
fn labels(scene: &Scene, indices: &[usize]) -> Vec<String> {
    let nodes = || indices.iter().map(|&index| &scene.nodes[index]);
    let is_shared = |node: &Node| nodes().filter(|other| other.name == node.name).count() > 1;
    nodes()
        .map(|node| if is_shared(node) && !node.path.is_empty() { plain(&node.path) } else { node.name.clone() })
        .collect()
}

impl Converter<'_, '_> {
    fn scene(&mut self, text: &str) -> Result<Scene> {
        let document = parse::parse(text, self.job.folder.clone(), &mut self.project.budget)?;
        self.settings = Settings::read(self.project.settings_file(), document.is_godot_3, self.job);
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
        if document.is_godot_3 {
            scene.nodes.iter_mut().try_for_each(|node| upgrade::node(&mut node.fields))?;
        }
        Ok(scene)
    }

    /// The node's emitter, and after it one for each draw pass if it has several.
    fn drafts(&mut self, source: &Source<'_>, neighbours: &[usize]) -> Result<Vec<Draft>> {
        let mut draft = Draft::new(&source.layout.scene.nodes[source.index].name, source.two_d);
        draft.emitter.id = source.drafts.start as u32 + 1;
        draft.emitter.space = if source.local { Space::Local } else { Space::World };
        draft.time_scale = source.time_scale;
        self.launch(source, &mut draft)?;
        self.motion(source, &mut draft)?;
        let passes = self.look(source, &mut draft)?;
        self.surroundings(source, neighbours, &mut draft)?;
        // Last, because it depends on whether any of the others gave the emitter keys.
        self.schedule(source, &mut draft)?;
        self.project.budget.spend(source.node.weight())?;
        Ok([draft].into_iter().chain(passes).collect())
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
