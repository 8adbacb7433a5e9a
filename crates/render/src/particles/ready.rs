//! Making what an effect needs before it plays, so that its first particle does not stall a frame.

use std::sync::Arc;

use motefx_sim::Program;
use motefx_sim::gpu::GROUP_THREADS;

use super::pipelines::{Key, Pipelines};
use super::variant::Variant;
use super::{Renderer, half};
use crate::error::guarded;
use crate::gpu::splat::{Formats, can_splat};
use crate::stage::samples::Edges;
use crate::{Error, Target, ViewMode};

/// How much a [`Renderer`] has made so far. Neither number grows while a readied effect plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The pipelines that it has compiled.
    pub pipelines: usize,
    /// The textures that it has uploaded.
    pub textures: usize,
}

/// The pipelines that an effect needs and that its [`Renderer`] does not have yet. Any thread can compile them.
#[derive(Debug)]
#[must_use = "nothing is compiled until it is run"]
pub struct ShaderJob {
    pipelines: Arc<Pipelines>,
    program: Arc<Program>,
    /// Each with the place of a layer that needs it.
    missing: Vec<(Key, usize)>,
    /// What it also lacks for drawing an instance that plays on the GPU.
    arguments: bool,
    splat: Option<Formats>,
    /// And for drawing at half resolution.
    half: Option<half::Formats>,
}

impl ShaderJob {
    /// Whether there is nothing to compile.
    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && !self.arguments && self.splat.is_none() && self.half.is_none()
    }

    /// Compiles them. The renderer keeps them for as long as the program lives, and can go on drawing meanwhile.
    pub fn run(self) -> Result<(), Error> {
        let Self { pipelines, program, missing, arguments, splat, half } = self;
        for (key, layer) in missing {
            let compile = || guarded(&pipelines.device, || Ok(pipelines.compile(key, &program.layers()[layer].shader)));
            let pipeline = match pipelines.find(key) {
                Some(pipeline) => pipeline,
                None => pipelines.insert(key, compile()?),
            };
            pipelines.hold(&program, pipeline);
        }
        let compile = || {
            let half = half.map(|formats| pipelines.half(formats));
            Ok((arguments.then(|| pipelines.arguments()), splat.map(|formats| pipelines.splat(formats)), half))
        };
        guarded(&pipelines.device, compile).map(drop).inspect_err(|_| pipelines.clear())
    }
}

impl Renderer {
    /// Uploads an effect's textures and meshes, and compiles its shaders for `target`. Call it while a level loads:
    /// playing the effect then makes no pipeline and uploads no texture, for as long as `program` lives.
    ///
    /// Supply any textures first. The target needs its `scene_depth` here only if that is multisampled.
    pub fn ready(&mut self, program: &Arc<Program>, target: &Target) -> Result<(), Error> {
        self.load(program)?;
        self.shader_job(program, target)?.run()
    }

    /// The compiling that [`ready`](Self::ready) would do, to run on another thread.
    pub fn shader_job(&self, program: &Arc<Program>, target: &Target) -> Result<ShaderJob, Error> {
        target.check()?;
        // A point is one vertex at the first scale, and a quad at any other.
        Ok(self.shader_job_in(program, target, ViewMode::Shaded, &[1.0, 2.0]))
    }

    /// How much it has made so far.
    pub fn counts(&self) -> Counts {
        Counts { pipelines: self.pipelines.made(), textures: self.materials.textures.uploads }
    }

    /// Uploads its textures and meshes, which then tell what its edges need.
    pub(crate) fn load(&mut self, program: &Arc<Program>) -> Result<Edges, Error> {
        self.attempt(|this| Ok(this.edges(program)))
    }

    /// The same, for a caller that catches the device's errors.
    pub(crate) fn edges(&mut self, program: &Arc<Program>) -> Edges {
        self.materials.of(&self.device, &self.queue, program).edges
    }

    pub(crate) fn shader_job_in(
        &self,
        program: &Arc<Program>,
        target: &Target,
        mode: ViewMode,
        pixel_scales: &[f32],
    ) -> ShaderJob {
        let (mut missing, mut splats, mut half) = (Vec::<(Key, usize)>::new(), false, None);
        let layers = program.layers().iter().enumerate();
        for (index, layer) in layers.filter(|(_, layer)| program.emitter_capacity(layer.emitter) > 0) {
            let variants = pixel_scales.iter().filter_map(|&scale| Variant::choose(layer, mode, scale, target));
            let halved = (target.halves_in(mode) && layer.is_half_resolution()).then(|| target.halved());
            half = half.or(halved.map(|_| half::formats(target)).filter(|&formats| !self.pipelines.has_half(formats)));
            let keys = variants.flat_map(|variant| {
                splats |= can_splat(variant, target);
                let clamping = variant.clamping(target).map(|own| Key::new(own, target));
                [Some(Key::new(variant, target)), clamping, halved.map(|halved| Key::new(variant, &halved))]
            });
            for key in keys.flatten() {
                match self.pipelines.find(key) {
                    Some(pipeline) => self.pipelines.hold(program, pipeline),
                    None if missing.iter().any(|known| known.0 == key) => {}
                    None => missing.push((key, index)),
                }
            }
        }
        let (pipelines, formats) = (self.pipelines.clone(), (target.color_format, target.depth_format));
        let computes = self.device.limits().max_compute_invocations_per_workgroup >= GROUP_THREADS;
        let arguments = computes && !pipelines.has_arguments();
        let splat = (computes && splats && !pipelines.has_splat(formats)).then_some(formats);
        ShaderJob { pipelines, program: program.clone(), missing, arguments, splat, half }
    }
}
