//! Stopping a change between any two steps, as a kill does.

use std::collections::BTreeMap;
use std::io::Write;

use super::*;

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).expect("a folder").flatten().map(|entry| entry.path());
    let each = paths.filter(|path| !path.ends_with(FOLDER)).flat_map(|path| {
        let mut inner = if path.is_dir() { files(&path) } else { BTreeMap::new() };
        inner.insert(path.clone(), fs::read(&path).unwrap_or_default());
        inner
    });
    each.collect()
}

/// A project, and a change with every kind of step that has made the first `steps` of its eight.
fn under_way(steps: usize) -> (TempDir, BTreeMap<PathBuf, Vec<u8>>, Change) {
    let root = tempfile::tempdir().expect("a folder");
    let path = |name: &str| root.path().join(name);
    fs::create_dir(path("old")).expect("it is made");
    for name in ["a", "b", "old/stale"] {
        fs::write(path(name), name).expect("it is written");
    }
    let (before, mut change) = (files(root.path()), Change::begin(root.path(), "move").expect("it begins"));
    change.rename(&path("a"), &path("deep/er/a"));
    change.replace(&path("deep/er/a"), Some(b"a"), Some(b"mended")).expect("it is kept");
    change.write(&path("b"), b"new b").and_then(|()| change.write(&path("out/c"), b"c")).expect("they are kept");
    change.remove(&path("old/stale")).and_then(|()| change.start()).expect("it starts");
    assert!(change.journal.steps() == 8 && files(root.path()) == before);
    (0..steps).try_for_each(|step| change.journal.make(step)).expect("they are made");
    (root, before, change)
}

#[test]
fn a_change_that_stops_after_any_step_is_taken_back_but_not_while_it_runs() {
    for steps in 0..=8 {
        let (root, before, change) = under_way(steps);
        assert_eq!(Change::recover(root.path()), Ok(false));
        assert!(Change::begin(root.path(), "pack").is_err_and(|why| why.contains("already")));
        assert_eq!(files(root.path()) == before, steps == 0);
        drop(change);
        fs::write(root.path().join(".motefx-half.tmp"), "new").unwrap();
        assert_eq!((Change::recover(root.path()), files(root.path())), (Ok(true), before), "{steps}");
        assert_eq!(Change::recover(root.path()), Ok(false));
    }
}

#[test]
fn a_file_that_was_edited_after_the_stop_is_kept_and_named() {
    let (root, mut before, _) = under_way(6);
    fs::write(root.path().join("b"), "edited").unwrap();
    assert!(Change::recover(root.path()).is_err_and(|why| why.contains("edited since") && why.ends_with('b')));
    before.insert(root.path().join("b"), b"edited".into());
    assert_eq!(files(root.path()), before);
}

#[test]
fn a_journal_that_is_damaged_or_came_with_a_copy_of_the_project_changes_nothing() {
    let (root, ..) = under_way(8);
    let (journal, after) = (records_folder(root.path()).join(UNFINISHED), files(root.path()));
    let bytes = fs::read(&journal).unwrap();
    // Moved aside, so that no copy can be given its number.
    fs::rename(&journal, journal.with_extension("first")).unwrap();
    for (length, cause) in [(bytes.len(), "is a copy"), (bytes.len() - 1, "is damaged"), (0, "is damaged")] {
        fs::write(&journal, &bytes[..length]).unwrap();
        assert!(Change::recover(root.path()).is_err_and(|why| why.contains(cause)), "{length}");
        assert!(files(root.path()) == after && !journal.exists());
    }
}

#[test]
fn a_journal_with_any_bit_wrong_undoes_nothing() {
    let (root, before, change) = under_way(8);
    rename(&change.folder, UNFINISHED, LAST).unwrap();
    drop(change);
    let (journal, after) = (records_folder(root.path()).join(LAST), files(root.path()));
    let bytes = fs::read(&journal).unwrap();
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1 << (index % 8);
        File::options().write(true).open(&journal).and_then(|mut file| file.write_all(&damaged)).unwrap();
        assert!(Change::undo(root.path()).is_err_and(|why| why.contains("is damaged")), "{index}");
    }
    assert_eq!(files(root.path()), after);
    fs::write(&journal, bytes).unwrap();
    assert_eq!((Change::undo(root.path()), files(root.path())), (Ok("move".into()), before));
}
