//! The files of a Godot project that a scene names, and the scene as one flat list of nodes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use motefx_effect::{decode_text, limits};

use super::parse::{Budget, Document, parse};
use crate::error::{Found, Result};
use crate::fields::{Datum, Fields, Link};
use crate::images;
use crate::report::{Report, plain};

/// How deeply scenes that instance other scenes are followed.
const SCENE_DEPTH: usize = 8;
const LONGEST_PATH: usize = 1024;

pub struct Node {
    pub name: String,
    /// From the scene's root, which is "".
    pub path: String,
    pub parent: Option<usize>,
    pub fields: Fields,
}

impl Node {
    pub fn is_particles(&self) -> bool {
        matches!(&*self.fields.class, "GPUParticles3D" | "GPUParticles2D" | "CPUParticles3D" | "CPUParticles2D")
    }

    /// Whether it is a collider or an attractor.
    pub fn acts_on_particles(&self) -> bool {
        ["GPUParticlesCollision", "GPUParticlesAttractor", "LightOccluder2D"]
            .iter()
            .any(|it| self.fields.class.starts_with(it))
    }
}

#[derive(Default)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    by_path: HashMap<String, usize>,
    /// The first node of each name.
    by_name: HashMap<String, usize>,
}

impl Scene {
    pub fn add(&mut self, node: Node) {
        self.by_path.insert(node.path.clone(), self.nodes.len());
        self.by_name.entry(node.name.clone()).or_insert(self.nodes.len());
        self.nodes.push(node);
    }

    /// The node that a `NodePath` leads to from the node at `from`.
    pub fn follow(&self, from: usize, path: &str) -> Option<usize> {
        path.split('/').try_fold(from, |at, step| match step {
            "." | "" => Some(at),
            unique if unique.starts_with('%') => self.by_name.get(&unique[1..]).copied(),
            ".." => self.nodes[at].parent,
            name => self.by_path.get(&joined(&self.nodes[at].path, name)).copied(),
        })
    }
}

fn joined(parent: &str, name: &str) -> String {
    match (parent, name) {
        (_, ".") => parent.into(),
        ("", _) => name.into(),
        _ => format!("{parent}/{name}"),
    }
}

pub struct Project {
    /// The folders that `res://` may stand for: the project's, or without one, those around the scene.
    roots: Vec<PathBuf>,
    documents: HashMap<PathBuf, Found<Rc<Document>>>,
    bytes: usize,
    pub budget: Budget,
}

impl Project {
    pub fn around(folder: Option<&Path>) -> Self {
        let folders = || folder.into_iter().flat_map(Path::ancestors).map(Path::to_owned);
        let project = folders().find(|folder| folder.join("project.godot").is_file());
        let roots = project.map_or_else(|| folders().take(4).collect(), |project| vec![project]);
        Self { roots, documents: HashMap::new(), bytes: 0, budget: Budget::default() }
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        self.roots.first().map(|root| root.join("project.godot")).filter(|file| file.is_file())
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.documents.keys().cloned()
    }

    pub fn locate(&self, link: &Link) -> Found<PathBuf> {
        let written = Some(&*link.written).filter(|written| written.len() <= LONGEST_PATH).unwrap_or_default();
        let in_project = written.strip_prefix("res://");
        let in_project = in_project.and_then(|path| self.roots.iter().find_map(|root| images::existing(root, path)));
        let beside = |path| images::existing(link.folder.as_ref()?, path);
        let found = in_project.or_else(|| beside(written)).or_else(|| beside(written.rsplit('/').next()?));
        found.ok_or_else(|| format!("\"{}\" was not found", plain(&link.written)))
    }

    fn document(&mut self, link: &Link) -> Found<Rc<Document>> {
        let path = self.locate(link)?;
        let document = self.documents.get(&path).cloned().unwrap_or_else(|| self.read(&path));
        self.documents.insert(path, document.clone());
        document.map_err(|cause| format!("\"{}\" cannot be used: {cause}", plain(&link.written)))
    }

    fn read(&mut self, path: &Path) -> Found<Rc<Document>> {
        if self.bytes > limits::FILE_BYTES {
            return Err(format!("the scene's files together are over the limit of {} MiB", limits::FILE_BYTES >> 20));
        }
        let file = motefx_assets::read_file(path)?;
        self.bytes += file.len();
        let text = decode_text(&file).ok().filter(|text| text.trim_start().starts_with("[gd_"));
        let text = text.ok_or("it is not a text scene or resource; save it from Godot as .tscn or .tres")?;
        parse(&text, path.parent().map(Path::to_owned), &mut self.budget)
            .map(Rc::new)
            .map_err(|error| error.to_string())
    }

    /// The resource that a setting holds or names, if it is set.
    pub fn resource(&mut self, fields: &Fields, key: &str) -> Option<Found<Rc<Fields>>> {
        let found = match fields.get(key)? {
            Datum::Record(resource) => Ok(resource.clone()),
            Datum::Link(link) => self.document(link).and_then(|document| {
                document.resource.clone().ok_or_else(|| format!("\"{}\" holds no resource", plain(&link.written)))
            }),
            _ => Err("it is not a resource".into()),
        };
        // Each use counts, since every emitter may name the same huge resource.
        let spent = self.budget.spend(found.as_ref().map_or(0, |resource| resource.weight()));
        Some(spent.map_err(|error| error.to_string()).and(found))
    }

    /// Adds a document's nodes to the scene, with those of the scenes that it instances. Its root goes at `base`.
    pub fn instance(
        &mut self,
        document: &Document,
        base: &Base<'_>,
        scene: &mut Scene,
        report: &mut Report,
    ) -> Result<()> {
        for (heading, body) in &document.nodes {
            let own_name = plain(heading.text("name")?);
            let (name, path, parent) = match heading.text("parent")? {
                "" => (base.name.map_or(own_name, str::to_owned), base.path.to_owned(), base.parent),
                parent => {
                    let parent = joined(base.path, parent);
                    let path = joined(&parent, &own_name);
                    // The parent may be inside a model that cannot be read; then the nearest known one serves.
                    let cuts = parent.rmatch_indices('/').map(|(cut, _)| &parent[..cut]).take(SCENE_DEPTH);
                    let mut ancestors = [&*parent].into_iter().chain(cuts).chain([""]);
                    (own_name, path, ancestors.find_map(|ancestor| scene.by_path.get(ancestor).copied()))
                }
            };
            self.budget.spend(4 + body.weight() + path.len() / 32)?;
            if let Some(Datum::Link(link)) = heading.get("instance") {
                // Models hold no particles.
                let is_scene = link.written.ends_with("scn");
                let inner = Base { name: Some(&name), path: &path, parent, depth: base.depth + 1 };
                match is_scene.then(|| self.document(link)) {
                    Some(Ok(_)) if inner.depth > SCENE_DEPTH => {
                        report.left_out(format!("scenes instanced more than {SCENE_DEPTH} deep"));
                    }
                    Some(Ok(document)) => self.instance(&document, &inner, scene, report)?,
                    Some(Err(cause)) => report.left_out(format!("any particles in an instanced scene: {cause}")),
                    None => {}
                }
            }
            match scene.by_path.get(&path) {
                Some(&index) if body.class.is_empty() => scene.nodes[index].fields.override_with(body),
                _ => scene.add(Node { name, path, parent, fields: body.clone() }),
            }
        }
        Ok(())
    }
}

/// Where a scene is instanced.
#[derive(Default)]
pub struct Base<'a> {
    name: Option<&'a str>,
    path: &'a str,
    parent: Option<usize>,
    depth: usize,
}
