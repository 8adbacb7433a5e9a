//! Hears every log message with its thread, and can stop a thread at one for as long as a test likes.
//!
//! That stands in for work that takes minutes, with no clock involved.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use log::{Log, Metadata, Record};

#[derive(Default)]
struct State {
    /// The thread that runs the window, and the test.
    window: Option<ThreadId>,
    heard: Vec<(ThreadId, String)>,
    /// Any other thread stops at a message that holds this.
    stop_at: Option<&'static str>,
    stopped: usize,
}

static STATE: Mutex<State> = Mutex::new(State { window: None, heard: Vec::new(), stop_at: None, stopped: 0 });
static CHANGED: Condvar = Condvar::new();

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the other tests waiting.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Listener;

impl Log for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        ["motefx", "wgpu_core::device::global"].iter().any(|source| metadata.target().starts_with(source))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let (mut state, thread, message) = (state(), thread::current().id(), record.args().to_string());
        let Some(window) = state.window else { return };
        let stops = |state: &mut State| thread != window && state.stop_at.is_some_and(|text| message.contains(text));
        state.heard.push((thread, message.clone()));
        if stops(&mut state) {
            state.stopped += 1;
            CHANGED.wait_while(state, stops).unwrap_or_else(PoisonError::into_inner).stopped -= 1;
        }
    }

    fn flush(&self) {}
}

/// Listens until it is dropped.
pub struct Probe;

impl Probe {
    pub fn start() -> Self {
        // Only the first test installs it.
        log::set_logger(&Listener).ok();
        log::set_max_level(log::LevelFilter::Trace);
        state().window = Some(thread::current().id());
        Self
    }

    pub fn stop_at(&self, text: &'static str) {
        state().stop_at = Some(text);
    }

    pub fn has_stopped_a_thread(&self) -> bool {
        state().stopped > 0
    }

    pub fn release(&self) {
        state().stop_at = None;
        CHANGED.notify_all();
    }

    /// How many messages with this text came from the window's thread, and how many from others.
    pub fn count(&self, text: &str) -> (usize, usize) {
        let state = state();
        let threads = state.heard.iter().filter(|(_, message)| message.contains(text)).map(|(thread, _)| *thread);
        let (own, others): (Vec<_>, Vec<_>) = threads.partition(|&thread| Some(thread) == state.window);
        (own.len(), others.len())
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.release();
        log::set_max_level(log::LevelFilter::Off);
        let mut state = state();
        *state = State { stopped: state.stopped, ..State::default() };
    }
}
