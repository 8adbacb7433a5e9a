//! Saving on Windows, where open files, long paths and some names get in the way.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use motefx_assets::{read_file, write_file};

use crate::support::{Folder, assert_fails, names_in};

const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;
const SHARE_DELETE: u32 = 4;

fn hold(path: &Path, sharing: u32) -> File {
    File::options().read(true).share_mode(sharing).open(path).expect("it opens")
}

#[test]
fn a_file_that_a_scanner_or_an_engine_keeps_open_is_saved() {
    for sharing in [SHARE_READ | SHARE_WRITE | SHARE_DELETE, SHARE_READ | SHARE_WRITE] {
        let folder = Folder::new();
        let path = folder.write("fire.json", "the old file");
        let held = hold(&path, sharing);
        assert_eq!(write_file(&path, b"new"), Ok(()), "sharing {sharing}");
        drop(held);
        assert_eq!((fs::read(&path).unwrap(), names_in(&folder.path(""))), (b"new".to_vec(), vec!["fire.json".into()]));
    }
}

#[test]
fn a_save_waits_for_a_file_that_is_locked_for_a_moment() {
    let folder = Folder::new();
    let path = folder.write("fire.json", "old");
    let held = hold(&path, SHARE_READ);
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        drop(held);
    });
    assert_eq!(write_file(&path, b"new"), Ok(()));
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_file_that_stays_locked_is_left_whole_and_the_cause_is_named() {
    let folder = Folder::new();
    let path = folder.write("fire.json", "old");
    let held = hold(&path, 0);
    assert_fails(write_file(&path, b"new"), "another program has it open");
    assert_fails(read_file(&path), "another program has it open");
    drop(held);
    assert_eq!((fs::read(&path).unwrap(), names_in(&folder.path(""))), (b"old".to_vec(), vec!["fire.json".into()]));
}

#[test]
fn a_path_of_over_260_characters_is_saved() {
    let folder = Folder::new();
    let path = folder.write(&format!("{}fire.json", "a folder with a rather long name\\".repeat(10)), "old");
    assert_eq!(write_file(&path, b"new"), Ok(()));
    assert_eq!(read_file(&path), Ok(b"new".to_vec()));
}

#[test]
fn a_reserved_name_is_refused_by_name() {
    let folder = Folder::new();
    assert_fails(write_file(&folder.path("aux.json"), b"new"), "Windows keeps the name aux.json for a device");
    assert_fails(write_file(&folder.path("fire:hot.json"), b"new"), "Windows allows no :");
    assert_eq!(names_in(&folder.path("")), [""; 0]);
}
