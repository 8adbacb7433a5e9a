//! Keeps a copy of unsaved work, to offer after a crash.
//!
//! Each tab with unsaved edits has two files: `NAME.json`, an ordinary effect, and `NAME.origin`, which says where the
//! effect came from. The editor holds a lock on the second. The system drops that lock however the editor ends, so a
//! copy that can be locked belongs to no running editor.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Seek as _, Write as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use egui::Context;
use motefx_assets::Comments;
use serde::{Deserialize, Serialize};

use crate::document::Version;
use crate::file_state::Digest;
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::TabId;

/// The longest that an edit waits to be written.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The file that the work belongs in.
    pub path: Option<PathBuf>,
    /// The folder that its paths are relative to.
    pub folder: Option<PathBuf>,
    /// What that file held when the work began.
    pub base: Option<Digest>,
}

/// A tab's unsaved work.
pub struct AutosaveCopy {
    pub version: Version,
    pub comments: Comments,
    pub origin: Origin,
}

/// A copy's files.
pub struct CopyFiles {
    file: PathBuf,
    /// The origin, locked. There is none while it cannot be opened for writing.
    lock: Option<File>,
}

/// Work left by an editor that did not close properly. Dropping it leaves it for the next start.
pub struct Orphan {
    pub copy: AutosaveCopy,
    pub files: CopyFiles,
}

/// A copy that could not be read, and has been set aside.
pub struct Damaged {
    /// The file that the work belonged in.
    pub path: Option<PathBuf>,
    pub why: String,
    pub kept_as: PathBuf,
}

enum Message {
    Keep(TabId, AutosaveCopy),
    Adopt(TabId, CopyFiles),
    Forget(TabId),
}

pub struct Autosave {
    messages: Option<Sender<Message>>,
    /// Why copies have stopped being written, or `None` when they no longer fail.
    news: Receiver<Option<String>>,
    warning: Option<String>,
    writer: Option<JoinHandle<()>>,
}

impl CopyFiles {
    fn new(folder: &Path) -> Self {
        Self { file: folder.join(format!("{}-{:016x}.json", std::process::id(), fastrand::u64(..))), lock: None }
    }

    fn origin_file(&self) -> PathBuf {
        self.file.with_extension("origin")
    }

    /// Fails with [`ErrorKind::WouldBlock`] if another editor holds the copy.
    fn lock(&mut self) -> io::Result<&mut File> {
        if let Some(lock) = self.lock.take() {
            return Ok(self.lock.insert(lock));
        }
        self.file.parent().map(fs::create_dir_all).transpose()?;
        let lock = File::options().read(true).write(true).create(true).truncate(false).open(self.origin_file())?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
            // Where the file system has no locks, a copy that may be offered twice is better than none.
            _ => Ok(self.lock.insert(lock)),
        }
    }

    /// A failure leaves the last copy as it was.
    fn write(&mut self, copy: &AutosaveCopy) -> Result<(), String> {
        let file = self.file.clone();
        let explain = |error: io::Error| format!("cannot write {}: {error}", file.display());
        let lock = self.lock().map_err(explain)?;
        let Version { effect, variant } = &copy.version;
        copy.comments.save_as(effect, variant.as_deref(), &file).map_err(|error| error.to_string())?;
        let text = serde_json::to_vec(&copy.origin).unwrap_or_default();
        lock.rewind()
            .and_then(|()| lock.write_all(&text))
            .and_then(|()| lock.set_len(text.len() as u64))
            .map_err(explain)
    }

    fn read_origin(&self) -> Option<Origin> {
        match &self.lock {
            // Windows lets no other handle read a locked file.
            Some(lock) => serde_json::from_reader(BufReader::new(lock)).ok(),
            None => serde_json::from_slice(&motefx_assets::read_file(&self.origin_file()).ok()?).ok(),
        }
    }

    /// Renames a copy that cannot be read, if it can, so that it is reported once. Returns where it now is.
    fn set_aside(self) -> PathBuf {
        let aside = self.file.with_extension("damaged");
        if fs::rename(&self.file, &aside).is_err() {
            return self.file;
        }
        self.delete();
        aside
    }

    pub fn delete(mut self) {
        fs::remove_file(&self.file).ok();
        self.lock = None;
        fs::remove_file(self.origin_file()).ok();
    }
}

