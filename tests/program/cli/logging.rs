//! `RUST_LOG`, and the editor's log file.

use crate::support::{Run, command};

#[test]
fn a_command_logs_only_when_asked_and_never_to_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let quiet = Run::of(&mut command(folder.path(), &["info"])).succeeds();
    let asked = Run::of(command(folder.path(), &["info"]).env("RUST_LOG", "motefx=info,wgpu_core=trace")).succeeds();
    assert_eq!(asked.stdout, quiet.stdout);
    for source in ["motefx_render", "wgpu_core"] {
        assert!(asked.stderr.contains(source) && !quiet.stderr.contains(source), "{source}: {asked:?} {quiet:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_editor_writes_why_it_stopped_to_its_log() {
    let folder = tempfile::tempdir().unwrap();
    let quiet = Run::of(&mut command(folder.path(), &[]));
    let log = std::fs::read_to_string(folder.path().join("config/logs/motefx.log")).unwrap();
    assert!(log.contains("started on linux") && log.contains("no display can be opened"), "{log}");
    assert!(!quiet.stderr.contains("started on") && quiet.stderr.matches("no display can be opened").count() == 1);
    assert!(Run::of(command(folder.path(), &[]).env("RUST_LOG", "info")).stderr.contains("started on linux"));
}
