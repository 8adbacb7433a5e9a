//! The live count over the timeline, worked out on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::Duration;

use egui::Context;
use motefx_sim::Program;

use super::Preview;
use super::player::{Inputs, Player};

const SAMPLES: usize = 240;
/// A drag edits every frame, so counting waits until the edits pause.
const PATIENCE: Duration = Duration::from_millis(150);

/// The live count at even steps from the timeline's start to `seconds`.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub live: Vec<usize>,
    pub seconds: f32,
}

/// A count in progress. Dropping it cancels the count.
pub struct Census {
    result: Receiver<Counts>,
    _wanted: Sender<()>,
}

impl Census {
    fn start(ctx: &Context, program: &Arc<Program>, inputs: &Inputs, from: f64, seconds: f64) -> Self {
        let ((wanted, watch), (report, result)) = (channel(), channel());
        let (ctx, program, inputs) = (ctx.clone(), program.clone(), inputs.clone());
        let count = move || {
            if watch.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                return None;
            }
            let wanted = || watch.try_recv() == Err(TryRecvError::Empty);
            let mut player = Player::new(&program, &inputs, 1).ok()?;
            let times = (0..=SAMPLES).map(|sample| from + seconds * sample as f64 / SAMPLES as f64);
            let live = times.map(|time| (wanted() && player.go_to(time, &wanted)).then(|| player.live()));
            report.send(Counts { live: live.collect::<Option<_>>()?, seconds: seconds as f32 }).ok()?;
            ctx.request_repaint();
            Some(())
        };
        // Without a thread the plot stays as it was, and nothing else is lost.
        std::thread::Builder::new().name("live count".into()).spawn(count).ok();
        Self { result, _wanted: wanted }
    }
}

impl Preview {
    /// Keeps the plot of the live count up to date. Returns whether it has just changed.
    pub(super) fn count(&mut self, ctx: &Context) -> bool {
        let Some(program) = self.program.as_ref().filter(|_| self.player.is_some() && !self.catching_up) else {
            return false;
        };
        // Once the first particles have had time to die, one pass looks much like the next.
        let from = self.origin.min((program.linger() / self.span.seconds).ceil() * self.span.seconds);
        self.census.take_if(|(_, counted_from)| (*counted_from - from).abs() > 1e-6);
        let start = || (Census::start(ctx, program, &self.inputs, from, self.span.seconds), from);
        self.census.get_or_insert_with(start).0.result.try_recv().map(|counts| self.counts = counts).is_ok()
    }

    /// The live count over the pass. After an edit it is the old one until the new is ready.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }
}
