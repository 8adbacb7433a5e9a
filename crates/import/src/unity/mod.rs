//! Unity's Particle System, from prefabs and scenes in text form and from packages.

mod appearance;
mod assemble;
mod children;
mod collision;
mod context;
mod emission;
mod files;
mod flipbook;
mod instances;
mod material;
mod mesh_asset;
mod meshes;
mod motion;
mod node;
mod package;
mod project;
mod renderer;
mod rotation;
mod scene;
mod shaders;
mod shape;
mod system;
mod textures;
mod trails;
mod tree;
mod values;
mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Effect, limits};

use crate::error::{Error, Result};
use crate::job::Job;
use context::Context;
use files::Files;
pub use project::Projects;
use project::{Project, has_extension, package_of};
use scene::{Scene, class};
use system::System;
use tree::Tree;
pub use yaml::is_binary;

/// The most names that one message lists.
const MOST_NAMED: usize = 8;

fn listed(names: &[String]) -> String {
    let more = names.len().checked_sub(MOST_NAMED + 1).map(|rest| format!(" and {} more", rest + 1));
    names[..names.len().min(MOST_NAMED)].join(", ") + &more.unwrap_or_default()
}

pub fn is_package(path: &Path) -> bool {
    package_of(path) == Some(path)
}

/// The contents of a file, whose path may lead through a package.
pub fn read(path: &Path, projects: &Projects) -> Result<Vec<u8>> {
    let file = match package_of(path) {
        Some(_) => projects.around(path).and_then(|package| package.read(path)),
        None => motefx_assets::read_file(path),
    };
    file.map_err(Error::new)
}

/// Whether a prefab or a scene has a particle system, itself or nested. One that cannot be read may have.
pub fn holds_effect(path: &Path, projects: &Projects) -> bool {
    let has_system = |file: Vec<u8>| {
        if let Ok(text) = str::from_utf8(&file)
            && text.starts_with("%YAML")
            && !text.contains("!u!1001 ")
        {
            return Ok(text.contains("!u!198 "));
        }
        let scene = Files::new(projects.around(path).map_err(Error::new)?, Some(path)).parse(&file, None)?;
        Ok(scene.of_class(class::SYSTEM).next().is_some())
    };
    read(path, projects).and_then(has_system).unwrap_or(true)
}

/// The prefabs and scenes of a package that have particle systems. Their paths lead through the package.
pub fn effects_in_package(package: &Path, projects: &Projects) -> Result<Vec<PathBuf>> {
    let project = projects.around(package).map_err(Error::new)?;
    let paths = project.paths.values().filter(|path| has_extension(path, &["prefab", "unity"]));
    let mut effects: Vec<_> = paths.filter(|path| holds_effect(path, projects)).cloned().collect();
    effects.sort();
    effects.dedup();
    Ok(effects)
}

/// The file that `path` stands for: a package's one effect, or else itself.
pub fn resolve(path: &Path, projects: &Projects) -> Result<PathBuf> {
    if !is_package(path) {
        return Ok(path.to_owned());
    }
    let mut effects = effects_in_package(path, projects)?;
    let inner = |effect: &PathBuf| effect.strip_prefix(path).unwrap_or(effect).display().to_string();
    match effects.len() {
        0 => Err(Error::new("the package holds no prefab or scene with a Particle System")),
        1 => Ok(effects.remove(0)),
        count => Err(Error::new(format!(
            "the package holds {count} effects: {}; import it into a folder to have them all, or name one as {}",
            listed(&effects.iter().map(inner).collect::<Vec<_>>()),
            effects[0].display()
        ))),
    }
}

/// The effect, without its ids and its camera.
pub fn convert(file: &[u8], path: Option<&Path>, projects: &Projects, job: &mut Job) -> Result<Effect> {
    let project = path.map_or_else(|| Ok(Arc::new(Project::default())), |path| projects.around(path));
    let mut files = Files::new(project.map_err(Error::new)?, path);
    let scene = files.parse(file, None)?;
    let (mut tree, mut branches) = Tree::new(&scene, false)?;
    if tree.sources.is_empty() && !tree.inactive.is_empty() {
        job.report.assumed("all its particle systems are inactive, so they are imported as if a script had woken them");
        (tree, branches) = Tree::new(&scene, true)?;
    }
    if tree.sources.is_empty() {
        return Err(no_systems(&scene, &tree));
    } else if tree.sources.len() > limits::EMITTERS {
        return Err(Error::over_limit(limits::EMITTERS, "particle systems"));
    }
    let mut context = Context::new(job, files, &tree);
    report_surroundings(&mut context);
    let mut systems = Vec::new();
    for source in &tree.sources {
        context.about(Some(&source.name));
        if !source.system.get("InitialModule").exists() {
            return Err(Error::new(format!("the system \"{}\" is cut short; copy the file again", source.name)));
        }
        systems.push(System::read(source, &mut context));
    }
    let links = children::link(&mut systems, &mut context);
    for system in &systems {
        context.about(Some(&system.source.name));
        system.report_unread(&mut context);
    }
    check_numbers(&scene)?;
    let effect = assemble::effect(systems, &links, &branches, &mut context);
    context.job.inputs.extend(context.files.inputs);
    context.job.inputs.extend(path.and_then(package_of).map(Path::to_owned));
    Ok(effect)
}

fn no_systems(scene: &Scene, tree: &Tree) -> Error {
    Error::new(match scene.missing.first() {
        Some((cause, _)) => format!("it holds no Particle System of its own, and {cause}"),
        None if tree.others.contains("VFX Graph effects") => {
            "it uses VFX Graph, and only the Particle System is read".into()
        }
        None => "this Unity file holds no Particle System; choose a prefab or a scene that has one".into(),
    })
}

/// Refuses a file in which something that was read as a number is none.
fn check_numbers(scene: &Scene) -> Result<()> {
    let Some((object, (line, keys, text))) = scene.objects.iter().find_map(|it| Some((it, it.body.field().fault()?)))
    else {
        return Ok(());
    };
    let message = format!("{keys}: expected a number, found \"{text}\"");
    Err(match &object.file {
        Some(file) => Error::new(format!("in {file} or its overrides, line {line}: {message}")),
        None => Error::on_line(line, message),
    })
}

fn report_surroundings(context: &mut Context) {
    let tree = context.tree;
    if !tree.inactive.is_empty() {
        context.job.report.not_needed(format!("systems that are inactive: {}", listed(&tree.inactive)));
    }
    let scripts = tree.scene.has_scripts.then_some("scripts");
    let others: Vec<String> = tree.others.iter().copied().chain(scripts).map(str::to_owned).collect();
    if !others.is_empty() {
        context.job.report.not_needed(format!("what is not a particle system: {}", listed(&others)));
    }
    for (cause, may_have_particles) in tree.scene.missing.iter().take(MOST_NAMED) {
        let message = format!("a nested prefab: {cause}");
        if *may_have_particles { context.job.report.left_out(message) } else { context.job.report.not_needed(message) }
    }
    if tree.scene.has_unknown_parents {
        context.job.report.nearly("whatever hangs on a part of a model is placed at the model's origin");
    }
}
