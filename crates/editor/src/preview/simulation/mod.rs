//! One document's particles, kept and drawn on the preview's thread.

mod others;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use motefx_assets::Loader;
use motefx_effect::model::PixelArt;
use motefx_render::{AnyDrawData, GpuSimulator, Viewpoint};

use super::compiler::Compiler;
use super::inputs::{Inputs, Visibility};
use super::messages::{Compiled, OtherPicture, Outcome, Picture, PictureSettings, Task, Update};
use super::playback::Playback;
use super::player::{self, Player};
use super::renderer::PictureRenderer;
use super::samples::{self, ParticleSample, Sampling};
use super::staged::Staged;
use super::stats::{self, EmitterCost};
use crate::language::tr;

/// A frame of playback that takes longer than this to simulate is heavy.
const HEAVY_FRAME: Duration = Duration::from_millis(30);

/// What a simulation works with while it carries out a task.
pub struct TaskContext<'a> {
    /// Or why there is none.
    pub renderer: &'a mut Result<PictureRenderer, String>,
    pub send: &'a dyn Fn(Update),
    /// Whether a newer task is waiting.
    pub is_superseded: &'a dyn Fn() -> bool,
    /// Whether a newer task is waiting that needs other particles.
    pub is_obsolete: &'a dyn Fn() -> bool,
}

/// What a player was made from.
struct Setup {
    staged: Arc<Staged>,
    inputs: Inputs,
    wants_gpu: bool,
}

pub struct Simulation {
    compiler: Compiler,
    player: Option<(Player, Setup)>,
    costs: Vec<EmitterCost>,
    data: AnyDrawData,
    /// The playback that `data` was filled at.
    filled: Option<Playback>,
    /// The time that it shows.
    filled_time: f64,
    /// What the window's picture was drawn with.
    drawn: Option<(PictureSettings, Visibility)>,
    /// Whether the particles have changed since then.
    moved: bool,
    /// The number of the last sampling that was answered.
    sampled: u64,
    /// Those of a review, each with its last picture.
    others: Vec<(Simulation, OtherPicture)>,
}

impl Simulation {
    pub fn new(loader: Loader) -> Self {
        Self {
            compiler: Compiler::new(loader),
            player: None,
            costs: Vec::new(),
            data: AnyDrawData::new(),
            filled: None,
            filled_time: 0.0,
            drawn: None,
            moved: false,
            sampled: 0,
            others: Vec::new(),
        }
    }

    /// Forgets all but the files that it has read.
    pub fn reset(&mut self) {
        *self = Self::new(self.compiler.loader.clone());
    }

    /// Returns nothing if the task was superseded. The next carries on from there, if it can.
    pub fn run(&mut self, task: &Task, context: &mut TaskContext) -> Option<Outcome> {
        if self.compiler.follow(&task.source) {
            let Compiler { compiled, loader, .. } = &self.compiler;
            (context.send)(Update::Compiled(compiled.clone(), task.source.clone(), Box::new(loader.clone())));
        }
        if let Some((sampling, number)) = task.sampling.filter(|&(_, number)| number != self.sampled) {
            (context.send)(Update::Samples(number, self.samples(sampling, &task.playback, context.is_obsolete)?));
            self.sampled = number;
        }
        let mut outcome = Outcome::default();
        let gpu = context.renderer.as_ref().ok().map(|renderer| &renderer.simulator);
        match self.follow_setup(task, gpu).and_then(|()| self.simulate(task, context, &mut outcome)) {
            Ok(true) => outcome.time = Some(task.playback.time()),
            Ok(false) => return None,
            Err(failure) => outcome.failure = Some(failure),
        }
        outcome.heavy |= self.run_others(task, context)?;
        self.draw(task, context);
        let on_gpu = self.player.as_ref().is_some_and(|(player, _)| player.is_on_gpu());
        (context.send)(Update::Costs { emitters: self.costs.clone(), on_gpu });
        Some(outcome)
    }

    fn pixel_art(&self) -> Option<&PixelArt> {
        self.compiler.compiled.program.as_ref()?.effect().pixel_art.as_ref()
    }