/// The copies in `folder` that no running editor holds, and those of them that cannot be read.
pub fn orphans(folder: &Path) -> io::Result<(Vec<Orphan>, Vec<Damaged>)> {
    let mut paths: Vec<_> = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        listing => listing?.flatten().map(|entry| entry.path()).collect(),
    };
    paths.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let (mut orphans, mut damaged) = (Vec::new(), Vec::new());
    for file in paths {
        let mut files = CopyFiles { file, lock: None };
        // Work on a disk that is full or read-only cannot be locked, and is offered all the same.
        if files.lock().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) || !files.file.exists() {
            continue;
        }
        let origin = files.read_origin().unwrap_or_default();
        let mut loader = motefx_presets::loader(origin.path.as_deref());
        origin.folder.iter().for_each(|folder| loader.set_folder(folder));
        let read = motefx_assets::read_file(&files.file);
        match read.and_then(|contents| Ok((super::parse(&mut loader, &contents, origin.path.as_deref())?, contents))) {
            Ok((version, contents)) => {
                let copy = AutosaveCopy { version, comments: Comments::read(&contents, folder), origin };
                orphans.push(Orphan { copy, files });
            }
            Err(why) => damaged.push(Damaged { path: origin.path, why, kept_as: files.set_aside() }),
        }
    }
    Ok((orphans, damaged))
}

impl Autosave {
    pub fn start(ctx: &Context, folder: PathBuf) -> Self {
        let (messages, inbox) = channel();
        let (reporter, news) = channel();
        let ctx = ctx.clone();
        let report = move |failure| {
            reporter.send(failure).ok();
            ctx.request_repaint();
        };
        let writer = std::thread::spawn(move || write_copies(&folder, &inbox, report));
        Self { messages: Some(messages), news, warning: None, writer: Some(writer) }
    }

    pub fn keep(&self, tab: TabId, copy: AutosaveCopy) {
        self.send(Message::Keep(tab, copy));
    }

    /// Makes a recovered copy the tab's own, so that the work is on disk at every moment.
    pub fn adopt(&self, tab: TabId, files: CopyFiles) {
        self.send(Message::Adopt(tab, files));
    }

    /// Deletes the tab's copy, now that its work is saved or given up.
    pub fn forget(&self, tab: TabId) {
        self.send(Message::Forget(tab));
    }

    /// Shows a warning from when copies stop being written until they no longer fail.
    pub fn poll(&mut self, requests: &mut Requests) {
        for failure in self.news.try_iter() {
            self.warning.iter().for_each(|warning| requests.withdraw(warning));
            self.warning = failure.map(|why| tr!("Autosave is not working, so save your work yourself: {why}", why));
            self.warning.iter().for_each(|warning| requests.warning(warning));
        }
    }

    pub fn is_failing(&self) -> bool {
        self.warning.is_some()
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

fn write_copies(folder: &Path, inbox: &Receiver<Message>, report: impl Fn(Option<String>)) {
    let mut copies: HashMap<TabId, CopyFiles> = HashMap::new();
    let mut waiting = HashMap::new();
    let mut due: Option<Instant> = None;
    let mut failing = false;
    loop {
        let message =
            inbox.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now())));
        let closing = matches!(message, Err(RecvTimeoutError::Disconnected));
        match message {
            Ok(Message::Keep(tab, copy)) => {
                waiting.insert(tab, copy);
                due.get_or_insert(Instant::now() + DELAY);
            }
            Ok(Message::Adopt(tab, files)) => _ = copies.insert(tab, files),
            Ok(Message::Forget(tab)) => {
                waiting.remove(&tab);
                copies.remove(&tab).into_iter().for_each(CopyFiles::delete);
            }
            Err(_) => {}
        }
        if closing || due.is_some_and(|due| due <= Instant::now()) {
            let mut failure = None;
            waiting.retain(|&tab, copy| {
                let written = copies.entry(tab).or_insert_with(|| CopyFiles::new(folder)).write(copy);
                written.map_err(|why| failure = Some(why)).is_err()
            });
            // What failed is tried again, so that freeing the disk is enough.
            due = failure.is_some().then(|| Instant::now() + 3 * DELAY);
            if std::mem::replace(&mut failing, failure.is_some()) != failing {
                report(failure);
            }
        }
        if closing {
            // A lock whose copy was never written would stay for ever.
            return copies.into_values().filter(|files| !files.file.exists()).for_each(CopyFiles::delete);
        }
    }
}
