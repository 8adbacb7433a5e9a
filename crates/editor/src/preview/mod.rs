//! A document as it plays, through the same crates that a game links.

mod census;
mod controls;
mod costs;
mod player;
mod processor;
mod survey;
mod swing;
mod transport;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use egui::{Context, Rangef};
use motefx_assets::Loader;
use motefx_effect::model::Camera;
use motefx_effect::{Effect, Problem};
use motefx_render::{AnyDrawData, GpuSimulator};
use motefx_sim::{Program, View};

use self::census::Census;
pub use self::census::Counts;
pub use self::costs::EmitterCost;
pub use self::player::SURE_WORK;
use self::player::{Inputs, Player};
pub use self::processor::Processor;
pub use self::survey::Speck;
pub use self::swing::{Swing, SwingPath};
pub use self::transport::Span;

/// The simulation that one frame of the window waits for. A heavier seek goes on over the next frames.
const FRAME_BUDGET: Duration = Duration::from_millis(30);
/// After a longer stall than this the effect falls behind the wall clock, rather than jumping.
const LONGEST_FRAME: f64 = 0.1;

pub struct Preview {
    /// Whether playback goes round again at the end.
    pub looping: bool,
    pub speed: f32,
    /// The part of the pass that looping keeps to.
    pub region: Option<Rangef>,
    /// The viewport's camera, once it has shown this document.
    pub camera: Option<Camera>,
    /// The part of the timeline in view. Without one, all of it is.
    pub zoom: Option<Rangef>,
    /// Reads the document's images and meshes, for the rest of the editor too.
    pub loader: Loader,

    time: f64,
    origin: f64,
    span: Span,
    playing: bool,
    /// The window's clock when the effect's last ran.
    last_frame: Option<f64>,

    /// What was last compiled, whether or not that worked, and the folder that its paths started from.
    source: Option<(Effect, PathBuf)>,
    program: Option<Arc<Program>>,
    error: Option<String>,
    warnings: Vec<Problem>,

    processor: Processor,
    gpu: Option<GpuSimulator>,
    inputs: Inputs,
    player: Option<(Player, Inputs)>,
    catching_up: bool,
    /// Whether the last frame's simulation overran its budget.
    heavy: bool,
    muted: BTreeSet<u32>,
    solo: BTreeSet<u32>,
    data: AnyDrawData,
    identity: u64,
    revision: u64,
    costs: Vec<EmitterCost>,
    /// The count that is under way or done, and the time that it starts from.
    census: Option<(Census, f64)>,
    counts: Counts,
}