    /// The task's time or, for pixel art, the start of the step that it is in.
    fn shown_time(&self, task: &Task) -> f64 {
        self.pixel_art().map_or(task.playback.time(), |art| art.stepped(task.playback.time()))
    }

    /// Makes a new player if the last was made from anything else.
    fn follow_setup(&mut self, task: &Task, gpu: Option<&GpuSimulator>) -> Result<(), String> {
        let Compiled { program: Some(program), staged: Some(staged), .. } = &self.compiler.compiled else {
            return Ok(());
        };
        let (gpu, inputs) = (task.processor.choose(gpu, program), &task.playback.inputs);
        let fits = |setup: &Setup| {
            let takes_points = || program.emitters().iter().any(|flat| flat.emitter.launch.points.is_some());
            Arc::ptr_eq(&setup.staged.program, &staged.program)
                && (Arc::ptr_eq(&setup.staged.backdrop, &staged.backdrop) || !takes_points())
                && (&setup.inputs, setup.wants_gpu) == (inputs, gpu.is_some())
        };
        if let Some((_, setup)) = self.player.as_mut().filter(|(_, setup)| fits(setup)) {
            self.moved |=
                !Arc::ptr_eq(&std::mem::replace(&mut setup.staged, staged.clone()).backdrop, &staged.backdrop);
            return Ok(());
        }
        // The old pools go first, so that a large effect is never held twice.
        self.player = None;
        self.costs = stats::carried_over(std::mem::take(&mut self.costs), program);
        let player = match gpu {
            Some(gpu) => Player::on_gpu(staged, inputs, gpu),
            None => Player::on_cpu(staged, inputs, player::all_threads()),
        };
        let setup = Setup { staged: staged.clone(), inputs: inputs.clone(), wants_gpu: gpu.is_some() };
        self.player = Some((player.map_err(|error| error.to_string())?, setup));
        Ok(())
    }

    /// Returns whether it reached the task's time.
    fn simulate(&mut self, task: &Task, context: &mut TaskContext, outcome: &mut Outcome) -> Result<bool, String> {
        let (time, began) = (self.shown_time(task), Instant::now());
        let Some((player, _)) = &mut self.player else { return Ok(true) };
        let spent: Vec<u64> = (0..self.costs.len()).map(|index| player.nanoseconds(index)).collect();
        let is_playback = !player.shows(time) && player.is_just_before(time);
        if !player.shows(time) {
            self.moved = true;
            if !player.go_to(time, &|| false).map_err(|error| player.explain(&error))? {
                // This will take a while, and meanwhile the camera still moves round the last particles.
                self.draw(task, context);
                let Some((player, _)) = &mut self.player else { return Ok(true) };
                let keep_going = || !(context.is_superseded)();
                if !(keep_going() && player.go_to(time, &keep_going).map_err(|error| player.explain(&error))?) {
                    return Ok(false);
                }
            }
        }
        outcome.heavy = is_playback && began.elapsed() > HEAVY_FRAME;
        let Some((player, _)) = &mut self.player else { return Ok(true) };
        let stats = player.stats(task.playback.is_playing() && is_playback);
        for ((cost, spent), stats) in self.costs.iter_mut().zip(spent).zip(stats) {
            cost.record(&stats, is_playback.then_some(spent));
        }
        Ok(true)
    }

