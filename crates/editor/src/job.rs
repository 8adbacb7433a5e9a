//! Work that must not hold up the window.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Context;

use crate::language::Language;

/// A result being worked out on another thread. The window repaints when it is ready.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let wake = Wake(ctx.clone());
        let language = Language::current();
        std::thread::spawn(move || {
            language.make_current();
            let (_wake, sender) = (wake, sender);
            // Nobody is listening if the job was abandoned.
            sender.send(work()).ok();
        });
        Self(receiver)
    }

    /// The result once it is ready. It is an error if the work panicked.
    pub fn take(&mut self) -> Option<Result<T, String>> {
        match self.0.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("a fault in MoteFX stopped the work; try again".into())),
        }
    }
}

/// Repaints however the thread ends.
struct Wake(Context);

impl Drop for Wake {
    fn drop(&mut self) {
        self.0.request_repaint();
    }
}
