//! The audio device, on a thread of its own. It is open only while there is something to hear.

#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "alsa.rs")]
mod device;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Frame, Hit, Mixer, Transport};

/// A picture that has not moved for this long has stopped, as it does in a minimised window.
const STALL: Duration = Duration::from_millis(400);
/// The device is closed after this long with nothing to play.
const IDLE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct State {
    hits: Arc<[Hit]>,
    /// Where the picture last was, and when. There is none while it is paused.
    picture: Option<(Transport, Instant)>,
    last_played: Option<Instant>,
    /// Why the device failed. It is tried again once playback has paused.
    failure: Option<String>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn needs_device(&self) -> bool {
        let state = self.lock();
        !state.is_closed && state.last_played.is_some_and(|played| played.elapsed() < IDLE)
    }
}

/// What a device takes its frames from.
struct Stream {
    shared: Arc<Shared>,
    mixer: Mixer,
    /// When the picture was where the mixer last heard that it was.
    followed: Option<Instant>,
}

impl Stream {
    fn new(shared: &Arc<Shared>, rate: u32) -> Self {
        Self { shared: shared.clone(), mixer: Mixer::new(rate), followed: None }
    }

    fn fill(&mut self, out: &mut [Frame]) {
        let state = self.shared.lock();
        let (hits, picture) = (state.hits.clone(), state.picture.filter(|(_, at)| at.elapsed() < STALL));
        drop(state);
        // Only news is followed, so that the sound runs evenly between the picture's frames.
        if std::mem::replace(&mut self.followed, picture.map(|(_, at)| at)) != self.followed {
            self.mixer.follow(&hits, picture.map(|(transport, _)| transport));
        }
        self.mixer.fill(out);
    }
}

/// Plays sounds in step with a picture. With no device it is silent, and nothing else changes.
pub struct Output {
    shared: Arc<Shared>,
    /// ALSA's name for the device, until the thread has taken it.
    device: Option<String>,
}

impl Default for Output {
    /// One for the system's default device. Nothing is opened until there is something to hear.
    fn default() -> Self {
        Self::with_device("default")
    }
}

impl Output {
    /// One for the ALSA device of this name. Windows and macOS always use their default.
    pub fn with_device(name: &str) -> Self {
        Self { shared: Arc::default(), device: Some(name.to_owned()) }
    }

    /// Says what there is to hear, in order of time, and where the picture is now, or that it is paused. Call it for
    /// every frame of the picture. It never waits for the device.
    pub fn follow(&mut self, hits: &Arc<[Hit]>, picture: Option<Transport>) {
        let picture = picture.filter(|_| !hits.is_empty()).map(|transport| (transport, Instant::now()));
        let mut state = self.shared.lock();
        if picture.is_some() && state.picture.is_none() {
            state.failure = None;
        }
        (state.hits, state.picture) = (hits.clone(), picture);
        let Some((_, now)) = picture else { return };
        state.last_played = Some(now);
        self.shared.changed.notify_one();
        if let Some(name) = self.device.take() {
            let shared = self.shared.clone();
            let started = std::thread::Builder::new().name("sound".into()).spawn(move || serve(&shared, &name));
            state.failure = started.err().map(|cause| format!("its thread cannot start: {cause}"));
        }
    }

    /// Why nothing is heard, if the device could not be used.
    pub fn failure(&self) -> Option<String> {
        self.shared.lock().failure.clone()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.changed.notify_one();
    }
}

fn serve(shared: &Arc<Shared>, name: &str) {
    let rests = |state: &mut State| {
        !state.is_closed && (state.failure.is_some() || state.picture.is_none_or(|(_, at)| at.elapsed() >= STALL))
    };
    while shared.changed.wait_while(shared.lock(), rests).is_ok_and(|state| !state.is_closed) {
        if let Err(cause) = device::play(shared, name) {
            log::info!("no sound is played, since {cause}");
            shared.lock().failure = Some(cause);
        }
    }
}