    /// Draws the particles of the task's time if it has them, and otherwise the last that it had.
    fn draw(&mut self, task: &Task, context: &mut TaskContext) {
        let Some(settings) = &task.picture else { return };
        let (time, visibility) = (self.shown_time(task), &task.playback.visibility);
        let art = self.pixel_art().cloned();
        let player = self.player.as_mut().map(|(player, _)| player).filter(|player| player.shows(time));
        let looks_the_same = self.drawn.as_ref().is_some_and(|drawn| (&drawn.0, &drawn.1) == (settings, visibility));
        if looks_the_same && !(self.moved && player.is_some()) {
            return;
        }
        let is_current = player.is_some();
        let (asked, settings) = (settings, &super::pixel_art::aligned(settings, art.as_ref()));
        if let Some(player) = player {
            player.fill(&mut self.data, &Viewpoint::orbit(&settings.scene.camera, settings.size).sort_view());
            self.data.retain(|layer| visibility.is_shown(self.costs[layer.emitter].lineage.iter().copied()));
            let mut playback = task.playback.clone();
            playback.staged.clone_from(&self.compiler.compiled.staged);
            (self.filled, self.filled_time, self.moved) = (Some(playback), time, false);
        }
        let fallback = self.player.as_ref().and_then(|(player, _)| player.fallback());
        let mut warning = fallback.map(|cause| tr!("The preview is simulating on the CPU, since {cause}", cause));
        let texture = context.renderer.as_mut().map_err(|why| why.clone()).and_then(|renderer| {
            let staged = self.compiler.compiled.staged.as_deref();
            warning =
                renderer.set_backdrop(staged, self.filled_time).err().map(|why| why.to_string()).or(warning.take());
            renderer.pixel_art.follow(art.as_ref());
            let texture = renderer.draw(&self.data, settings).map_err(|error| error.to_string())?;
            if is_current {
                self.costs.iter_mut().for_each(|cost| cost.draw_calls = 0);
                for (batch, layer) in self.data.layers().enumerate() {
                    self.costs[layer.emitter].draw_calls += renderer.draw_calls(batch);
                }
            }
            warning = renderer.warning().or(warning.take());
            Ok(texture)
        });
        let playback = self.filled.as_ref().unwrap_or(&task.playback).clone();
        let has_children = |setup: &Setup| setup.staged.program.emitters().iter().any(|flat| flat.started.is_some());
        let wants_centres = self.player.as_ref().is_some_and(|(_, setup)| has_children(setup));
        let centres = if wants_centres { samples::centres(self.data.on_cpu()) } else { Default::default() };
        let others = self.others.iter().map(|(_, picture)| picture.clone()).collect();
        let picture = Picture { texture, settings: settings.clone(), playback, centres, warning, others };
        (context.send)(Update::Picture(Box::new(picture)));
        self.drawn = Some((asked.clone(), visibility.clone()));
    }

    /// Returns nothing if it was interrupted.
    fn samples(
        &self,
        sampling: Sampling,
        playback: &Playback,
        is_obsolete: &dyn Fn() -> bool,
    ) -> Option<Vec<ParticleSample>> {
        let on_gpu = self.player.as_ref().is_some_and(|(player, _)| player.is_on_gpu());
        let mut found = match sampling {
            Sampling::Drawn => self.drawn_particles(),
            Sampling::Pass => samples::some_of(self.data.on_cpu()).collect(),
        };
        if let Some(staged) = self.compiler.compiled.staged.as_ref().filter(|_| on_gpu || sampling == Sampling::Pass) {
            found.extend(samples::of_pass(staged, playback, &|| !is_obsolete())?);
        }
        let hidden = self.hidden(&playback.visibility);
        found.retain(|sample| !hidden.contains(&sample.emitter));
        if let Some(staged) = self.compiler.compiled.staged.as_ref().filter(|_| sampling == Sampling::Pass) {
            // Framing leaves out a few strays, so the models need about as many places as the particles have.
            let outline = staged.backdrop.outline(&staged.program, playback.time());
            let places = outline.iter().cycle().take(found.len().max(outline.len()));
            found.extend(places.map(|&position| ParticleSample { emitter: 0, position, radius: 0.05 }));
        }
        Some(found)
    }

    /// The ids of the items that are not drawn.
    fn hidden(&self, visibility: &Visibility) -> BTreeSet<u32> {
        let hidden = self.costs.iter().filter(|cost| !visibility.is_shown(cost.lineage.iter().copied()));
        hidden.map(EmitterCost::item).collect()
    }

    /// The CPU's particles in the last picture.
    pub fn drawn_particles(&self) -> Vec<ParticleSample> {
        let Some(hidden) = self.filled.as_ref().map(|playback| self.hidden(&playback.visibility)) else {
            return Vec::new();
        };
        samples::all_of(self.data.on_cpu()).filter(|sample| !hidden.contains(&sample.emitter)).collect()
    }

    pub fn hash(&self) -> Option<u64> {
        self.player.as_ref()?.0.hash()
    }
}
