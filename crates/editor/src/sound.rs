//! Plays the sounds of the tab that is showing, in step with its playhead.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use egui::Context;
use motefx_sound::{Hit, Output, Transport};

use crate::job::Job;
use crate::language::tr;
use crate::preview::{Playback, Staged};
use crate::requests::Requests;
use crate::tab::{Tab, TabId};

/// All that decides which sounds start when.
#[derive(Clone)]
struct Wanted {
    staged: Arc<Staged>,
    playback: motefx_bake::Playback,
    /// The pass in view and the next, so that the next is ready when it comes.
    range: [f64; 2],
}

impl PartialEq for Wanted {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.staged.program, &other.staged.program)
            && (&self.staged.sounds, &self.playback, self.range) == (&other.staged.sounds, &other.playback, other.range)
    }
}

/// Work that gives hits unless it is cancelled, and the flag that cancels it.
type Search = (Job<Option<Vec<Hit>>>, Arc<AtomicBool>);

pub struct SoundPlayer {
    output: Option<Output>,
    tab: TabId,
    hits: Arc<[Hit]>,
    /// What the hits are, or are being, worked out for.
    wanted: Option<Wanted>,
    job: Option<Search>,
    /// What the output was last told.
    told: Option<Transport>,
    has_warned: bool,
}

fn transport(playback: &Playback) -> Transport {
    let (span, region) = (playback.span(), playback.region.map(|region| [region.min, region.max].map(f64::from)));
    let repeat = region.or((!span.endless).then_some([0.0, span.seconds])).filter(|_| playback.looping);
    let repeat = repeat.map(|ends| ends.map(|end| playback.origin() + end));
    Transport { time: playback.time(), speed: playback.speed.into(), repeat }
}

impl SoundPlayer {
    /// With no `device` it is silent.
    pub fn new(device: Option<&str>) -> Self {
        let output = device.map(Output::with_device);
        Self { output, tab: 0, hits: Arc::new([]), wanted: None, job: None, told: None, has_warned: false }
    }

    /// Call it once a frame.
    pub fn follow(&mut self, ctx: &Context, tab: &Tab, is_silent: bool, requests: &mut Requests) {
        let playback = &tab.preview.playback;
        let staged = playback.staged.clone().filter(|staged| !staged.sounds.is_empty() && self.output.is_some());
        let wanted = staged.map(|staged| {
            let ahead = playback.region.map_or(0.0, |region| f64::from(region.max)).max(2.0 * playback.span().seconds);
            let mut played = playback.inputs.for_bake(staged.program.effect());
            // The distance follows the camera, and would have the sounds worked out again all through an orbit.
            played.distance = 0.0;
            Wanted { staged, playback: played, range: [playback.origin(), playback.origin() + ahead] }
        });
        if std::mem::replace(&mut self.tab, tab.id) != tab.id || wanted.is_none() {
            (self.hits, self.wanted) = (Arc::default(), None);
            self.job.take().into_iter().for_each(|(_, cancelled)| cancelled.store(true, Relaxed));
        }
        self.follow_hits(ctx, wanted);
        let Some(output) = &mut self.output else { return };
        let now = (playback.is_playing() && !is_silent && !self.hits.is_empty()).then(|| transport(playback));
        // A playhead that is waiting for its picture would drag the sound back again and again.
        if std::mem::replace(&mut self.told, now) != now {
            output.follow(&self.hits, now);
        }
        if let Some(cause) = output.failure().filter(|_| !self.has_warned) {
            requests.hint(tr!("Sounds are not heard, since {cause}. Videos still have them.", cause));
            self.has_warned = true;
        }
    }

    /// A cue that an event starts takes simulating to find, so the hits are worked out on another thread.
    fn follow_hits(&mut self, ctx: &Context, wanted: Option<Wanted>) {
        if let Some(done) = self.job.as_mut().and_then(|(job, _)| job.take()) {
            self.hits = done.ok().flatten().map_or(self.hits.clone(), Arc::from);
            self.job = None;
        }
        let Some(wanted) = wanted.filter(|wanted| self.wanted.as_ref() != Some(wanted)) else { return };
        if let Some((_, cancelled)) = &self.job {
            self.wanted = None;
            return cancelled.store(true, Relaxed);
        }
        let (Wanted { staged, playback, range }, cancelled) = (wanted.clone(), Arc::new(AtomicBool::new(false)));
        let flag = cancelled.clone();
        let work = move || match staged.sounds.hits(&staged.program, &playback, range, &mut || !flag.load(Relaxed)) {
            Err(motefx_bake::Error::Cancelled) => None,
            found => Some(found.inspect_err(|why| log::warn!("the sounds cannot be timed: {why}")).unwrap_or_default()),
        };
        (self.job, self.wanted) = (Some((Job::start(ctx, work), cancelled)), Some(wanted));
    }
}
