//! Keeps a copy of unsaved work, to offer after a crash.
//!
//! Each tab with unsaved edits has two files: `NAME.json`, an ordinary effect, and `NAME.origin`, which says where the
//! effect came from. The editor holds a lock on the second. The system drops that lock however the editor ends, so a
//! copy that can be locked belongs to no running editor.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read as _, Seek as _, Write as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use egui::Context;
use motefx_effect::Effect;
use serde::{Deserialize, Serialize};

use super::tab::TabId;

/// The longest that an edit waits to be written.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The file that the work belongs in.
    pub path: Option<PathBuf>,
    /// The folder that its paths are relative to.
    pub folder: Option<PathBuf>,
}

/// A copy's files, locked.
pub struct Slot {
    file: PathBuf,
    lock: File,
}

/// Work left by an editor that did not close properly. Dropping it leaves it for the next start.
pub struct Orphan {
    pub effect: Result<Effect, String>,
    pub origin: Origin,
    pub slot: Slot,
}

enum Message {
    Keep(TabId, Box<Effect>, Origin),
    Adopt(TabId, Slot),
    Forget(TabId),
}

pub struct Autosave {
    messages: Option<Sender<Message>>,
    failures: Receiver<String>,
    writer: Option<JoinHandle<()>>,
}

impl Slot {
    fn create(folder: &Path) -> std::io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file = folder.join(format!("{}-{:016x}.json", std::process::id(), fastrand::u64(..)));
        let lock = File::create_new(file.with_extension("origin"))?;
        // Where the file system has no locks, a copy that may be offered twice is better than none.
        lock.try_lock().ok();
        Ok(Self { file, lock })
    }

    fn write(&mut self, effect: &Effect, origin: &Origin) -> Result<(), String> {
        let text = serde_json::to_vec(origin).unwrap_or_default();
        let described = self.lock.rewind().and_then(|()| self.lock.write_all(&text));
        described.and_then(|()| self.lock.set_len(text.len() as u64)).map_err(|error| error.to_string())?;
        motefx_assets::write_file(&self.file, effect.to_json().as_bytes())
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn delete(self) {
        fs::remove_file(&self.file).ok();
        drop(self.lock);
        fs::remove_file(self.file.with_extension("origin")).ok();
    }
}

/// The copies in `folder` that no running editor holds.
pub fn orphans(folder: &Path) -> Vec<Orphan> {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    let claim = |file: PathBuf| {
        let mut options = File::options();
        let mut lock =
            options.read(true).write(true).create(true).truncate(false).open(file.with_extension("origin")).ok()?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) || !file.exists() {
            return None;
        }
        let mut text = String::new();
        let origin = lock.read_to_string(&mut text).ok().and_then(|_| serde_json::from_str(&text).ok());
        let parse =
            |bytes: Vec<u8>| Effect::parse(&bytes).map(|parsed| parsed.effect).map_err(|error| error.to_string());
        let effect = motefx_assets::read_file(&file).and_then(parse);
        Some(Orphan { effect, origin: origin.unwrap_or_default(), slot: Slot { file, lock } })
    };
    files.into_iter().filter_map(claim).collect()
}

impl Autosave {
    pub fn start(ctx: &Context, folder: PathBuf) -> Self {
        let (messages, inbox) = channel();
        let (failed, failures) = channel();
        let ctx = ctx.clone();
        let report = move |why| {
            failed.send(why).ok();
            ctx.request_repaint();
        };
        let writer = std::thread::spawn(move || write_copies(&folder, &inbox, report));
        Self { messages: Some(messages), failures, writer: Some(writer) }
    }

    pub fn keep(&self, tab: TabId, effect: &Effect, origin: Origin) {
        self.send(Message::Keep(tab, Box::new(effect.clone()), origin));
    }

    /// Makes a recovered copy the tab's own, so that the work is on disk at every moment.
    pub fn adopt(&self, tab: TabId, slot: Slot) {
        self.send(Message::Adopt(tab, slot));
    }

    /// Deletes the tab's copy, now that its work is saved or given up.
    pub fn forget(&self, tab: TabId) {
        self.send(Message::Forget(tab));
    }

    /// Why copies have stopped being written, once for each time that they stop.
    pub fn next_failure(&self) -> Option<String> {
        self.failures.try_recv().ok()
    }

    fn send(&self, message: Message) {
        self.messages.as_ref().and_then(|messages| messages.send(message).ok());
    }
}

impl Drop for Autosave {
    /// Writes what is waiting. This runs as a panic unwinds too.
    fn drop(&mut self) {
        self.messages = None;
        self.writer.take().and_then(|writer| writer.join().ok());
    }
}

fn write_copies(folder: &Path, inbox: &Receiver<Message>, report: impl Fn(String)) {
    let mut slots: HashMap<TabId, Slot> = HashMap::new();
    let mut waiting = HashMap::new();
    let mut due: Option<Instant> = None;
    let mut failing = false;
    loop {
        let message =
            inbox.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now())));
        let closing = matches!(message, Err(RecvTimeoutError::Disconnected));
        match message {
            Ok(Message::Keep(tab, effect, origin)) => {
                waiting.insert(tab, (effect, origin));
                due.get_or_insert(Instant::now() + DELAY);
            }
            Ok(Message::Adopt(tab, slot)) => _ = slots.insert(tab, slot),
            Ok(Message::Forget(tab)) => {
                waiting.remove(&tab);
                slots.remove(&tab).into_iter().for_each(Slot::delete);
            }
            Err(_) => {}
        }
        if closing || due.is_some_and(|due| due <= Instant::now()) {
            let mut failure = None;
            waiting.retain(|&tab, (effect, origin)| {
                let slot = slots.remove(&tab).map_or_else(|| Slot::create(folder), Ok);
                let slot = slot.map_err(|error| format!("{}: {error}", folder.display()));
                let written = slot.and_then(|slot| slots.entry(tab).or_insert(slot).write(effect, origin));
                written.map_err(|why| failure = Some(why)).is_err()
            });
            // What failed is tried again, so that freeing the disk is enough.
            due = failure.is_some().then(|| Instant::now() + 3 * DELAY);
            if !std::mem::replace(&mut failing, failure.is_some()) {
                failure.into_iter().for_each(&report);
            }
        }
        if closing {
            return;
        }
    }
}
