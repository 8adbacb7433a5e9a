//! Notices files that change on disk, without waking the window unless one does.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use egui::Context;

use super::stamp::Stamp;
use super::tab::TabId;

/// Polling works alike on every system, on network drives, and through editors that save by renaming.
const INTERVAL: Duration = Duration::from_millis(500);

pub struct Watcher {
    lists: Sender<(TabId, Vec<(PathBuf, Stamp)>)>,
    changes: Receiver<TabId>,
    watched: HashMap<TabId, Vec<PathBuf>>,
}

impl Watcher {
    pub fn start(ctx: &Context) -> Self {
        let (lists, new_lists) = channel::<(TabId, Vec<(PathBuf, Stamp)>)>();
        let (changed, changes) = channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            let mut tabs = HashMap::new();
            loop {
                match new_lists.recv_timeout(INTERVAL) {
                    Ok((tab, files)) => _ = tabs.insert(tab, files),
                    Err(RecvTimeoutError::Timeout) => tabs.retain(|&tab, files| {
                        if restamp(files) && changed.send(tab).is_ok() {
                            ctx.request_repaint();
                        }
                        !files.is_empty()
                    }),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { lists, changes, watched: HashMap::new() }
    }

    /// Replaces the files that are watched for a tab.
    pub fn watch(&mut self, tab: TabId, files: Vec<PathBuf>) {
        if self.watched.get(&tab).map_or(&[][..], Vec::as_slice) != files {
            self.lists.send((tab, files.iter().map(|file| (file.clone(), Stamp::of(file))).collect())).ok();
            self.watched.insert(tab, files);
            self.watched.retain(|_, files| !files.is_empty());
        }
    }

    /// A tab one of whose files has changed.
    pub fn next_change(&self) -> Option<TabId> {
        self.changes.try_recv().ok()
    }
}

/// Returns whether any stamp changed.
fn restamp(files: &mut [(PathBuf, Stamp)]) -> bool {
    files.iter_mut().fold(false, |changed, (path, stamp)| {
        let now = Stamp::of(path);
        changed | (std::mem::replace(stamp, now) != now)
    })
}
