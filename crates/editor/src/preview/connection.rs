//! One document's end of the exchange with the preview's thread.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use motefx_assets::Loader;

use super::messages::{Task, Update};
use super::simulation::Simulation;
use super::worker::{Assignment, Worker};

pub struct Connection {
    /// The worker holds the lock while it works, so the window never takes it.
    simulation: Arc<Mutex<Simulation>>,
    sender: Sender<Update>,
    updates: Receiver<Update>,
    /// The last task that was posted, and how many have been.
    pub task: Option<Task>,
    pub posted: u64,
}

impl Connection {
    pub fn new(loader: Loader) -> Self {
        let (sender, updates) = channel();
        Self { simulation: Arc::new(Mutex::new(Simulation::new(loader))), sender, updates, task: None, posted: 0 }
    }

    /// Gives the worker a task, unless it already has one with the same result.
    pub fn post(&mut self, worker: &mut Worker, task: Task) {
        if worker.is_serving(&self.simulation) && self.task.as_ref().is_some_and(|last| last.has_same_result(&task)) {
            return;
        }
        (self.task, self.posted) = (Some(task.clone()), self.posted + 1);
        let (simulation, updates) = (self.simulation.clone(), self.sender.clone());
        worker.assign(Assignment {
            task,
            number: self.posted,
            language: crate::Language::current(),
            simulation,
            updates,
        });
    }

    pub fn receive(&self, timeout: Duration) -> Option<Update> {
        self.updates.recv_timeout(timeout).ok()
    }

    /// Waits until the worker leaves the simulation.
    pub fn simulation(&self) -> MutexGuard<'_, Simulation> {
        self.simulation.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