/// A number that no other call returns.
fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Preview {
    pub fn new(loader: Loader) -> Self {
        Self {
            looping: true,
            speed: 1.0,
            region: None,
            camera: None,
            zoom: None,
            time: 0.0,
            origin: 0.0,
            span: Span::default(),
            playing: true,
            last_frame: None,
            loader,
            source: None,
            program: None,
            error: None,
            warnings: Vec::new(),
            processor: Processor::Automatic,
            gpu: None,
            inputs: Inputs::default(),
            player: None,
            catching_up: false,
            heavy: false,
            muted: BTreeSet::new(),
            solo: BTreeSet::new(),
            data: AnyDrawData::new(),
            identity: unique(),
            revision: unique(),
            costs: Vec::new(),
            census: None,
            counts: Counts::default(),
        }
    }

    /// Follows the document and the clock. Call it once a frame, after the panels that edit and before the viewport.
    pub fn update(&mut self, ctx: &Context, effect: &Effect) {
        let revision = self.revision;
        let edited =
            !self.source.as_ref().is_some_and(|source| source.0 == *effect && source.1 == self.loader.folder());
        let compiled = edited && self.compile(effect);
        if compiled || self.player.as_ref().is_some_and(|(_, inputs)| *inputs != self.inputs) {
            self.replace_player();
        }
        let now = ctx.input(|input| input.time);
        if let Some(last) = self.last_frame.filter(|_| self.playing && !self.catching_up) {
            let longest = if self.heavy { self.span.frame } else { LONGEST_FRAME };
            self.run_clock((now - last).clamp(0.0, longest) * f64::from(self.speed));
        }
        self.last_frame = self.playing.then_some(now);
        self.simulate();
        let counted = self.count(ctx);
        // The panels were drawn before this, so a change needs one more frame to reach them.
        if self.playing || self.catching_up || edited || counted || self.revision != revision {
            ctx.request_repaint();
        }
    }

    /// Reads again any texture or mesh that has changed on disk.
    pub fn reload_assets(&mut self) {
        if self.loader.refresh() {
            self.source = None;
        }
    }

    fn compile(&mut self, effect: &Effect) -> bool {
        let before = self.source.replace((effect.clone(), self.loader.folder().to_owned()));
        if effect.camera.is_some() && before.is_some_and(|(before, _)| before.camera != effect.camera) {
            self.camera.clone_from(&effect.camera);
        }
        self.solo.retain(|&id| effect.emitter_index(id).is_some());
        self.muted.retain(|&id| effect.emitter_index(id).is_some());
        self.inputs.parameters.retain(|name, _| effect.parameters.iter().any(|parameter| parameter.name == *name));
        let (mut embedded, missing) = self.loader.embed_lenient(effect);
        self.warnings = missing;

        // How it is presented changes no particle, so a heavy effect need not be played again for that.
        (embedded.name, embedded.description, embedded.camera, embedded.display) = Default::default();
        let unchanged = self.program.clone().filter(|program| self.player.is_some() && *program.effect() == embedded);
        let is_new = unchanged.is_none();
        match unchanged.map_or_else(|| Program::compile(&embedded), Ok) {
            Ok(program) => {
                self.warnings.extend_from_slice(program.warnings());
                (self.program, self.error) = (Some(program), None);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
        is_new && self.error.is_none()
    }

    fn replace_player(&mut self) {
        let Some(program) = &self.program else { return };
        let (playhead, before) = (self.time - self.origin, self.span);
        self.span = Span::of(program, self.inputs.stop_time);
        // The old pools go first, so that a large effect is never held twice.
        (self.player, self.census) = (None, None);
        let made = match self.processor.choose(self.gpu.as_ref(), program) {
            Some(gpu) => Player::on_gpu(program, &self.inputs, gpu),
            None => Player::new(program, &self.inputs, threads()),
        };
        match made {
            Ok(player) => self.player = Some((player, self.inputs.clone())),
            Err(error) => self.error = Some(error.to_string()),
        }
        self.costs = costs::carried_over(&self.costs, program.effect());
        if (before.seconds, before.endless) != (self.span.seconds, self.span.endless) {
            // The playhead keeps its place on the ruler, in the pass of the same number if there is one.
            let pass = if self.span.endless { (self.origin / before.seconds).round() } else { 0.0 };
            self.origin = pass * self.span.seconds;
            self.time = self.origin + playhead;
        }
    }

    fn simulate(&mut self) {
        self.catching_up = false;
        let is_behind = |player: &Player| !player.shows(self.time) || (player.counts_lag && !self.playing);
        let Some((player, _)) = self.player.as_mut().filter(|(player, _)| is_behind(player)) else { return };
        let spent: Vec<u64> = (0..self.costs.len()).map(|index| player.nanoseconds(index)).collect();
        let (is_playback, began) = (player.is_just_before(self.time), Instant::now());
        self.catching_up = !player.go_to(self.time, &|| began.elapsed() < FRAME_BUDGET);
        self.heavy = is_playback && began.elapsed() > FRAME_BUDGET;
        if self.catching_up {
            return;
        }
        self.revision = unique();
        for ((cost, spent), stats) in self.costs.iter_mut().zip(spent).zip(player.stats(self.playing && is_playback)) {
            cost.record(&stats, is_playback.then_some(spent));
        }
    }

    /// What to draw from `view`. While a seek is under way it is what was last drawn.
    pub fn draw_data(&mut self, view: &View) -> &AnyDrawData {
        if let Some((player, _)) = self.player.as_mut().filter(|_| !self.catching_up) {
            player.fill_any(&mut self.data, view);
            let shown: Vec<bool> = self.costs.iter().map(|cost| self.is_shown(cost.id)).collect();
            self.data.retain(|layer| shown[layer.emitter]);
        }
        &self.data
    }

    /// Tells one document's preview from another's.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Changes whenever the picture does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The CPU simulator's hash of the state on show, which `motefx sim` prints for the same time.
    pub fn hash(&self) -> Option<u64> {
        self.player.as_ref().filter(|_| !self.catching_up).and_then(|(player, _)| player.hash())
    }

    /// Why the document does not play. The last version that did stays on show.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    pub fn is_catching_up(&self) -> bool {
        self.catching_up
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        self.program.as_ref()
    }
}
