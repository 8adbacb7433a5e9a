//! The files of a Godot project that a scene names, and the scene as one flat list of nodes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{Affine3A, Mat3, Quat, Vec3};
use motefx_effect::{decode_text, limits};

use super::parse::{Budget, Document, parse};
use super::values::vector;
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

#[derive(Default)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    by_path: HashMap<String, usize>,
}

impl Scene {
    pub fn add(&mut self, node: Node) {
        self.by_path.insert(node.path.clone(), self.nodes.len());
        self.nodes.push(node);
    }

    /// The node that a `NodePath` leads to from the node at `from`.
    pub fn follow(&self, from: usize, path: &str) -> Option<usize> {
        if let Some(unique) = path.strip_prefix('%') {
            return self.nodes.iter().position(|node| node.name == unique);
        }
        path.split('/').try_fold(from, |at, step| match step {
            "." => Some(at),
            ".." => self.nodes[at].parent,
            name => self.by_path.get(&joined(&self.nodes[at].path, name)).copied(),
        })
    }

    /// Each node's place in the scene, in Godot's own axes.
    pub fn transforms(&self) -> Result<Vec<Affine3A>> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for Node { parent, fields, .. } in &self.nodes {
            let parent = parent.filter(|_| fields.flag("top_level", false) != Ok(true));
            placed.push(parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]) * local_transform(fields)?);
        }
        Ok(placed)
    }
}

fn local_transform(fields: &Fields) -> Result<Affine3A> {
    if let Some(Datum::Numbers(numbers)) = fields.get("transform")
        && let Some((rows, &[x, y, z])) = numbers.split_first_chunk::<9>()
    {
        return Ok(Affine3A::from_mat3_translation(Mat3::from_cols_array(rows).transpose(), Vec3::new(x, y, z)));
    }
    let rotation = match fields.get("rotation") {
        Some(&Datum::Number(radians)) => Quat::from_rotation_z(radians),
        Some(Datum::Numbers(angles)) if angles.len() == 3 => {
            Quat::from_euler(glam::EulerRot::YXZ, angles[1], angles[0], angles[2])
        }
        _ => Quat::IDENTITY,
    };
    // Other kinds of node give these names to other things.
    let spatial = |key, default| {
        if let Some(Datum::Numbers(_)) = fields.get(key) { vector(fields, key, default) } else { Ok(default) }
    };
    Ok(Affine3A::from_scale_rotation_translation(
        spatial("scale", Vec3::ONE)?,
        rotation,
        spatial("position", Vec3::ZERO)?,
    ))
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
