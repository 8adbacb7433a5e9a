//! Reads are bounded, and writes finish or change nothing.

use std::fs;

use motefx_assets::{protect_inputs, read_file, save_effect, write_file, write_files};

use crate::support::{Folder, assert_fails, names_in, textured};

#[test]
fn only_ordinary_files_within_the_limit_are_read() {
    let folder = Folder::new();
    assert_eq!(read_file(&folder.write("a", "text")), Ok(b"text".to_vec()));
    assert_fails(read_file(&folder.path("b")), "no such file");
    assert_fails(read_file(&folder.path("")), "a folder");
    fs::File::create(folder.path("huge")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_fails(read_file(&folder.path("huge")), "over the limit of 64 MiB");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_neither_waited_on_nor_replaced() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    assert_fails(read_file(&folder.path("pipe")), "a device or a pipe");
    assert_fails(write_file(&folder.path("pipe"), b"new"), "a device or a pipe");
}

#[test]
fn a_save_reaches_every_hard_link() {
    let folder = Folder::new();
    let path = folder.write("fire.json", "the old file");
    fs::hard_link(&path, folder.path("linked")).unwrap();
    write_file(&path, b"new").unwrap();
    assert_eq!([&path, &folder.path("linked")].map(|path| fs::read_to_string(path).unwrap()), ["new", "new"]);
    assert_eq!(names_in(&folder.path("")), ["fire.json", "linked"]);
}

#[cfg(unix)]
#[test]
fn a_save_replaces_the_file_in_one_step_and_keeps_its_owner_and_group() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = Folder::new();
    let path = folder.write("fire.json", "old");
    // The administrator can give a file to anyone. Others can give it to the last of their own groups.
    if fs::metadata(&path).unwrap().uid() == 0 {
        chown(&path, Some(1234), Some(5678)).unwrap();
    } else {
        let groups = String::from_utf8(std::process::Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
        chown(&path, None, groups.split_whitespace().last().map(|group| group.parse().unwrap())).unwrap();
    }
    let owner = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
    let (before, reader) = (owner(), fs::File::open(&path).unwrap());
    write_file(&path, b"new").unwrap();
    assert_eq!((owner(), fs::read_to_string(&path).unwrap()), (before, "new".into()));
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old", "a reader never sees half of each");
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.write("real/fire.json", "old"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/fire.json", folder.path("link.json")).unwrap();
    write_file(&folder.path("link.json"), b"new").unwrap();
    assert!(folder.path("link.json").is_symlink());
    assert_eq!((fs::read(folder.path("real/fire.json")).unwrap(), mode("real/fire.json")), (b"new".to_vec(), 0o640));

    folder.write("usual", "");
    write_file(&folder.path("fresh"), b"").unwrap();
    assert_eq!(mode("fresh"), mode("usual"));
    symlink("loop", folder.path("loop")).unwrap();
    assert_fails(write_file(&folder.path("loop"), b""), "in a circle");
}

#[test]
fn a_failed_write_says_why_and_changes_nothing() {
    let folder = Folder::new();
    let (kept, locked) = (folder.write("kept", "old"), folder.write("locked", "old"));
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    let failures =
        [(locked, "read-only"), (folder.path("no/file"), "does not exist"), (folder.path(""), "is a folder")];
    for (path, words) in failures {
        assert_fails(write_files([(kept.as_path(), b"new".as_slice()), (&path, b"new")]), words);
        assert_eq!(fs::read_to_string(&kept).unwrap(), "old");
        assert_eq!(names_in(&folder.path("")), ["kept", "locked"]);
    }
}

#[test]
fn an_effect_that_would_not_open_again_is_not_saved() {
    let folder = Folder::new();
    let (path, mut effect) = (folder.path("fire.json"), textured(&["builtin:dot"]));
    save_effect(&effect, &path).unwrap();
    let saved = effect.to_json();
    effect.duration = f32::NAN;
    assert_fails(save_effect(&effect, &path), "would not open again");
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);
}

#[test]
fn an_input_is_protected_under_any_name() {
    let folder = Folder::new();
    let inputs = [folder.write("a/fire.json", "")];
    let refuses = |alias| assert_fails(protect_inputs(&[folder.path(alias)], &inputs), "would overwrite the input");
    refuses("a/fire.json");
    refuses("a/../a/./fire.json");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a", folder.path("link")).unwrap();
        fs::hard_link(&inputs[0], folder.path("hard")).unwrap();
        refuses("link/fire.json");
        refuses("hard");
    }
    assert_eq!(protect_inputs(&[folder.write("fire.json", ""), folder.path("new.json")], &inputs), Ok(()));
}
