//! What passes between the window and the preview's thread.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use motefx_assets::Loader;
use motefx_effect::{Effect, Problem};
use motefx_render::Scene;
use motefx_sim::Program;

use super::playback::Playback;
use super::processor::Processor;
use super::review::Other;
use super::samples::{ParticleSample, Sampling};
use super::staged::Staged;
use super::stats::EmitterCost;

/// Effects with unsaved edits, which take the place of their files wherever those are used as parts.
#[derive(Clone, Default)]
pub struct OpenParts(pub Vec<(PathBuf, Arc<Effect>)>);

impl PartialEq for OpenParts {
    fn eq(&self, other: &Self) -> bool {
        let same = |(own, its): (&(_, _), &(_, _))| own.0 == its.0 && Arc::ptr_eq(&own.1, &its.1);
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(same)
    }
}

impl OpenParts {
    /// Has `loader` read these in place of `before`.
    pub fn replace_in(&self, loader: &mut Loader, before: &Self) {
        before.0.iter().for_each(|(file, _)| _ = loader.set_open_part(file, None));
        self.0.iter().for_each(|(file, effect)| _ = loader.set_open_part(file, Some(effect.clone())));
    }
}

/// One version of a document.
#[derive(Clone)]
pub struct Source {
    pub effect: Arc<Effect>,
    /// The folder that its paths start from.
    pub folder: PathBuf,
    /// Counts the times that its images, meshes and parts may have changed on disk.
    pub reloads: u64,
    /// With the document itself, if it has a file, so that a circle of parts shows before it is saved.
    pub parts: OpenParts,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.effect, &other.effect)
            && (&self.folder, self.reloads, &self.parts) == (&other.folder, other.reloads, &other.parts)
    }
}

/// All that a picture depends on but the particles.
#[derive(Clone, PartialEq)]
pub struct PictureSettings {
    /// In pixels.
    pub size: [u32; 2],
    pub scene: Scene,
}

/// What the window wants to show. A newer one takes the place of any that is unfinished.
#[derive(Clone)]
pub struct Task {
    pub source: Source,
    pub processor: Processor,
    pub playback: Playback,
    /// There are none until the camera is known, or while the viewport has no room.
    pub picture: Option<PictureSettings>,
    /// The pictures of a review.
    pub others: Vec<Other>,
    /// With a number that tells it from the last.
    pub sampling: Option<(Sampling, u64)>,
}

impl Task {
    pub fn has_same_particles(&self, other: &Self) -> bool {
        (&self.source, self.processor) == (&other.source, other.processor)
            && (self.playback.time(), &self.playback.inputs) == (other.playback.time(), &other.playback.inputs)
    }

    pub fn has_same_result(&self, other: &Self) -> bool {
        let (own, its) = (&self.playback, &other.playback);
        self.has_same_particles(other)
            && (own.is_playing(), &own.visibility) == (its.is_playing(), &its.visibility)
            && (&self.picture, &self.others, self.sampling) == (&other.picture, &other.others, other.sampling)
    }
}

/// The effect of each of a document's parts that could be read, by the part's id.
pub type Parts = HashMap<u32, Arc<Effect>>;

/// What came of compiling a document.
#[derive(Clone, Default)]
pub struct Compiled {
    /// The last version that compiled.
    pub program: Option<Arc<Program>>,
    /// The same in its backdrop.
    pub(crate) staged: Option<Arc<Staged>>,
    /// Why the present version does not play.
    pub error: Option<String>,
    /// What is wrong with it, but does not stop it from playing.
    pub warnings: Vec<Problem>,
    pub(crate) parts: Parts,
    /// Whether any level of detail goes by the camera's distance.
    pub(crate) uses_distance: bool,
}

/// A finished picture, with what an overlay needs in order to agree with it.
pub struct Picture {
    /// Nothing draws on it while it is held. It is an error if there is no adapter, or if drawing failed.
    pub texture: Result<Arc<wgpu::TextureView>, String>,
    pub settings: PictureSettings,
    /// As it was for the particles that are drawn.
    pub playback: Playback,
    /// The middle of each item's particles, by its id. It is worked out only for an effect that has children.
    pub centres: HashMap<u32, Vec3>,
    /// Why something is not drawn or simulated as it was asked to be.
    pub warning: Option<String>,
    /// One for each that the task asked for.
    pub others: Vec<OtherPicture>,
}

/// A picture that a review shows besides the document's own.
#[derive(Clone, Default)]
pub struct OtherPicture {
    pub texture: Option<Arc<wgpu::TextureView>>,
    /// Why it cannot be shown.
    pub fault: Option<String>,
}

/// How a task ended.
#[derive(Clone, Default)]
pub struct Outcome {
    /// Counts the tasks of one document.
    pub task: u64,
    /// The time that was reached.
    pub time: Option<f64>,
    /// Why the time was not reached.
    pub failure: Option<String>,
    /// Whether simulating a frame of playback took longer than showing one should.
    pub heavy: bool,
}

pub enum Update {
    /// With the loader that has now read the document's images and meshes.
    Compiled(Compiled, Source, Box<Loader>),
    Samples(u64, Vec<ParticleSample>),
    Picture(Box<Picture>),
    Costs {
        emitters: Vec<EmitterCost>,
        on_gpu: bool,
    },
    Finished(Outcome),
}
