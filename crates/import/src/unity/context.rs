//! What the systems of one import share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::Vec3;
use motefx_effect::Asset;

use super::files::{Files, name_of};
use super::material::URP_DEFAULT;
use super::node::Field;
use super::scene::{Object, class};
use super::shaders::Properties;
use super::textures::Alpha;
use super::tree::{Tree, mirrored};
use crate::error::Found;
use crate::images::Picture;
use crate::job::Job;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

pub struct Context<'a, 'options> {
    pub job: &'a mut Job<'options>,
    pub files: Files,
    pub tree: &'a Tree<'a>,
    /// Whether the project's colour space is linear, and not gamma.
    pub is_linear: bool,
    pub gravity: Vec3,
    /// By file and treatment.
    pub pictures: HashMap<(PathBuf, Alpha, u32, bool), Found<Rc<Picture>>>,
    /// By GUID and id.
    pub meshes: HashMap<(Option<String>, i64), Found<Asset>>,
}

impl<'a, 'options> Context<'a, 'options> {
    pub fn new(job: &'a mut Job<'options>, mut files: Files, tree: &'a Tree<'a>) -> Self {
        let physics = files.settings("DynamicsManager.asset");
        let gravity = mirrored(physics.map_or(GRAVITY, |physics| physics.field().get("m_Gravity").vector(GRAVITY)));
        let player = files.settings("ProjectSettings.asset");
        let (pictures, meshes) = Default::default();
        let mut context = Self { job, files, tree, is_linear: false, gravity, pictures, meshes };
        context.is_linear = match player {
            Some(player) => player.field().get("m_ActiveColorSpace").flag(false),
            None => context.guess_linear(),
        };
        context
    }

    fn guess_linear(&mut self) -> bool {
        let mut is_linear = false;
        for renderer in self.tree.sources.iter().filter_map(|source| source.renderer) {
            for field in renderer.get("m_Materials").items().take(2) {
                is_linear |= field.reference().is_some_and(|reference| reference.guid == Some(URP_DEFAULT))
                    || self
                        .object(renderer, field, "material")
                        .is_ok_and(|it| Properties(it.body.field()).suggests_linear());
            }
        }
        let space = if is_linear { "linear" } else { "gamma" };
        self.job
            .report
            .assumed(format!("the colour space is {space}, as its shaders suggest; ProjectSettings would say"));
        is_linear
    }

    /// The object that a field of `from` names, in this file or another. `what` is the kind of file that it would be in.
    pub fn object(&mut self, from: &Object, field: Field, what: &str) -> Found<Object> {
        let Some((id, guid)) = field.reference().and_then(|reference| Some((reference.id, reference.guid?))) else {
            return self.tree.scene.follow(from, field).cloned().ok_or_else(|| format!("a {what} is not in the file"));
        };
        let path = self.files.find(guid, what)?;
        let scene = self.files.scene(&path)?;
        let found = scene.object(id).or_else(|| scene.of_class(class::MATERIAL).next());
        found.cloned().ok_or_else(|| format!("{} holds no such {what}", name_of(&path)))
    }

    /// Names the system that the next notes are about.
    pub fn about(&mut self, name: Option<&str>) {
        self.job.report.emitter = name.map(str::to_owned);
    }
}
