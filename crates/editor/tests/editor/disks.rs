//! A disk that is full, and a folder that is read-only. The system itself refuses the writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command as Process;

use egui::Key;
use motefx_editor::commands::Command;
use motefx_effect::Value;

use super::faults::{autosaves, crash, edited};
use super::session::{CTRL, Session, sample};

const ALONE: &str = "MOTEFX_TEST_ALONE";

/// Runs `body` as the test called `name` in a process of its own, since a limit on the size of files is a whole
/// process's. There a write past the limit fails rather than kills, and permissions bind root too.
fn alone(name: &str, body: impl FnOnce()) {
    if std::env::var_os(ALONE).is_some() {
        return body();
    }
    let is_root = tempfile::tempfile().and_then(|file| file.metadata()).expect("a temporary file").uid() == 0;
    let powers = "-dac_override,-dac_read_search";
    let humble = if is_root { format!("setpriv --bounding-set={powers} --inh-caps={powers}") } else { String::new() };
    let mut process = Process::new("sh");
    process.args(["-c", &format!("trap '' XFSZ; exec {humble} \"$0\" --exact disks::{name}")]);
    let run = process.arg(std::env::current_exe().expect("it has a path")).env(ALONE, "1").output().expect("it starts");
    assert!(run.status.success() && String::from_utf8_lossy(&run.stdout).contains("1 passed"), "{run:?}");
}

fn limit_files_to(bytes: &str) {
    let limit = [format!("--pid={}", std::process::id()), format!("--fsize={bytes}:")];
    assert!(Process::new("prlimit").args(limit).status().expect("prlimit starts").success());
}

fn set_mode(session: &Session, names: &[&str], mode: u32) {
    for name in names {
        fs::set_permissions(session.path(name), Permissions::from_mode(mode)).expect("it is the test's own");
    }
}

fn autosaved(session: &Session) -> String {
    autosaves(session).iter().flat_map(fs::read_to_string).collect()
}

/// Saves, exports and autosaves while `set_fault` is on, and then lets it pass.
fn work_through(set_fault: impl Fn(&Session, bool), cause: &str) {
    let mut session = edited();
    session.write("game.json", motefx_assets::sign("the last export".into(), "export", &[]));
    session.wait_until("it is autosaved", |session| autosaved(session) == session.effect().to_json());
    let on_disk = |session: &Session| {
        let names = ["", "config", "config/recovery"]
            .map(|name| fs::read_dir(session.path(name)).expect("it is there").count());
        (["effect.json", "game.json", "config/settings.json"].map(|name| session.read(name)), autosaved(session), names)
    };
    let before = on_disk(&session);

    set_fault(&session, true);
    session.type_in("Size", "4");
    session.press(CTRL, Key::W);
    session.click("Save");
    assert!(session.shows("Cannot save effect.json") && session.shows(&format!("effect.json: {cause}")));
    session.click("Close");
    session.will_choose("game.json");
    session.run(Command::Export);
    assert!(session.shows("Cannot export game.json") && session.shows(&format!("game.json: {cause}")));
    session.click("Close");
    session.wait_until("autosave fails", |session| session.shows("Autosave is not working") && session.shows(cause));
    assert!(session.shows("Unsaved, and not autosaved"));
    session.drag(session.control("Inspector width").rect().center(), egui::vec2(-50.0, 0.0));
    assert!(session.shows("The settings could not be saved") && session.shows(&format!("settings.json: {cause}")));
    assert_eq!(on_disk(&session), before);

    set_fault(&session, false);
    session.wait_until("autosave works again", |session| !session.shows("Autosave is not working"));
    let mut session = crash(session);
    session.click("Recover");
    assert_eq!(session.emitter(0).size, Value::constant(4.0));
}

#[test]
fn a_full_disk_is_explained_and_loses_nothing() {
    alone("a_full_disk_is_explained_and_loses_nothing", || {
        // Room for the start of each file, so that every write is cut short.
        work_through(|_, full| limit_files_to(if full { "100" } else { "unlimited" }), "there is no room on the disk");
    });
}

#[test]
fn read_only_folders_are_explained_and_lose_nothing() {
    alone("read_only_folders_are_explained_and_lose_nothing", || {
        let folders = ["", "config", "config/recovery"];
        let set_fault = |session: &Session, locked| set_mode(session, &folders, if locked { 0o555 } else { 0o755 });
        work_through(set_fault, "the folder or the file is read-only");
    });
}

#[test]
fn a_save_is_confirmed_though_the_settings_cannot_be_written() {
    alone("a_save_is_confirmed_though_the_settings_cannot_be_written", || {
        let mut session = Session::with(&sample());
        set_mode(&session, &["config"], 0o555);
        session.type_in("Size", "3");
        session.wait_until("autosave fails", |session| session.shows("Permission denied"));
        session.press(CTRL, Key::S);
        assert!(session.shows("Saved effect.json") && session.shows("The settings could not be saved"));
        set_mode(&session, &["config"], 0o755);
    });
}

#[test]
fn autosaves_that_are_locked_away_are_offered_or_reported() {
    alone("autosaves_that_are_locked_away_are_offered_or_reported", || {
        let session = crash(edited());
        let copy = autosaves(&session).remove(0);
        let origin = copy.with_extension("origin");
        let [copy, origin] = [&copy, &origin].map(|path| path.to_str().expect("it is Unicode"));

        set_mode(&session, &["config/recovery"], 0o000);
        let session = crash(session);
        assert!(session.shows("cannot be offered: Permission denied"));

        set_mode(&session, &["config/recovery"], 0o555);
        set_mode(&session, &[copy], 0o000);
        let session = crash(session);
        assert!(session.shows("The autosave of effect.json cannot be read (permission") && session.shows(copy));

        set_mode(&session, &[copy, origin], 0o444);
        let mut session = crash(session);
        session.click("Recover");
        assert_eq!(session.emitter(0).size, Value::constant(3.0));
        assert_eq!(session.document().path(), Some(&*session.path("effect.json")));
        set_mode(&session, &["config/recovery"], 0o755);
    });
}
