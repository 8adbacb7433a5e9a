//! The log file, which is what to attach to a report.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use log::{Level, LevelFilter, Log, Metadata, Record};

/// A file that would pass this size is set aside in place of the last that was, so there are two at most.
const LARGEST_FILE: u64 = 1 << 20;
const LONGEST_ENTRY: usize = 32 << 10;

/// The folder that holds the log, within the editor's own.
pub fn folder(editor_folder: &Path) -> PathBuf {
    editor_folder.join("logs")
}

struct LogFile {
    path: Mutex<PathBuf>,
    began: Instant,
}

impl LogFile {
    fn new(folder: &Path) -> Self {
        Self { path: Mutex::new(folder.join("motefx.log")), began: Instant::now() }
    }

    /// The file is opened anew each time, since other editors write to it and set it aside too.
    fn append(&self, level: Level, source: &str, message: impl Display) -> io::Result<()> {
        let (process, seconds) = (std::process::id(), self.began.elapsed().as_secs_f64());
        let mut entry = format!("[{process} {seconds:.3} {level} {source}] {message}");
        entry.truncate(entry.floor_char_boundary(LONGEST_ENTRY));
        entry.push('\n');
        let path = self.path.lock().unwrap_or_else(PoisonError::into_inner);
        path.parent().map(fs::create_dir_all).transpose()?;
        if path.metadata().is_ok_and(|file| file.len() + entry.len() as u64 > LARGEST_FILE) {
            fs::rename(&*path, path.with_extension("old.log"))?;
        }
        File::options().create(true).append(true).open(&*path)?.write_all(entry.as_bytes())
    }
}

/// The file gets every warning and MoteFX's own news. It and standard error also get what `RUST_LOG` asks for.
struct Logger {
    file: LogFile,
    stderr: env_logger::Logger,
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        let most = if metadata.target().starts_with("motefx") { Level::Info } else { Level::Warn };
        metadata.level() <= most || self.stderr.enabled(metadata)
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            self.stderr.log(record);
            // There is nowhere to report that the log cannot be written.
            self.file.append(record.level(), record.target(), record.args()).ok();
        }
    }

    fn flush(&self) {}
}

/// Sends the process's log messages and panics to a file in `folder`, unless it already has a logger.
pub fn start(folder: &Path) {
    let stderr = env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("motefx=error")).build();
    let most = stderr.filter().max(LevelFilter::Info);
    let logger: &Logger = Box::leak(Box::new(Logger { file: LogFile::new(folder), stderr }));
    if log::set_logger(logger).is_err() {
        return;
    }
    log::set_max_level(most);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let (thread, trace) = (std::thread::current(), std::backtrace::Backtrace::force_capture());
        let message = format_args!("thread '{}' {panic}\n{trace}", thread.name().unwrap_or("unnamed"));
        logger.file.append(Level::Error, "panic", message).ok();
        print(panic);
    }));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let (version, system) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    log::info!("MoteFX {version} started on {system} {}, at Unix time {now}", std::env::consts::ARCH);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_two_files_of_a_mebibyte_at_most_and_keeps_the_newest_entries() {
        let folder = tempfile::tempdir().unwrap();
        let file = LogFile::new(folder.path());
        for entry in 0..150 {
            file.append(Level::Warn, "test", format!("entry {entry} {}", "é".repeat(40_000))).unwrap();
        }
        let files: Vec<_> = fs::read_dir(folder.path()).unwrap().flatten().collect();
        assert_eq!(files.len(), 2);
        assert!(files.iter().all(|file| file.metadata().unwrap().len() <= 1 << 20));
        assert!(fs::read_to_string(folder.path().join("motefx.log")).unwrap().contains("WARN test] entry 149 "));
    }

    #[test]
    fn the_file_gets_panics_and_other_crates_warnings() {
        let folder = tempfile::tempdir().unwrap();
        start(folder.path());
        log::warn!(target: "wgpu_hal", "the driver is old");
        let thread = std::thread::Builder::new().name("doomed".into()).spawn(|| panic!("on purpose")).unwrap();
        assert!(thread.join().is_err());
        let log = fs::read_to_string(folder.path().join("motefx.log")).unwrap();
        for expected in ["started on", "WARN wgpu_hal] the driver is old", "thread 'doomed' panicked at", "on purpose"]
        {
            assert!(log.contains(expected), "{expected:?} is not in {log}");
        }
    }
}
