//! The thread that compiles, simulates and draws the preview, so that none of that can hold up the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

use egui::Context;

use super::messages::{Outcome, Task, Update};
use super::renderer::PictureRenderer;
use super::simulation::{Simulation, TaskContext};
use crate::language::{Language, tr};

const NO_ADAPTER: &str = "There is no graphics adapter to draw with. Run `motefx info` to see why.";
const FAULT: &str = "A fault in MoteFX stopped the preview. Help > Show the log file has the details to report.";

type Gpu = (wgpu::Device, wgpu::Queue);

/// A task, with the document that it is for.
pub(super) struct Assignment {
    pub task: Task,
    pub number: u64,
    pub language: Language,
    pub simulation: Arc<Mutex<Simulation>>,
    pub updates: Sender<Update>,
}

enum Message {
    Work(Box<Assignment>),
    Stop,
}

/// One serves every tab, so that they share its shaders.
pub struct Worker {
    inbox: Arc<Inbox>,
    thread: Option<JoinHandle<()>>,
    /// The simulation that the last task was for.
    serving: Weak<Mutex<Simulation>>,
    /// How long a frame of the window waits for its picture before it goes on with the last.
    pub(super) patience: Duration,
}

impl Worker {
    pub fn start(ctx: &Context, gpu: Option<Gpu>, patience: Duration) -> Self {
        let (inbox, ctx) = (Arc::<Inbox>::default(), ctx.clone());
        let its = inbox.clone();
        let thread = std::thread::Builder::new().name("preview".into()).spawn(move || work(&ctx, gpu.as_ref(), &its));
        let thread = thread.inspect_err(|cause| log::error!("the preview's thread cannot start: {cause}")).ok();
        Self { inbox, thread, serving: Weak::new(), patience }
    }

    pub(super) fn is_serving(&self, simulation: &Arc<Mutex<Simulation>>) -> bool {
        self.serving.as_ptr() == Arc::as_ptr(simulation)
    }

    pub(super) fn assign(&mut self, assignment: Assignment) {
        self.serving = Arc::downgrade(&assignment.simulation);
        if self.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            assignment.updates.send(Update::Finished(Outcome { task: assignment.number, ..fault() })).ok();
        } else {
            self.inbox.put(Message::Work(Box::new(assignment)));
        }
    }
}

impl Drop for Worker {
    /// A thread that is inside the graphics driver as the process exits can crash it.
    fn drop(&mut self) {
        self.inbox.put(Message::Stop);
        self.thread.take().and_then(|thread| thread.join().ok());
    }
}

/// Holds only the newest message, so that the snapshots of those that it replaces are free at once.
#[derive(Default)]
struct Inbox {
    newest: Mutex<Option<Message>>,
    filled: Condvar,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Option<Message>> {
        self.newest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn put(&self, message: Message) {
        let replaced = self.lock().replace(message);
        if replaced.is_none() {
            self.filled.notify_one();
        }
    }

    fn has(&self, matches: impl Fn(&Message) -> bool) -> bool {
        self.lock().as_ref().is_some_and(matches)
    }

    fn wait(&self) -> Message {
        let newest = self.filled.wait_while(self.lock(), |newest| newest.is_none());
        newest.ok().and_then(|mut newest| newest.take()).unwrap_or(Message::Stop)
    }
}

fn fault() -> Outcome {
    Outcome { failure: Some(tr(FAULT).into()), ..Outcome::default() }
}

fn work(ctx: &Context, gpu: Option<&Gpu>, inbox: &Inbox) {
    let mut renderer = None;
    while let Message::Work(assignment) = inbox.wait() {
        let Assignment { task, number, language, simulation, updates } = &*assignment;
        language.make_current();
        let send = |update| {
            // The costs are always followed by the end of the task.
            let is_news = !matches!(update, Update::Costs { .. });
            // Nobody is listening if the tab was closed.
            if updates.send(update).is_ok() && is_news {
                ctx.request_repaint();
            }
        };
        let is_other = |message: &Message| match message {
            Message::Work(next) => !(Arc::ptr_eq(&next.simulation, simulation) && next.task.has_same_particles(task)),
            Message::Stop => true,
        };
        let mut simulation = simulation.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            let renderer = renderer.get_or_insert_with(|| {
                let (device, queue) = gpu.ok_or(tr(NO_ADAPTER))?;
                PictureRenderer::new(device, queue).map_err(|error| error.to_string())
            });
            let (is_superseded, is_obsolete) = (&|| inbox.has(|_| true), &|| inbox.has(is_other));
            simulation.run(task, &mut TaskContext { renderer, send: &send, is_superseded, is_obsolete })
        };
        let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
            // Either may be half changed.
            simulation.reset();
            renderer = None;
            Some(fault())
        });
        drop(simulation);
        if let Some(outcome) = outcome {
            send(Update::Finished(Outcome { task: *number, ..outcome }));
        }
    }
}
