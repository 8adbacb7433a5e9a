//! The effect's cost against a budget, counted as `motefx check --budget` counts it, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::Duration;

use egui::Context;
use motefx_bake::budget::{self, Budget, Costs};
use motefx_bake::{Error, Playback};
use motefx_effect::model::Camera;
use motefx_sim::Program;

use super::inputs::Inputs;
use super::stats::lineage;
use crate::language::tr;

/// A drag edits every frame, so counting waits until the edits pause.
const PATIENCE: Duration = Duration::from_millis(150);
/// An effect with room for more particles than this is not worth the memory of another copy.
const MOST_PARTICLES: usize = 500_000;

/// What a version of the document costs.
pub struct Counted {
    /// At each moment, and at its worst.
    pub costs: Costs,
    /// That of each of the emitters that they list.
    pub(crate) lineages: Vec<Vec<u32>>,
}

/// Where a count will arrive. Dropping the sender cancels it.
type Running = (Receiver<Result<Counted, Error>>, Sender<()>);

/// What a count depends on, besides the program.
#[derive(Clone, PartialEq)]
struct Setup {
    camera: Option<Camera>,
    budget: Budget,
    playback: Playback,
}

/// Keeps the count of a document up to date.
#[derive(Default)]
pub struct BudgetCounter {
    /// The last count, or why there is none. After an edit it is the old one until the new is ready.
    pub counted: Option<Result<Counted, String>>,
    /// What the newest count is of.
    wanted: Option<(Arc<Program>, Setup)>,
    /// That count while it is under way.
    running: Option<Running>,
}

impl BudgetCounter {
    /// Whether [`Self::counted`] is of something older than what was last asked for.
    pub fn is_counting(&self) -> bool {
        self.running.is_some()
    }

    /// Counts again if anything has changed, and takes a count that has finished. The preview's program has no camera, so
    /// `camera` is the document's.
    pub(crate) fn follow(
        &mut self,
        ctx: &Context,
        (program, camera): (&Arc<Program>, &Option<Camera>),
        budget: Budget,
        inputs: &Inputs,
    ) {
        let playback = Playback { parameters: inputs.for_bake(program.effect()).parameters, ..Playback::default() };
        let setup = Setup { camera: camera.clone(), budget, playback };
        if !self.wanted.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, program) && own.1 == setup) {
            self.wanted = Some((program.clone(), setup.clone()));
            self.start(ctx, program.clone(), setup);
        }
        match self.running.as_ref().map(|(result, _)| result.try_recv()) {
            Some(Ok(counted)) => (self.counted, self.running) = (Some(counted.map_err(|why| why.to_string())), None),
            Some(Err(TryRecvError::Disconnected)) => self.fail(tr("It could not be counted.")),
            Some(Err(TryRecvError::Empty)) | None => {}
        }
    }

    fn fail(&mut self, cause: &str) {
        (self.counted, self.running) = (Some(Err(cause.to_owned())), None);
    }

    fn start(&mut self, ctx: &Context, program: Arc<Program>, Setup { camera, budget, playback }: Setup) {
        if program.capacity() > MOST_PARTICLES {
            return self.fail(tr("It is too large to count here. Run motefx check --budget."));
        }
        let ((wanted, watch), (report, result), ctx) = (channel(), channel(), ctx.clone());
        let run = move || {
            if watch.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let costs = budget::count(&program, camera.as_ref(), &budget, &playback, &|| {
                watch.try_recv() == Err(TryRecvError::Empty)
            });
            let lineages = (0..program.emitters().len()).map(|emitter| lineage(&program, emitter)).collect();
            if report.send(costs.map(|costs| Counted { costs, lineages })).is_ok() {
                ctx.request_repaint();
            }
        };
        if let Err(cause) = std::thread::Builder::new().name("budget".into()).spawn(run) {
            log::warn!("the cost is not counted, since no thread could be started: {cause}");
        }
        self.running = Some((result, wanted));
    }
}
