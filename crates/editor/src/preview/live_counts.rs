//! The live count over the timeline, worked out on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::Duration;

use egui::Context;

use super::inputs::Inputs;
use super::playback::Playback;
use super::player::Player;
use super::staged::Staged;
use super::stats::LiveCounts;

const SAMPLES: usize = 240;
/// A drag edits every frame, so counting waits until the edits pause.
const PATIENCE: Duration = Duration::from_millis(150);

/// A count that is under way or done. Dropping it cancels it.
pub struct LiveCounter {
    from: f64,
    result: Receiver<LiveCounts>,
    _wanted: Sender<()>,
}

impl LiveCounter {
    /// Starts a count in `slot`, unless the one there is of the pass in view.
    pub fn follow(slot: &mut Option<Self>, ctx: &Context, staged: &Arc<Staged>, playback: &Playback) {
        let seconds = playback.span().seconds;
        // Once the first particles have had time to die, one pass looks much like the next.
        let from = playback.origin().min((staged.program.linger() / seconds).ceil() * seconds);
        if slot.as_ref().is_none_or(|counter| (counter.from - from).abs() > 1e-6) {
            *slot = Some(Self::start(ctx, staged, &playback.inputs, from, seconds));
        }
    }

    /// The result, once.
    pub fn take(&self) -> Option<LiveCounts> {
        self.result.try_recv().ok()
    }

    fn start(ctx: &Context, staged: &Arc<Staged>, inputs: &Inputs, from: f64, seconds: f64) -> Self {
        let ((wanted, watch), (report, result)) = (channel(), channel());
        let (ctx, staged, inputs) = (ctx.clone(), staged.clone(), inputs.clone());
        let run = move || {
            if watch.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let wanted = || watch.try_recv() == Err(TryRecvError::Empty);
            // A pass that cannot be reached has an empty plot, rather than that of another version.
            let live = count(&staged, &inputs, from, seconds, &wanted).unwrap_or_default();
            if report.send(LiveCounts { live, seconds: seconds as f32 }).is_ok() {
                ctx.request_repaint();
            }
        };
        if let Err(cause) = std::thread::Builder::new().name("live count".into()).spawn(run) {
            log::warn!("the live count is not plotted, since no thread could be started: {cause}");
        }
        Self { from, result, _wanted: wanted }
    }
}

fn count(
    staged: &Arc<Staged>,
    inputs: &Inputs,
    from: f64,
    seconds: f64,
    wanted: &dyn Fn() -> bool,
) -> Option<Vec<usize>> {
    log::debug!("counting live particles from {from} s");
    let mut player = Player::on_cpu(staged, inputs, 1).ok()?;
    let times = (0..=SAMPLES).map(|sample| from + seconds * sample as f64 / SAMPLES as f64);
    times.map(|time| (wanted() && player.go_to(time, wanted).ok()?).then(|| player.live())).collect()
}
